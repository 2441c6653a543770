import { LabError } from "../common/errors";
import { type Pair, VIEWS, mapPair } from "../common/pair";
import { type DataShape, type Dataset, SPLITS, type SplitName, type View } from "./dataset";
import {
  INDEX_FILE,
  MNIST_ROWS,
  PIXELS,
  SHARD_ROWS,
  SIDE,
  type ShardIndex,
  shardFiles,
} from "./mnist-format";

const HALF = SIDE / 2;

/** Opens a file of the built site, by its path from the site's root. */
export type OpenAsset = (path: string) => Promise<Response>;

export interface Download {
  loadedBytes: number;
  totalBytes: number;
}

export interface Digit {
  label: number;
  pixels: Uint8Array;
}

export function mnistShape(trainRows: number): DataShape {
  return { rows: { ...MNIST_ROWS, train: trainRows }, features: [SIDE * HALF, SIDE * HALF] };
}

/** MNIST as left and right halves. Each shard is fetched when it is first needed, and then kept. */
export class Mnist {
  private index: ShardIndex | undefined;
  private readonly shards = new Map<string, Promise<Uint8Array>>();
  private readonly bytesLoaded = new Map<string, number>();

  constructor(
    private readonly openAsset: OpenAsset,
    private readonly onProgress: () => void = () => {},
  ) {}

  /** How much has arrived of what a run on this many training rows needs. */
  async download(trainRows: number): Promise<Download> {
    this.index ??= (await this.fetch(INDEX_FILE, (response) => response.json())) as ShardIndex;
    const download = { loadedBytes: 0, totalBytes: 0 };
    for (const file of SPLITS.flatMap((split) => shardFiles(split, mnistShape(trainRows).rows[split]))) {
      download.loadedBytes += this.bytesLoaded.get(file) ?? 0;
      download.totalBytes += this.index[file];
    }
    return download;
  }

  async samples(count: number): Promise<Digit[]> {
    const shard = await this.shard(shardFiles("train", count)[0]);
    return Array.from({ length: count }, (_, row) => ({
      label: shard[row],
      pixels: pixelsOf(shard, row).slice(),
    }));
  }

  async load(trainRows: number): Promise<Dataset> {
    const { rows } = mnistShape(trainRows);
    const [train, dev, test] = await Promise.all(SPLITS.map((split) => this.halves(split, rows[split])));
    return { train, dev, test };
  }

  private async halves(split: SplitName, rows: number): Promise<Pair<View>> {
    const shards = await Promise.all(shardFiles(split, rows).map((file) => this.shard(file)));
    return mapPair(VIEWS, (view) => {
      const values = new Uint8Array(rows * SIDE * HALF);
      for (let row = 0, next = 0; row < rows; row++) {
        const pixels = pixelsOf(shards[Math.floor(row / SHARD_ROWS)], row % SHARD_ROWS);
        for (let y = 0; y < SIDE; y++)
          for (let x = 0; x < HALF; x++) values[next++] = pixels[y * SIDE + view * HALF + x];
      }
      return { rows, cols: SIDE * HALF, values, unit: 1 / 255 };
    });
  }

  private shard(file: string): Promise<Uint8Array> {
    let shard = this.shards.get(file);
    if (!shard) {
      shard = this.fetch(file, (response) => this.unpack(file, response));
      this.shards.set(file, shard);
      shard.catch(() => {
        this.shards.delete(file);
        this.bytesLoaded.delete(file);
        this.onProgress();
      });
    }
    return shard;
  }

  /** Gzip carries a checksum and a length, so a damaged or cut-short shard fails here. */
  private async unpack(file: string, { body }: Response): Promise<Uint8Array> {
    const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
      transform: (bytes, next) => {
        this.bytesLoaded.set(file, (this.bytesLoaded.get(file) ?? 0) + bytes.length);
        this.onProgress();
        next.enqueue(bytes);
      },
    });
    const unpacked = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    const shard = new Uint8Array(await new Response(unpacked).arrayBuffer());
    if (shard.length !== SHARD_ROWS * (1 + PIXELS)) throw new Error("wrong size");
    return shard;
  }

  private async fetch<T>(file: string, read: (response: Response) => Promise<T>): Promise<T> {
    const failure = (cause: string) =>
      new LabError("download", `MNIST could not be loaded: ${file} ${cause}`);
    const response = await this.openAsset(file).catch(() => {
      throw failure("could not be reached. Check the connection, and try again.");
    });
    if (!response.ok) throw failure(`is missing from the site (HTTP ${response.status}).`);
    return read(response).catch(() => {
      throw failure("arrived damaged or cut short. Try again.");
    });
  }
}

function pixelsOf(shard: Uint8Array, row: number): Uint8Array {
  return shard.subarray(SHARD_ROWS + row * PIXELS, SHARD_ROWS + (row + 1) * PIXELS);
}
