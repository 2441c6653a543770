import { expect, test } from "vitest";
import { centred, dot, matrixOf, plus } from "../math/matrix";
import { Random } from "../math/random";
import { outputFactors, outputGradient } from "./correlation";
import { covariancesOfRows } from "./covariances";
import { barlowTwins } from "./objectives/barlow-twins";
import { eckartYoung } from "./objectives/eckart-young";
import { infonce } from "./objectives/infonce";
import { meanOverPairs } from "./objectives/loss";
import { traceNorm } from "./objectives/trace-norm";
import { vicreg } from "./objectives/vicreg";

const ROWS = 30;
const ofOutputs = (lossOf) => (outputs, options) => {
  const { loss, gradient } = lossOf(covariancesOfRows(outputs, [...Array(ROWS).keys()]), options);
  return {
    loss,
    gradients: outputs.map((_, view) =>
      outputGradient(outputs.map(centred), outputFactors(gradient, view, ROWS)),
    ),
  };
};
const LOSSES = {
  traceNorm: ofOutputs(traceNorm),
  eckartYoung: ofOutputs(eckartYoung),
  barlowTwins: ofOutputs(meanOverPairs(barlowTwins)),
  vicreg: ofOutputs(meanOverPairs(vicreg)),
  infonce,
};

test.each(Object.keys(LOSSES))(
  "guidance changes %s, and its gradient still matches finite differences",
  (name) => {
    const random = new Random(1);
    const draw = () => [0, 1, 2, 3].map(() => matrixOf(ROWS, 2, () => 0.7 * random.normal()));
    const [outputs, directions] = [draw(), draw()];
    const options = { ridge: [0.01, 0.01, 0.01, 0.01], redundancy: 1, temperature: 0.5, guided: true };
    const { loss, gradients } = LOSSES[name](outputs, options);
    expect(loss).not.toBeCloseTo(LOSSES[name](outputs, { ...options, guided: false }).loss, 3);
    directions.forEach((direction, view) => {
      const at = (step) =>
        LOSSES[name](outputs.with(view, plus(outputs[view], direction, step)), options).loss;
      expect((at(1e-5) - at(-1e-5)) / 2e-5).toBeCloseTo(dot(gradients[view].values, direction.values), 6);
    });
  },
);
