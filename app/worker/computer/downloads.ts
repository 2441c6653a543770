import { describeFailure, type Failure, LabError } from "../../common/errors";
import { type Digit, type Download, Mnist } from "../../data/mnist/mnist";
import type { Host } from "../../run/host";
import { throttle } from "../session/throttle";

export interface DownloadState {
  samples?: Digit[];
  download?: Download & { canKeep: boolean; working: boolean };
  downloadFailure?: Failure;
}

/** Enough that a digit has another of its class to pair with. */
const SAMPLES = 60;
export const EXAMPLE_FILE = "classroom-run.json";

/** MNIST for the page: its sample digits, and how much of it the browser has. */
export class Downloads {
  readonly mnist: Mnist;
  private working = false;
  private failure: Failure | undefined;

  constructor(
    private readonly host: Host,
    private readonly send: (state: DownloadState) => void,
  ) {
    const [report, reportSettled] = [false, true].map((settled) =>
      throttle<void>(() => void this.report(settled), 100),
    );
    this.mnist = new Mnist(host.openAsset, () => [report(), reportSettled()]);
  }

  loadSamples(): Promise<void> {
    return this.attempt(async () => this.send({ samples: await this.mnist.samples(SAMPLES) }));
  }

  /** Fetches all that the lab can ask for, so that the browser keeps it. */
  async keepAll(): Promise<void> {
    this.working = true;
    await this.attempt(async () => {
      const kept = (await this.host.keptAssets?.(true)) ?? [];
      await Promise.all([
        this.loadSamples(),
        this.mnist.fetchAll(kept),
        this.host.openAsset(EXAMPLE_FILE).then((file) => file.blob()),
      ]);
      if (!(await this.mnist.download(await this.host.keptAssets?.(true))).allKept)
        throw new LabError("download", "The browser did not keep every file. Its storage may be full.");
    });
    this.working = false;
    await this.report(true);
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    this.failure = undefined;
    await work().catch((error) => (this.failure = describeFailure(error)));
    await this.report(true);
  }

  private async report(settled: boolean): Promise<void> {
    const kept = await this.host.keptAssets?.(settled);
    const download = await this.mnist.download(kept).catch(() => undefined);
    this.send({
      download: download && { ...download, canKeep: kept !== undefined, working: this.working },
      downloadFailure: this.failure,
    });
  }
}
