import { expect, test } from "vitest";
import { trainingOnEachBackend, rowsOf } from "../../tests/backends";
import { EXACT } from "../../tests/kernel-checks";
import { expectClose, randomMatrix } from "../../tests/matrices";
import { pairedRows } from "../../tests/paired-data";
import { ACTIVATIONS } from "../backend/operations";
import { Gate } from "../common/gate";
import { fitScaling } from "../data/scaling";
import { at, matrixOf, plus, sum } from "../math/matrix";
import { times } from "../math/products";
import { Random } from "../math/random";
import { Dcca } from "./dcca";
import { linearCca } from "./linear";
import { layerShapes, randomLayer } from "./network";
import { pretrainLayer } from "./pretrain";

const inputsOf = (views) => views.map((view) => ({ view, scaling: fitScaling(view) }));

trainingOnEachBackend("models", (context) => {
  test.each(ACTIVATIONS)("the gradient with %s matches finite differences", async (activation) => {
    const random = new Random(1);
    const workspace = context.open();
    const networks = [
      layerShapes([5, 7, 6, 2], activation, "linear"),
      layerShapes([4, 9, 2], activation, activation),
    ];
    const options = { networks, ridge: [0.01, 0.01], weightDecay: 0.01, keepHidden: true };
    const model = new Dcca(workspace, await rowsOf(workspace, pairedRows(1, 300)), options);
    const start = networks.flat().flatMap((layer) => randomLayer(layer, 1, random));
    model.parameters.write(start);
    await model.evaluate();
    const gradients = await model.gradients.read();

    for (const [index, gradient] of gradients.entries()) {
      const norm = Math.hypot(...gradient.values);
      // A linear last layer's bias moves no covariance, and starts at 0. With linear layers throughout, no bias does.
      const isIdle = index % 2 === 1 && (activation === "linear" || index === 5);
      expect(norm < 1e-5, `block ${index}`).toBe(isIdle);
      if (isIdle) continue;
      const lossAt = async (step) => {
        model.parameters.write(start.with(index, plus(start[index], gradient, step / norm)));
        return (await model.evaluate()).loss;
      };
      const slope = ((await lossAt(0.002)) - (await lossAt(-0.002))) / 0.004;
      expect(Math.abs(slope - norm)).toBeLessThan(0.02 * norm + 3e-4);
    }
  });

  test("linear CCA on the back end agrees with float64 on the host", async () => {
    const random = new Random(2);
    const shared = randomMatrix(random, 7000, 3);
    const views = [0, 1].map(() => ({
      ...plus(times(shared, randomMatrix(random, 3, 200, 0.2)), randomMatrix(random, 7000, 200)),
      unit: 1,
    }));
    const inputs = { train: inputsOf(views), dev: inputsOf(views), test: null };
    const fit = async (ridge) =>
      (await linearCca(inputs, { k: 4, ridge: [ridge, ridge] }, context.backend, new Gate())).scores;
    const [onBackend, onHost] = [await fit(1e-6), await fit(0)];
    expect(onBackend.train).not.toEqual(onHost.train);
    expectClose(onBackend.train, onHost.train, 1e-5);
    expectClose(onBackend.dev, onHost.train, 1e-5);
  });

  test("a pretrained layer gives its pretraining output on uncentred input", async () => {
    const [view] = pairedRows(3, 200);
    const input = { view, scaling: { mean: new Float64Array(5), factor: new Float64Array(5).fill(1) } };
    const layer = { inputs: 5, outputs: 6, activation: "cube-root" };
    const options = { iterations: 15, noise: 0.01, decay: 1e-4, keys: [1] };
    const steps = pretrainLayer(
      context.open(),
      input,
      layer,
      randomLayer(layer, 1, new Random(1), true),
      options,
    );
    const losses = [];
    let step = await steps.next();
    for (; !step.done; step = await steps.next()) losses.push(step.value);

    expect(losses).toEqual(losses.toSorted((a, b) => b - a));
    expect(losses.at(-1)).toBeLessThan(0.2 * losses[0]);
    const [weights, bias] = step.value.parameters;
    const linear = times(view, weights);
    const direct = matrixOf(200, 6, (i, j) => EXACT["cube-root"].value(at(linear, i, j) + at(bias, 0, j)));
    expectClose(step.value.output.view, direct, 1e-5);
    expect(sum(direct.values.map(Math.abs))).toBeGreaterThan(100);
  });
});
