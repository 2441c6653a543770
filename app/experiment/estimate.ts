/** How long a run would take here, from a moment's timing of the products that it would do. */
import type { Backend } from "../backend/backend";
import { Packed } from "../backend/layout";
import { Gate } from "../common/gate";
import type { DataShape } from "../data/dataset";
import { matrixOf, sum, timesTranspose } from "../math/matrix";
import { Random } from "../math/random";
import { parameterCount } from "../models/network";
import { lengthSetting } from "./methods";
import { planRun, pretrainingWork } from "./plan";
import type { Settings } from "./settings-table";

/** Multiply-adds a second. `ink` is for rows that are mostly blank, like digits. */
export interface Speed {
  dense: number;
  ink: number;
  host: number;
}

const PROBE = { rows: 2048, inputs: 392, outputs: 512, seconds: 0.25 };
const INKED_SHARE = 0.19;
/** Activations, line searches, scoring and copying, beside the products. */
const OVERHEAD = 1.5;
/** The float64 algebra and the readbacks of one evaluation. */
const SECONDS_PER_EVALUATION = 0.01;

async function rateOf(work: number, once: () => unknown): Promise<number> {
  await once();
  const start = performance.now();
  let count = 0;
  for (; count === 0 || performance.now() - start < 1000 * PROBE.seconds; count++) await once();
  return (1000 * count * work) / (performance.now() - start);
}

export async function measureSpeed(backend: Backend): Promise<Speed> {
  const { rows, inputs, outputs } = PROBE;
  const random = new Random(1);
  const workspace = backend.open(
    backend.chunkRows({ rows, largestMatrix: inputs * outputs, widestRow: outputs }),
    new Gate(),
  );
  async function onRows(share: number): Promise<number> {
    const input = workspace.table(rows, inputs);
    await workspace.fill(input, (_first, _count, out) =>
      out.set(out.map(() => (random.uniform() < share ? random.uniform() : 0))),
    );
    const weights = new Packed(workspace, [[inputs, outputs]]).blocks[0];
    const [out, sums] = [workspace.scratch(outputs), new Packed(workspace, [[1, outputs]])];
    const pass = workspace.compile(rows, [
      { kind: "product", input, weights, out },
      { kind: "row-sum", input: out, into: sums.blocks[0] },
    ]);
    return rateOf(rows * inputs * outputs, () => pass().then(() => sums.read()));
  }
  try {
    const [a, b] = [0, 1].map(() => matrixOf(256, 256, () => random.uniform()));
    return {
      dense: await onRows(1),
      ink: await onRows(INKED_SHARE),
      host: await rateOf(256 ** 3, () => timesTranspose(a, b)),
    };
  } finally {
    workspace.dispose();
  }
}

/** For the method alone. */
export function estimateSeconds(settings: Settings, shape: DataShape, speed: Speed): number {
  const plan = planRun(settings, shape);
  const [rows, inputs] = [shape.rows.train, sum(shape.features)];
  const onInputs = settings.dataset === "mnist" ? speed.ink : speed.dense;
  if (settings.method === "cca")
    return OVERHEAD * ((rows * inputs ** 2) / onInputs + (4 * inputs ** 3) / speed.host);
  if (settings.method === "kcca") {
    const { landmarks } = plan;
    const onRows = (2.5 * rows * landmarks * inputs) / onInputs + (3.2 * rows * landmarks ** 2) / speed.dense;
    return onRows + (OVERHEAD * ((3.5 * landmarks + 6000) * landmarks ** 2)) / speed.host;
  }
  const firstLayers = 2 * rows * parameterCount(plan.networks.map(([first]) => first));
  const pass = firstLayers / onInputs + (plan.evaluationWork - firstLayers) / speed.dense;
  const pretraining = sum(plan.networks.flat().map((layer) => pretrainingWork(plan, layer))) / speed.dense;
  return (
    settings[lengthSetting(settings)] * (OVERHEAD * pass + (SECONDS_PER_EVALUATION * rows) / plan.batchRows) +
    settings["pretrain-iterations"] * OVERHEAD * pretraining
  );
}
