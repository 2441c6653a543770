/** What the Lab draws of a run on images. */
import { afterAll, expect, test } from "vitest";
import { host } from "../../../tests/backends";
import { Gate } from "../../common/gate";
import { Features } from "../../data/features";
import { Mnist } from "../../data/mnist/mnist";
import { builtInOf } from "../../data/sets/registry";
import { allFinite, at, sum } from "../../math/matrix";
import { Backends } from "../../run/backends";
import { resolveSettings } from "../../run/choices";
import { featuresFor } from "../../run/features-for";
import { Run } from "../../run/run";
import { readRunFile } from "../../saving/run-file";
import { EXAMPLE_FILE } from "../../worker/computer/downloads";
import { ANALYSES } from "../analyses";

const [backends, digits] = [new Backends(host), new Mnist(host.openAsset)];
afterAll(() => backends.close());

async function explore(choices) {
  const settings = resolveSettings(choices);
  const features = featuresFor(await builtInOf(settings).load(settings, digits), settings);
  const run = new Run(settings, features, await backends.get("cpu"));
  while (!run.finished) await run.advance();
  run.dispose();
  return { features, settings, fit: run.fit, gate: new Gate(), cache: new WeakMap() };
}

test("on classroom, deep components explain at least 45% of the right halves' test variance", async () => {
  const { settings, fit, preprocessors } = await readRunFile(
    new File([await (await host.openAsset(EXAMPLE_FILE)).blob()], "run"),
  );
  const features = new Features(await builtInOf(settings).load(settings, digits), preprocessors);
  const fitted = { features, settings, fit, gate: new Gate(), cache: new WeakMap() };
  const [deep, linear] = [
    await ANALYSES.explained(fitted, "dcca", 0, Infinity),
    await ANALYSES.explained(fitted, "cca", 0, Infinity),
  ];
  expect(deep).toBeGreaterThan(0.45);
  expect(linear).toBeLessThan(0.38);

  const { query, completion } = await ANALYSES.matches(fitted, "dcca", { view: 0 });
  const drawn = await ANALYSES.matches(fitted, "dcca", { view: 0, drawing: query.pixels[0] });
  expect(drawn.completion).toEqual(completion);
  expect(await ANALYSES.matches(fitted, "dcca", { view: 0, drawing: new Float32Array(392) })).toMatchObject({
    partners: [],
  });
});

test(
  "on noisy MNIST, classes gather in the components' map far more than in the view's own",
  { tags: "slow" },
  async () => {
    const fitted = await explore({
      dataset: "noisy-mnist",
      "train-rows": "6000",
      hidden: "64",
      iterations: "60",
    });
    const [raw, deep] = [await ANALYSES.map(fitted, undefined, 0), await ANALYSES.map(fitted, "dcca", 0)];
    expect(deep.purity).toBeGreaterThan(raw.purity + 0.1);
    expect(allFinite(deep.places)).toBe(true);

    const { weights, ends } = await ANALYSES.firstLayer(fitted, "dcca", 0, 30);
    const drive = (sample) =>
      sum(ANALYSES.withPixels(fitted, [sample])[0].pixels[0].map((ink, j) => ink * at(weights, 6, j)));
    expect(Math.min(...ends[0].map(drive))).toBeGreaterThan(Math.max(...ends[1].map(drive)));
  },
);

test("a kernel that tells no held-out rows apart is not shown finding the true partner", async () => {
  const fitted = await explore({ preset: "tiny", method: "kcca", bandwidth: "0.1" });
  const { gallery, query, partners } = await ANALYSES.matches(fitted, "kcca", { view: 0 });
  expect(query.key).toBe(gallery[0].key);
  expect(partners).toHaveLength(6);
  expect(partners.map(({ key }) => key)).not.toContain(query.key);
});
