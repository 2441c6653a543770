import { wrap } from "comlink";
import type { Explorer } from "../analysis/explorer";
import { OutOfFold } from "../analysis/held-out";
import type { Backend } from "../backend/backend";
import { type Failure, describeFailure } from "../common/errors";
import type { Dataset } from "../data/dataset";
import { type Digit, type Download, Mnist } from "../data/mnist";
import { badData } from "../data/own/options";
import type { UtterancePreview } from "../data/speech/preview";
import { SIMULATED_UTTERANCES } from "../data/speech/simulated-shape";
import { glimpseOfMnist, loadBuiltIn, usesMnist } from "../experiment/built-in";
import { type Speed, measureSpeed } from "../experiment/estimate";
import { type Host, openBackend } from "../experiment/host";
import type { Method } from "../experiment/methods";
import { checkPlan, planRun } from "../experiment/plan";
import type { Report } from "../experiment/report";
import type { Settings } from "../experiment/settings-table";
import { readRunFile } from "../saving/run-file";
import { type Outline, type RunHeading, type SavedRun, outlineOf } from "../saving/saved-run";
import { Checkpoints, type Stored } from "./checkpoints";
import { type Demo, Demos } from "./demos";
import type { ExportRequest, Exported } from "./exports";
import type { Importer } from "./importer";
import type { JobState } from "./job";
import { OpenRun } from "./open-run";
import { type Listing, runLibrary } from "./run-library";
import { throttle } from "./throttle";

export type BackendState = Pick<Backend, "name" | "device"> | { failure: Failure };

export type EngineEvent =
  | { type: "backend"; backend?: BackendState }
  | { type: "samples"; samples: Digit[] }
  | { type: "download"; download?: Download; failure?: Failure }
  | ({ type: "stored"; id: number } & Stored)
  | { type: "job"; id: number; state: JobState };

export type Question = keyof Explorer;

export interface StartOptions {
  singleStep?: boolean;
  isTrial?: boolean;
  /** Whether its held-out rows join those of the folds before it. */
  amongFolds?: boolean;
  /** Opens what `readRun` or `readExample` last read, in place of a new run. */
  opensRead?: "run" | "example";
}

/** Drawing shares the processor with training, so the page hears of progress only this often. */
const UPDATE_MS = 250;
const EXAMPLE = "classroom-run.json";
/** Enough that a digit has another of its class to pair with. */
const SAMPLES = 60;

/** All that the page asks of its worker. Answers come back as events. */
export class Engine {
  private readonly mnist: Mnist;
  private readonly backends = new Map<Settings["backend"], Promise<Backend>>();
  private choice: Settings["backend"] | undefined;
  private current: OpenRun | undefined;
  private readonly read: Partial<Record<"run" | "example", { run: SavedRun; listing?: Listing }>> = {};
  private readonly demos = new Demos();
  private folds: OutOfFold | undefined;
  private storesRows = false;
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

  async simulatedUtterance(name?: string): Promise<UtterancePreview> {
    const [{ previewOf }, { simulatedName, simulatedRecording }] = await Promise.all([
      import("../data/speech/preview"),
      import("../data/speech/simulated"),
    ]);
    const names = Array.from({ length: SIMULATED_UTTERANCES }, (_, index) => simulatedName(index));
    return previewOf(simulatedRecording(Math.max(0, names.indexOf(name ?? ""))), names);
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

  /** Starts a new run, or opens the one last read, which then waits. A trial of the tuner is given no test rows. */
  start(
    id: number,
    heading: Omit<RunHeading, "settings">,
    settings: Settings,
    options: StartOptions,
    port?: MessagePort,
  ): void {
    this.reset();
    const { freed } = this;
    const { singleStep = false, isTrial, amongFolds, opensRead } = options;
    const read = opensRead && this.read[opensRead];
    const importer = port && wrap<Importer>(port);
    if (amongFolds && settings.fold === 1) this.folds = new OutOfFold(settings.folds);
    this.current = new OpenRun({
      heading,
      settings,
      from: read && structuredClone(read.run),
      data: async () => {
        checkPlan(planRun(settings, heading.shape), settings, this.host.memoryLimit);
        if (heading.own && !importer)
          throw badData(`This needs the run's rows. Drop ${heading.own.name} on the page again.`);
        if (usesMnist(settings)) void this.load();
        const data = await (importer ? importer.dataset(settings) : loadBuiltIn(settings, this.mnist));
        return isTrial ? { ...data, test: null } : data;
      },
      backend: () => freed.then(() => this.liveBackend(settings.backend)),
      files: importer && (() => importer.storedFiles()),
      storesRows: () => this.storesRows,
      glimpse: opensRead === "example" ? () => glimpseOfMnist(this.mnist) : undefined,
      checkpoints:
        isTrial || opensRead === "example"
          ? undefined
          : new Checkpoints((stored) => this.send({ type: "stored", id, ...stored }), read?.listing),
      folds: amongFolds ? this.folds : undefined,
      onChange: throttle((state: JobState) => this.send({ type: "job", id, state }), UPDATE_MS),
    });
    if (!read) this.current.job.play(singleStep);
  }

  /** Reads a run from a file or from the browser's storage, and holds it for `start`. */
  async readRun(source: File | string): Promise<Outline> {
    const stored = typeof source === "string";
    const listing = stored ? await runLibrary.listing(source) : undefined;
    const run = stored ? await runLibrary.get(source) : await readRunFile(source);
    if (!run)
      throw badData("That run is no longer stored. Another tab may have deleted it or carried it on.");
    this.read.run = { run, listing };
    return outlineOf(run);
  }

  async readExample(): Promise<Outline> {
    const blob = await (await this.host.openAsset(EXAMPLE)).blob();
    this.read.example = { run: await readRunFile(new File([blob], EXAMPLE)) };
    return outlineOf(this.read.example.run);
  }

  demo(
    id: number,
    settings: Settings,
    data: Dataset | undefined,
    withFrames: boolean,
    onReport: (report: Report) => void,
  ): Promise<Demo | undefined> {
    const needs = Promise.all([
      data ?? loadBuiltIn(settings, this.mnist),
      this.liveBackend(this.choice === "auto" ? "auto" : "cpu"),
    ]);
    return this.demos.run(id, settings, needs, withFrames, onReport);
  }

  stopDemo(id: number): void {
    this.demos.stop(id);
  }

  /** Undefined while the run has no answer, or if it gives way to another meanwhile. */
  async ask<Name extends Question>(name: Name, ...args: Parameters<Explorer[Name]>): Promise<unknown> {
    const { current } = this;
    try {
      const explorer = await current?.explorer(name);
      return explorer && (await Reflect.apply(explorer[name], explorer, args));
    } catch (error) {
      if (!current?.gate.signal.aborted) throw error;
    }
  }

  async exportFile(method: Method, request: ExportRequest): Promise<Exported> {
    return (await import("./exports")).exportFrom(this.current!, method, request);
  }

  async storeRows(agreed: boolean): Promise<void> {
    this.storesRows = agreed;
    await this.current?.store();
  }

  dropStoredRows(name: string): Promise<void> {
    return runLibrary.dropRows(name).catch(() => {});
  }

  listStored(): Promise<Listing[]> {
    return runLibrary.list().catch(() => []);
  }

  removeStored(keys: string[]): Promise<void> {
    return runLibrary.remove(keys);
  }

  play(singleStep: boolean): void {
    this.current?.job.play(singleStep);
  }

  pause(): void {
    this.current?.job.pause();
    void this.current?.store();
  }

  extend(iterations: number): void {
    this.current?.job.extend(iterations);
  }

  reset(): void {
    this.freed = Promise.all([this.freed, this.current?.dispose()]);
    this.current = undefined;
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
