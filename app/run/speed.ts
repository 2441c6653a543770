/** How long a run would take here, from a moment's timing of the products that it would do. */
import type { Backend } from "../backend/backend";
import { Blocks } from "../backend/layout";
import { timed } from "../backend/timing";
import { Gate } from "../common/gate";
import type { DataShape } from "../data/dataset";
import { builtInOf } from "../data/sets/registry";
import { matrixOf } from "../math/matrix";
import { timesTranspose } from "../math/products";
import { Random } from "../math/random";
import { METHODS } from "../methods/registry";
import type { Settings } from "./settings-table";

/** Multiply-adds a second. `ink` is for rows that are mostly blank, like digits. */
export interface Speed {
  dense: number;
  ink: number;
  host: number;
  /** The seconds that a readback takes, with no work before it. */
  wait: number;
}

const PROBE = { rows: 2048, inputs: 392, outputs: 512, shortestMs: 50 };
const INKED_SHARE = 0.19;

/** `finish` waits for what `once` has set going. */
async function rateOf(work: number, once: () => unknown, finish = (): unknown => undefined) {
  const { eachMs, waitMs } = await timed(async (repeats) => {
    for (let i = 0; i < repeats; i++) await once();
    await finish();
  }, PROBE.shortestMs);
  return { rate: (1000 * work) / eachMs, wait: waitMs / 1000 };
}

export async function measureSpeed(backend: Backend): Promise<Speed> {
  const { rows, inputs, outputs } = PROBE;
  const random = new Random(1);
  const workspace = backend.open(
    backend.chunkRows({ rows, largestMatrix: inputs * outputs, widestRow: outputs }),
    new Gate(),
  );
  async function onRows(share: number) {
    const input = workspace.table(rows, inputs);
    await workspace.fill(input, (_first, _count, out) =>
      out.set(out.map(() => (random.uniform() < share ? random.uniform() : 0))),
    );
    const weights = new Blocks(workspace, [[inputs, outputs]]).blocks[0];
    const [out, sums] = [workspace.scratch(outputs), new Blocks(workspace, [[1, outputs]])];
    const pass = workspace.compile(rows, [
      { kind: "product", input, weights, out },
      { kind: "row-sum", input: out, into: sums.blocks[0] },
    ]);
    return rateOf(rows * inputs * outputs, pass, () => sums.read());
  }
  try {
    const [a, b] = [0, 1].map(() => matrixOf(256, 256, () => random.uniform()));
    const dense = await onRows(1);
    const ink = await onRows(INKED_SHARE);
    const host = await rateOf(256 ** 3, () => timesTranspose(a, b));
    return { dense: dense.rate, ink: ink.rate, host: host.rate, wait: dense.wait };
  } finally {
    workspace.dispose();
  }
}

/** For the method alone. */
export function estimateSeconds(settings: Settings, shape: DataShape, speed: Speed): number {
  const inputs = builtInOf(settings)?.mostlyBlank ? speed.ink : speed.dense;
  return METHODS[settings.method].seconds(settings, shape, { ...speed, inputs });
}
