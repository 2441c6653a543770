/** The work on single tiles, which a back end's threads can share. */
import type { Gate } from "../common/gate";
import { type Matrix, plusIdentity } from "./matrix";
import { lessProducts, timesTranspose } from "./products";
import { whitener } from "./whiten";

/** One step of forward substitution, from the tiles already whitened and the next row of a `tiledCholesky`. */
export function whitenedTile(tile: Matrix, earlier: Matrix[], factorRow: Matrix[]): Matrix {
  return timesTranspose(lessProducts(tile, earlier, factorRow, true), factorRow[earlier.length]);
}

export interface FactorRule {
  ridge: number;
  /** As in `whitener`. */
  tolerance: number;
}

/** The tile that ends a row of a `tiledCholesky`. */
function diagonalTile(tile: Matrix, earlier: Matrix[], { ridge, tolerance }: FactorRule): Matrix {
  return whitener(lessProducts(plusIdentity(tile, ridge), earlier, earlier, true), tolerance);
}

const JOBS = { timesTranspose, whitenedTile, diagonalTile };
export type TileJob = keyof typeof JOBS;

export type TileWorker = (job: TileJob, args: unknown[]) => Matrix | Promise<Matrix>;

export function doTileJob(job: TileJob, args: unknown[]): Matrix {
  return Reflect.apply(JOBS[job], undefined, args) as Matrix;
}

/** Many tiles may be asked for at once. */
export type MakeTile = <Job extends TileJob>(
  job: Job,
  ...args: Parameters<(typeof JOBS)[Job]>
) => Promise<Matrix>;

/** Each worker takes the next waiting job, once the gate lets it. The default is this thread alone. */
export function tileMaker(gate: Gate, workers: TileWorker[] = [doTileJob]): MakeTile {
  const idle = [...workers];
  const waiting: ((worker: TileWorker) => void)[] = [];
  return async (job, ...args) => {
    const worker = idle.pop() ?? (await new Promise<TileWorker>((take) => waiting.push(take)));
    try {
      await gate.pass();
      return await worker(job, args);
    } finally {
      if (waiting.length > 0) waiting.shift()!(worker);
      else idle.push(worker);
    }
  };
}
