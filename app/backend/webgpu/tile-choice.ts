/** Chooses the product kernel's tile by timing a layer on the device itself. */
import { Gate } from "../../common/gate";
import { matrixOf } from "../../math/matrix";
import { Random } from "../../math/random";
import { Blocks } from "../layout";
import { timed } from "../timing";
import type { Tile } from "./dispatches";
import { type GpuContext, GpuWorkspace } from "./workspace";

/** A larger tile reads less for each multiply-add, until it no longer fits in registers. */
export const TILES: Tile[] = [
  { rows: 1, cols: 1 },
  { rows: 2, cols: 1 },
  { rows: 2, cols: 2 },
  { rows: 4, cols: 4 },
];

/** The classroom preset's first layer. */
const [INPUTS, OUTPUTS] = [392, 256];
const SHORTEST_TIMING_MS = 15;
/** As a share of the largest value. A tile that differs from the first by more is wrong. */
const TOLERANCE = 1e-4;

export interface TileTrial {
  ms: number;
  result: Float32Array;
}

/**
 * The index of the largest tile that products may use. If all give the same bits, that is the fastest. WGSL does not
 * promise that they do, and then timing must not decide, or a seed would not repeat: every sound tile is allowed.
 */
export function largestAllowed(trials: TileTrial[]): number {
  const [{ result: expected }] = trials;
  const size = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const within = (bound: number, { result }: TileTrial) =>
    result.every((value, i) => Math.abs(value - expected[i]) <= bound);
  const wrong = trials.findIndex((trial) => !within(TOLERANCE * size, trial));
  const sound = trials.slice(0, wrong < 0 ? undefined : Math.max(1, wrong));
  const times = sound.map(({ ms }) => ms);
  return sound.every((trial) => within(0, trial)) ? times.indexOf(Math.min(...times)) : sound.length - 1;
}

/** Tries the context's tiles. `remember` hears of the choice so far, so that a driver which a larger tile brings down is never given that tile again. */
export async function tuneTiles(
  context: GpuContext,
  rows: number,
  remember: (index: number) => Promise<void>,
): Promise<number> {
  const random = new Random(1);
  const data = Float32Array.from({ length: 1021 }, () => random.normal());
  const trials: TileTrial[] = [];
  for (const tile of context.tiles) {
    const unpaced = { ...context, tiles: [tile], pace: { work: Infinity, latencyMs: 0 } };
    const workspace = new GpuWorkspace(unpaced, rows, new Gate());
    trials.push(await timeLayer(workspace, rows, data).finally(() => workspace.dispose()));
    await remember(largestAllowed(trials));
  }
  return largestAllowed(trials);
}

/** A forward product and a weight gradient, on `data` repeated as often as it takes. */
async function timeLayer(workspace: GpuWorkspace, rows: number, data: Float32Array) {
  const [input, out] = [workspace.table(rows, INPUTS), workspace.table(rows, OUTPUTS)];
  const [weights, gradient] = [0, 1].map(() => new Blocks(workspace, [[INPUTS, OUTPUTS]]));
  await workspace.fill(input, (_first, _count, floats) => {
    for (let i = 0; i < floats.length; i++) floats[i] = data[i % data.length];
  });
  weights.write([matrixOf(INPUTS, OUTPUTS, (i, j) => data[(i * OUTPUTS + j) % data.length] / 20)]);
  const pass = workspace.compile(rows, [
    { kind: "product", input, weights: weights.blocks[0], activation: "cube-root", out },
    { kind: "outer-sum", left: input, right: out, into: gradient.blocks[0] },
  ]);
  const marker = workspace.vector(4);
  const { eachMs } = await timed(async (repeats) => {
    for (let i = 0; i < repeats; i++) await pass();
    await workspace.read(marker);
  }, SHORTEST_TIMING_MS);
  return { ms: eachMs, result: await workspace.read(gradient.vector) };
}
