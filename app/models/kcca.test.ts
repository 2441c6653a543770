import { expect, test } from "vitest";
import { onEachBackend } from "../../tests/backends";
import { expectClose, fromRows } from "../../tests/matrices";
import { pairedData, pairedRows } from "../../tests/paired-data";
import reference from "../../tests/reference/kcca.json";
import { Gate } from "../common/gate";
import { mapSplits } from "../data/views";
import { at, matrixOf, plusIdentity, rowOf } from "../math/matrix";
import { times, timesTranspose } from "../math/products";
import { svd } from "../math/svd";
import { whitener } from "../math/whiten";
import { covariancesOfRows } from "./covariances";
import { kernelCca } from "./kcca";
import { LandmarkKernel, landmarksOf } from "./kernel";
import { linearCca } from "./linear";

const unscaled = (view) => ({
  view: { ...view, unit: 1 },
  scaling: { mean: new Float64Array(view.cols), factor: new Float64Array(view.cols).fill(1) },
});

onEachBackend("kernel CCA", (context) => {
  function fit(inputs, kernel, k, ridge) {
    const all = Int32Array.from({ length: inputs.train[0].view.rows }, (_, row) => row);
    const kernels = inputs.train.map((input) => new LandmarkKernel(kernel, landmarksOf(input, all)));
    return kernelCca(inputs, { k, kernels, ridge: [ridge, ridge] }, context.backend, new Gate());
  }

  test.each(reference.cases)("matches eq. 8 in float64: $kernel", async (expected) => {
    const rows = (from, to) => [reference.x1, reference.x2].map((x) => unscaled(fromRows(x.slice(from, to))));
    const inputs = { train: rows(0, reference.trainRows), dev: null, test: rows(reference.trainRows) };
    const { scores, objective } = await fit(
      inputs,
      { ...expected, name: expected.kernel },
      3,
      expected.ridge,
    );
    expectClose(objective, expected.objective, 1e-4);
    expectClose(scores.train, expected.train, 1e-4);
    expectClose(scores.test, expected.test, 1e-4);
  });

  /** 300 rows, of which one in each view lies far out. The second group of landmarks would hold both. */
  function withOutliers(factor) {
    const views = pairedRows(1, 300);
    views.forEach((view, v) => rowOf(view, 1 + 2 * v).forEach((value, j, row) => (row[j] = factor * value)));
    return { train: views.map(unscaled), dev: null, test: null };
  }

  test("a polynomial kernel with outliers gives what its monomials give", async () => {
    const [inputs, ridge] = [withOutliers(30), 1e4];
    const { objective, doubt } = await fit(inputs, { name: "poly", degree: 3, offset: 0 }, 3, ridge);
    const monomials = inputs.train.map(({ view }) =>
      matrixOf(view.rows, view.cols ** 3, (i, j) =>
        [1, view.cols, view.cols ** 2].reduce(
          (product, step) => product * at(view, i, Math.floor(j / step) % view.cols),
          1,
        ),
      ),
    );
    const { within, cross } = covariancesOfRows(monomials, [...Array(300).keys()]);
    const [first, second] = within.map((covariance) => whitener(plusIdentity(covariance, ridge), 0));
    expectClose(objective, svd(timesTranspose(times(first, cross[0]), second), 3).values, 1e-2);
    expect(doubt).toBeUndefined();
  });

  test("components that rounding has invented are in doubt", async () => {
    const signs = pairedRows(1, 300).map((view) =>
      matrixOf(view.rows, 2, (i, j) => Math.sign(at(view, i, j) - j)),
    );
    const inputs = { train: signs.map(unscaled), dev: null, test: null };
    const [sound, spoiled] = [
      await fit(inputs, { name: "rbf", bandwidth: 1 }, 10, 1e-3),
      await fit(inputs, { name: "rbf", bandwidth: 1 }, 10, 1e-10),
    ];
    expect([sound.objective.length, sound.doubt, spoiled.doubt]).toEqual([3, undefined, "rounding"]);
    expect(spoiled.objective[0]).toBeLessThan(1);
  });

  test("of degree 1, over several groups of landmarks, is linear CCA", async () => {
    const inputs = mapSplits(pairedData(), (views) => views.map(unscaled));
    const { scores } = await fit(inputs, { name: "poly", degree: 1, offset: 1 }, 9, 0.01);
    const linear = await linearCca(inputs, { k: 9, ridge: [0.01, 0.01] }, context.backend, new Gate());
    expectClose(scores.test, linear.scores.test, 1e-3);
    expect(context.backend.bytesInUse()).toBe(0);
  });
});
