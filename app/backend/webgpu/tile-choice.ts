/** Chooses a tile for each shape of product, by timing a layer on the device itself. */
import { Gate } from "../../common/gate";
import { matrixOf } from "../../math/matrix";
import { Random } from "../../math/random";
import { Blocks } from "../layout";
import type { Operation } from "../operations";
import { timed } from "../timing";
import type { ProductShape, Tile, TilesByShape } from "./dispatches";
import { GpuWorkspace, type GpuContext } from "./workspace";

/** A larger tile reads less for each multiply-add, until it no longer fits in registers. Whether staging helps depends on the GPU. */
export const TILES: Tile[] = [
  { rows: 1, cols: 1 },
  { rows: 2, cols: 1 },
  { rows: 2, cols: 2 },
  { rows: 2, cols: 2, staged: true },
  { rows: 4, cols: 4 },
];

export const forEveryShape = (tiles: Tile[]): TilesByShape => ({
  forward: tiles,
  backward: tiles,
  gradient: tiles,
});

/** The chosen tile, after the smaller direct ones that a small product needs to fill the GPU. */
export function tilesUpTo(chosen: number): Tile[] {
  const size = ({ rows, cols }: Tile) => rows * cols;
  return [...TILES.filter((tile) => !tile.staged && size(tile) < size(TILES[chosen])), TILES[chosen]];
}

/** The classroom preset's first layer. */
const [INPUTS, OUTPUTS] = [392, 256];
const SHORTEST_TIMING_MS = 10;
/** As a share of the largest value. A tile that differs from the first by more is wrong. */
const TOLERANCE = 1e-4;

export interface TileTrial {
  ms: number;
  result: Float32Array;
}

/**
 * The index of the tile to use. If all give the same bits, that is the fastest. WGSL does not promise that they do,
 * and then timing must not decide, or a seed would not repeat: it is the last sound one that is direct.
 */
export function bestTile(trials: TileTrial[]): number {
  const [{ result: expected }] = trials;
  const size = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const within = (bound: number, { result }: TileTrial) =>
    result.every((value, i) => Math.abs(value - expected[i]) <= bound);
  const wrong = trials.findIndex((trial) => !within(TOLERANCE * size, trial));
  const sound = trials.slice(0, wrong < 0 ? undefined : Math.max(1, wrong));
  const times = sound.map(({ ms }) => ms);
  return sound.every((trial) => within(0, trial))
    ? times.indexOf(Math.min(...times))
    : sound.findLastIndex((_, i) => !TILES[i].staged);
}

/**
 * Tries the context's tiles. `remember` hears the choice once all have been tried, or once one has brought the device
 * down, so that it is not given that tile again. A tuning that is merely cut short is not kept.
 */
export async function tuneTiles(
  context: GpuContext,
  shape: ProductShape,
  rows: number,
  remember: (index: number) => Promise<void>,
): Promise<number> {
  const trials: TileTrial[] = [];
  try {
    for (const tile of context.tiles[shape]) {
      const unpaced = { ...context, tiles: forEveryShape([tile]), pace: { work: Infinity, latencyMs: 0 } };
      const workspace = new GpuWorkspace(unpaced, rows, new Gate());
      trials.push(await timeProduct(workspace, shape, rows).finally(() => workspace.dispose()));
    }
  } catch (error) {
    if (context.health.failed && trials.length > 0) await remember(bestTile(trials));
    throw error;
  }
  await remember(bestTile(trials));
  return bestTile(trials);
}

async function timeProduct(workspace: GpuWorkspace, shape: ProductShape, rows: number): Promise<TileTrial> {
  const random = new Random(1);
  const data = Float32Array.from({ length: 1021 }, () => random.normal());
  const [below, above] = [workspace.table(rows, INPUTS), workspace.table(rows, OUTPUTS)];
  for (const table of [below, above])
    await workspace.fill(table, (_first, _count, floats) => {
      for (let i = 0; i < floats.length; i++) floats[i] = data[i % data.length];
    });
  const {
    vector,
    blocks: [weights],
  } = Blocks.holding(workspace, [
    matrixOf(INPUTS, OUTPUTS, (i, j) => data[(i * OUTPUTS + j) % data.length] / 20),
  ]);
  const operations: Record<ProductShape, Operation> = {
    forward: { kind: "product", input: below, weights, out: above },
    backward: { kind: "product", input: above, weights, transposed: true, out: below },
    gradient: { kind: "outer-sum", left: below, right: above, into: weights },
  };
  const [operation, marker] = [operations[shape], workspace.vector(4)];
  const pass = workspace.compile(rows, [operation]);
  const { eachMs } = await timed(async (repeats) => {
    for (let i = 0; i < repeats; i++) await pass();
    await workspace.read(marker);
  }, SHORTEST_TIMING_MS);
  return {
    ms: eachMs,
    result: await ("out" in operation ? workspace.readTable(operation.out) : workspace.read(vector)),
  };
}
