import { type Failure, describeFailure } from "../common/errors";
import { type Digit, type Download, Mnist } from "../data/mnist";
import type { Host } from "../run/host";
import { throttle } from "./throttle";

export interface DownloadState {
  samples?: Digit[];
  download?: Download;
  downloadFailure?: Failure;
}

/** Enough that a digit has another of its class to pair with. */
const SAMPLES = 60;

/** MNIST for the page: its sample digits, and how much of it has arrived. */
export class Downloads {
  readonly mnist: Mnist;
  private trainRows = 0;
  private failure: Failure | undefined;

  constructor(
    host: Host,
    private readonly send: (state: DownloadState) => void,
  ) {
    this.mnist = new Mnist(
      host.openAsset,
      throttle<void>(() => void this.report(), 50),
    );
  }

  /** Reports how much has arrived of what so many training rows need. */
  async watch(trainRows: number): Promise<void> {
    this.trainRows = trainRows;
    await this.report();
  }

  /** Loads the sample digits and, given a count, all that so many training rows need. */
  async load(trainRows?: number): Promise<void> {
    this.failure = undefined;
    try {
      this.send({ samples: await this.mnist.samples(SAMPLES) });
      if (trainRows) await this.mnist.digits(trainRows);
    } catch (error) {
      this.failure = describeFailure(error);
    }
    await this.report();
  }

  private async report(): Promise<void> {
    const download = await this.mnist.download(this.trainRows).catch(() => undefined);
    this.send({ download, downloadFailure: this.failure });
  }
}
