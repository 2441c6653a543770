/** What is timed. Every contender gets the same problem, and has to give the same answer. */
import type { Pair } from "../../app/common/pair";
import { type Views, forViews, viewsUpTo } from "../../app/common/views";
import { Mnist, type OpenAsset, mnistShape } from "../../app/data/mnist/mnist";
import { type Input, fitScaling } from "../../app/data/scaling";
import type { View } from "../../app/data/views";
import { type Matrix, matrixOf } from "../../app/math/matrix";
import { Random } from "../../app/math/random";
import { planNetworks } from "../../app/methods/dcca/plan";
import type { DccaOptions } from "../../app/models/dcca";
import { type Parameters, randomLayer } from "../../app/models/network";
import { type Choices, resolveSettings } from "../../app/run/choices";

export interface EvaluationProblem extends DccaOptions {
  kind: "evaluation";
  inputs: Views<Input>;
  weights: Parameters;
}

/** A · B, with the named operand transposed. */
export interface ProductProblem {
  kind: "product";
  a: Matrix;
  b: Matrix;
  transposed?: "a" | "b";
}

export type Problem = EvaluationProblem | ProductProblem;

/** A contender, ready to solve one problem again and again. */
export interface Entry {
  /** Resolves when the device has finished. */
  run(): Promise<unknown>;
  /** Of the last run: the product, or the loss and then the gradient. */
  answer(): Promise<ArrayLike<number>[]>;
  dispose(): void;
  /** What else to report. */
  details(): { variant?: string; bytes?: number; waits?: number; dispatches?: number };
}

export interface Case {
  problem(openAsset: OpenAsset): Promise<Problem>;
  /** Where it takes many minutes unless there is a hardware GPU, and so runs only when it is named. */
  slowOn?: string[];
  withoutPeers?: boolean;
}

function evaluation(choices: Choices, change = (view: View) => view, count = 2): Case["problem"] {
  return async (openAsset) => {
    const settings = resolveSettings(choices);
    const { train } = await new Mnist(openAsset).load(settings["train-rows"]);
    const views = viewsUpTo(count).map((view) => change(train[view % 2]));
    const { networks, keepHidden } = planNetworks(
      { ...settings, hidden: forViews(settings.hidden, count) },
      {
        ...mnistShape(views[0].rows),
        features: views.map(({ cols }) => cols),
        grids: views.map(() => ({ height: 28, width: 14, channels: 1 })),
      },
    );
    const random = new Random(1);
    return {
      kind: "evaluation",
      inputs: views.map((view) => ({ view, scaling: fitScaling(view) })),
      weights: networks.flat().flatMap((layer) => randomLayer(layer, settings.gain, random)),
      networks,
      keepHidden,
      objective: settings.objective,
      ridge: forViews(settings["deep-ridge"], count),
      weightDecay: settings["weight-decay"],
    };
  };
}

/** With no blank pixels left, the CPU back end can skip nothing. */
function withNoise(view: View): View {
  const random = new Random(2);
  return { ...view, values: Float32Array.from(view.values, (value) => value + 10 * random.normal()) };
}

function tenfold(view: View): View {
  const values = new Uint8Array(10 * view.values.length);
  for (let copy = 0; copy < 10; copy++) values.set(view.values, copy * view.values.length);
  return { ...view, rows: 10 * view.rows, values };
}

function product(a: Pair<number>, b: Pair<number>, transposed?: "a" | "b"): Case["problem"] {
  const random = new Random(3);
  const draw = ([rows, cols]: Pair<number>) => matrixOf(rows, cols, () => random.normal());
  return async () => ({ kind: "product", a: draw(a), b: draw(b), transposed });
}

/** The halves of the digits take turns as the views. */
const SEVERAL = {
  preset: "classroom",
  k: "20",
  hidden: "128,128",
  activation: "relu",
  objective: "eckart-young",
};
const ALL_ROWS = { preset: "classroom", "train-rows": "54000" };

export const CASES: Record<string, Case> = {
  "evaluation-tiny": { problem: evaluation({ preset: "tiny" }) },
  "evaluation-classroom": { problem: evaluation({ preset: "classroom" }) },
  "evaluation-classroom-dense": {
    problem: evaluation({ preset: "classroom" }, withNoise),
    slowOn: ["webgpu"],
  },
  "evaluation-convolutional": {
    problem: evaluation({ hidden: "c16,c32,256", activation: "relu", k: "50", "train-rows": "250" }),
  },
  "evaluation-paper": { problem: evaluation({ preset: "paper" }), slowOn: ["webgpu", "cpu"] },
  ...Object.fromEntries(
    [2, 4, 8].map((count) => [
      `views-${count}`,
      { problem: evaluation(SEVERAL, undefined, count), slowOn: ["webgpu"], withoutPeers: true },
    ]),
  ),
  "product-forward": { problem: product([2048, 392], [392, 512]) },
  "product-backward": { problem: product([2048, 512], [392, 512], "b") },
  "product-gradient": { problem: product([2048, 392], [2048, 512], "a") },
  "rows-54000": { problem: evaluation(ALL_ROWS), slowOn: ["webgpu", "cpu"], withoutPeers: true },
  "rows-540000": { problem: evaluation(ALL_ROWS, tenfold), slowOn: ["webgpu", "cpu"], withoutPeers: true },
};
