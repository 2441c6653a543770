import { wrap } from "comlink";
import type { Backend } from "../backend/backend";
import { type Failure, describeFailure } from "../common/errors";
import { type Digit, type Download, Mnist } from "../data/mnist";
import { builtInShape, loadBuiltIn, usesMnist } from "../experiment/built-in";
import { type Speed, measureSpeed } from "../experiment/estimate";
import { type Host, openBackend } from "../experiment/host";
import type { OwnSummary } from "../experiment/own-data";
import { checkPlan, planRun } from "../experiment/plan";
import type { Settings } from "../experiment/settings-table";
import type { Importer } from "./importer";
import { Job, type JobState } from "./job";
import { throttle } from "./throttle";

export type BackendState = Pick<Backend, "name" | "device"> | { failure: Failure };

export type EngineEvent =
  | { type: "backend"; backend?: BackendState }
  | { type: "samples"; samples: Digit[] }
  | { type: "download"; download?: Download; failure?: Failure }
  | { type: "job"; id: number; state: JobState };

/** The rows come straight from the importer's worker, and never pass through the page. */
export interface OwnData {
  summary: OwnSummary;
  port: MessagePort;
}

export interface StartOptions {
  singleStep?: boolean;
  isTrial?: boolean;
}

/** Drawing shares the processor with training, so the page hears of progress only this often. */
const UPDATE_MS = 250;
/** Enough that a digit has another of its class to pair with. */
const SAMPLES = 60;

/** All that the page asks of its worker. Answers come back as events. */
export class Engine {
  private readonly mnist: Mnist;
  private readonly backends = new Map<Settings["backend"], Promise<Backend>>();
  private choice: Settings["backend"] | undefined;
  private job: Job | undefined;
  private freed: Promise<unknown> = Promise.resolve();
  private trainRows = 0;
  private downloadFailure: Failure | undefined;

  constructor(
    private readonly host: Host,
    private readonly send: (event: EngineEvent) => void,
  ) {
    this.mnist = new Mnist(
      host.openAsset,
      throttle<void>(() => void this.sendDownload(), 50),
    );
  }

  /** Tells the page what these settings would run on, and how much of their data is here. */
  async preview(settings: Settings): Promise<void> {
    if (usesMnist(settings)) this.trainRows = settings["train-rows"];
    if (settings.backend !== this.choice) this.send({ type: "backend", backend: undefined });
    this.choice = settings.backend;
    await Promise.allSettled([this.liveBackend(settings.backend), this.sendDownload()]);
  }

  /** Undefined if the back end does not work. */
  speed({ backend }: Settings): Promise<Speed | undefined> {
    return this.liveBackend(backend)
      .then(measureSpeed)
      .catch(() => undefined);
  }

  /** Loads the sample pairs and, given settings, all the rows that they need. */
  async load(settings?: Settings): Promise<void> {
    this.downloadFailure = undefined;
    try {
      this.send({ type: "samples", samples: await this.mnist.samples(SAMPLES) });
      if (settings) await this.mnist.digits(settings["train-rows"]);
    } catch (error) {
      this.downloadFailure = describeFailure(error);
    }
    await this.sendDownload();
  }

  /** A trial of the tuner is given no test rows. */
  start(id: number, settings: Settings, { singleStep = false, isTrial }: StartOptions, own?: OwnData): void {
    this.reset();
    const { freed } = this;
    const announce = throttle((state: JobState) => this.send({ type: "job", id, state }), UPDATE_MS);
    this.job = new Job(settings, {
      data: async () => {
        checkPlan(
          planRun(settings, own?.summary.shape ?? builtInShape(settings)),
          settings,
          this.host.memoryLimit,
        );
        if (usesMnist(settings)) void this.load();
        const data = await (own
          ? wrap<Importer>(own.port).dataset(settings)
          : loadBuiltIn(settings, this.mnist));
        return isTrial ? { ...data, test: null } : data;
      },
      backend: () => freed.then(() => this.liveBackend(settings.backend)),
      onChange: announce,
    });
    this.job.play(singleStep);
  }

  play(singleStep: boolean): void {
    this.job?.play(singleStep);
  }

  pause(): void {
    this.job?.pause();
  }

  extend(iterations: number): void {
    this.job?.extend(iterations);
  }

  reset(): void {
    this.freed = Promise.all([this.freed, this.job?.dispose()]);
    this.job = undefined;
  }

  /** Each back end is kept from run to run, with its threads or compiled kernels, for as long as it works. */
  private liveBackend(choice: Settings["backend"]): Promise<Backend> {
    const announce = (backend: BackendState) =>
      choice === this.choice && this.send({ type: "backend", backend });
    const live = Promise.resolve(this.backends.get(choice)?.catch(() => undefined)).then((current) => {
      if (current && !current.hasFailed()) return current;
      current?.close();
      return openBackend(this.host, choice);
    });
    this.backends.set(choice, live);
    live.then(
      ({ name, device }) => announce({ name, device }),
      (error) => announce({ failure: describeFailure(error) }),
    );
    return live;
  }

  private async sendDownload(): Promise<void> {
    const download = await this.mnist.download(this.trainRows).catch(() => undefined);
    this.send({ type: "download", download, failure: this.downloadFailure });
  }
}
