/** Chooses the product kernel's tile by timing a layer on the device itself. */
import { Gate } from "../../common/gate";
import { matrixOf } from "../../math/matrix";
import { Random } from "../../math/random";
import { Packed } from "../layout";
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
/** Long enough to hide the delay of a readback. */
const SHORTEST_TIMING_MS = 15;
/** A tile this much slower than a smaller one has run out of registers, and the next would only compile slowly. */
const GIVE_UP_RATIO = 1.25;

/**
 * The index in TILES of the fastest tile that gives the same bits as the first. `remember` hears of each best so
 * far, so that a driver which a larger tile brings down is never given that tile again.
 */
export async function fastestTile(
  context: GpuContext,
  rows: number,
  remember: (index: number) => Promise<void>,
): Promise<number> {
  const random = new Random(1);
  const data = Float32Array.from({ length: 1021 }, () => random.normal());
  let best = { index: 0, ms: Infinity };
  let expected: Float32Array | undefined;
  for (const [index, tile] of TILES.entries()) {
    const workspace = new GpuWorkspace({ ...context, tile, pace: { work: Infinity } }, rows, new Gate());
    const { ms, result } = await timeLayer(workspace, rows, data).finally(() => workspace.dispose());
    expected ??= result;
    if (ms < best.ms && expected.every((value, i) => value === result[i])) {
      best = { index, ms };
      await remember(index);
    }
    if (ms > GIVE_UP_RATIO * best.ms) break;
  }
  return best.index;
}

/** A forward product and a weight gradient, on `data` repeated as often as it takes. */
async function timeLayer(workspace: GpuWorkspace, rows: number, data: Float32Array) {
  const [input, out] = [workspace.table(rows, INPUTS), workspace.table(rows, OUTPUTS)];
  const [weights, gradient] = [0, 1].map(() => new Packed(workspace, [[INPUTS, OUTPUTS]]));
  await workspace.fill(input, (_first, _count, floats) => {
    for (let i = 0; i < floats.length; i++) floats[i] = data[i % data.length];
  });
  weights.write([matrixOf(INPUTS, OUTPUTS, (i, j) => data[(i * OUTPUTS + j) % data.length] / 20)]);
  const pass = workspace.compile(rows, [
    { kind: "product", input, weights: weights.blocks[0], activation: "cube-root", out },
    { kind: "outer-sum", left: input, right: out, into: gradient.blocks[0] },
  ]);
  const time = async (repeats: number) => {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) await pass();
    const result = await workspace.read(gradient.vector);
    return { ms: (performance.now() - start) / repeats, result };
  };

  // The first run also compiles the kernels.
  await time(1);
  let [repeats, timing] = [1, await time(1)];
  while (repeats * timing.ms < SHORTEST_TIMING_MS) timing = await time((repeats *= 4));
  return { ...timing, ms: Math.min(timing.ms, (await time(repeats)).ms) };
}
