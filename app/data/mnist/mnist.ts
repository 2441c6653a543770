import { entryOf } from "../../common/entry";
import { LabError } from "../../common/errors";
import type { Pair } from "../../common/pair";
import { type Views, viewsUpTo } from "../../common/views";
import { sum } from "../../math/matrix";
import type { DataShape, Dataset } from "../dataset";
import { tileOf } from "../details";
import { SPLITS, type SplitName, type View, mapSplits } from "../views";
import { INDEX_FILE, MNIST_ROWS, PIXELS, SHARD_ROWS, SIDE, type ShardIndex, shardFiles } from "./format";

const HALF = SIDE / 2;
const ALL_SHARDS = SPLITS.toReversed().flatMap((split) => shardFiles(split, MNIST_ROWS[split]));

/** Opens a file of the built site, by its path from the site's root. */
export type OpenAsset = (path: string) => Promise<Response>;

export interface Download {
  loadedBytes: number;
  totalBytes: number;
  allKept: boolean;
}

export interface Digit {
  /** No two digits have the same. */
  key: number;
  label: number;
  pixels: Uint8Array;
}

export function mnistShape(trainRows: number): DataShape {
  return { rows: { ...MNIST_ROWS, train: trainRows }, features: [SIDE * HALF, SIDE * HALF] };
}

/** MNIST's digits. Each shard is fetched when it is first needed, and then kept. */
export class Mnist {
  private index: ShardIndex | undefined;
  private readonly shards = new Map<string, Promise<Uint8Array>>();
  private readonly bytesLoaded = new Map<string, number>();

  constructor(
    private readonly openAsset: OpenAsset,
    private readonly onProgress: () => void = () => {},
  ) {}

  /** How much of all the digits has arrived, or is among the `kept` files. */
  async download(kept: string[] = []): Promise<Download> {
    const index = (this.index ??= (await this.fetch(INDEX_FILE, (response) =>
      response.json(),
    )) as ShardIndex);
    return {
      loadedBytes: sum(
        ALL_SHARDS.map((file) => (kept.includes(file) ? index[file] : (this.bytesLoaded.get(file) ?? 0))),
      ),
      totalBytes: sum(ALL_SHARDS.map((file) => index[file])),
      allKept: [INDEX_FILE, ...ALL_SHARDS].every((file) => kept.includes(file)),
    };
  }

  /** Fetches every shard but the `kept` ones, and holds none of them in memory. */
  async fetchAll(kept: string[]): Promise<void> {
    const missing = ALL_SHARDS.filter((file) => !kept.includes(file));
    for (const file of missing) this.bytesLoaded.delete(file);
    await this.fetch(INDEX_FILE, (response) => response.json());
    await Promise.all(missing.map((file) => this.fetch(file, (response) => this.unpack(file, response))));
  }

  async samples(count: number): Promise<Digit[]> {
    const digits = await this.digitsIn(shardFiles("train", count), count);
    return digits.map((digit) => ({ ...digit, pixels: digit.pixels.slice() }));
  }

  /** The training and dev digits form a ring, and `rotation` is how far round it the splits start, from 0 to 1. */
  async digits(trainRows: number, rotation = 0): Promise<Record<SplitName, Digit[]>> {
    const ring = [...shardFiles("train", MNIST_ROWS.train), ...shardFiles("dev", MNIST_ROWS.dev)];
    ring.push(...ring.splice(0, Math.round(rotation * ring.length)));
    const [train, dev, test] = await Promise.all([
      this.digitsIn(ring, trainRows),
      this.digitsIn(ring.slice(MNIST_ROWS.train / SHARD_ROWS), MNIST_ROWS.dev),
      this.digitsIn(shardFiles("test", MNIST_ROWS.test), MNIST_ROWS.test),
    ]);
    return { train, dev, test };
  }

  firstShard(split: SplitName): Promise<Digit[]> {
    return this.digitsIn(shardFiles(split, SHARD_ROWS), SHARD_ROWS);
  }

  async load(trainRows: number): Promise<Dataset> {
    return mapSplits(await this.digits(trainRows), halvesOf);
  }

  private async digitsIn(files: string[], rows: number): Promise<Digit[]> {
    const shards = await Promise.all(
      files.slice(0, Math.ceil(rows / SHARD_ROWS)).map((file) => this.shard(file)),
    );
    const places = files.map((file) => ALL_SHARDS.indexOf(file));
    return Array.from({ length: rows }, (_, index) => {
      const [shard, row] = [shards[Math.floor(index / SHARD_ROWS)], index % SHARD_ROWS];
      return {
        key: SHARD_ROWS * places[Math.floor(index / SHARD_ROWS)] + row,
        label: shard[row],
        pixels: shard.subarray(SHARD_ROWS + row * PIXELS, SHARD_ROWS + (row + 1) * PIXELS),
      };
    });
  }

  private shard(file: string): Promise<Uint8Array> {
    return entryOf(this.shards, file, () =>
      this.fetch(file, (response) => this.unpack(file, response)).catch((error) => {
        this.shards.delete(file);
        this.bytesLoaded.delete(file);
        this.onProgress();
        throw error;
      }),
    );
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

export const halvesOf = (digits: Digit[]) => tilesOf(digits, [1, 2]);
export const quartersOf = (digits: Digit[]) => tilesOf(digits, [2, 2]);

function tilesOf(digits: Digit[], grid: Pair<number>): Views<View> {
  return viewsUpTo(grid[0] * grid[1]).map((view) => {
    const cells = tileOf({ height: SIDE, width: SIDE }, grid, view);
    const values = new Uint8Array(digits.length * cells.length);
    let next = 0;
    for (const { pixels } of digits) for (let i = 0; i < cells.length; i++) values[next++] = pixels[cells[i]];
    return { rows: digits.length, cols: cells.length, values, unit: 1 / 255 };
  });
}
