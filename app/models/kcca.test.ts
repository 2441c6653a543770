import { expect, test } from "vitest";
import { onEachBackend } from "../../tests/backends";
import { expectClose, fromRows } from "../../tests/matrices";
import { pairedData } from "../../tests/paired-data";
import reference from "../../tests/reference/kcca.json";
import { Gate } from "../common/gate";
import { mapSplits } from "../data/views";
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

  test("of degree 1, over several groups of landmarks, is linear CCA", async () => {
    const inputs = mapSplits(pairedData(), (views) => views.map(unscaled));
    const { scores } = await fit(inputs, { name: "poly", degree: 1, offset: 1 }, 9, 0.01);
    const linear = await linearCca(inputs, { k: 9, ridge: [0.01, 0.01] }, context.backend, new Gate());
    expectClose(scores.test, linear.scores.test, 1e-3);
    expect(context.backend.bytesInUse()).toBe(0);
  });
});
