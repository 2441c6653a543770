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
import { Explorer } from "../explorer";

const [backends, digits] = [new Backends(host), new Mnist(host.openAsset)];
afterAll(() => backends.close());

async function explore(choices) {
  const settings = resolveSettings(choices);
  const features = featuresFor(await builtInOf(settings).load(settings, digits), settings);
  const run = new Run(settings, features, await backends.get("cpu"));
  while (!run.finished) await run.advance();
  run.dispose();
  return new Explorer(features, settings, () => run.fit, new Gate());
}

test("on classroom, deep components explain at least 45% of the right halves' test variance", async () => {
  const { settings, fit, preparations } = await readRunFile(
    new File([await (await host.openAsset(EXAMPLE_FILE)).blob()], "run"),
  );
  const features = new Features(await builtInOf(settings).load(settings, digits), preparations);
  const explorer = new Explorer(features, settings, () => fit, new Gate());
  const [deep, linear] = [
    await explorer.explained("dcca", 0, Infinity),
    await explorer.explained("cca", 0, Infinity),
  ];
  expect(deep).toBeGreaterThan(0.45);
  expect(linear).toBeLessThan(0.38);

  const { query, completion } = await explorer.matches("dcca", { view: 0 });
  const drawn = await explorer.matches("dcca", { view: 0, drawing: query.pixels[0] });
  expect(drawn.completion).toEqual(completion);
  expect(await explorer.matches("dcca", { view: 0, drawing: new Float32Array(392) })).toMatchObject({
    partners: [],
  });
});

test("on noisy MNIST, classes gather in the components' map far more than in the view's own", async () => {
  const explorer = await explore({
    dataset: "noisy-mnist",
    "train-rows": "6000",
    hidden: "64",
    iterations: "60",
  });
  const [raw, deep] = [await explorer.map(undefined, 0), await explorer.map("dcca", 0)];
  expect(deep.purity).toBeGreaterThan(raw.purity + 0.1);
  expect(allFinite(deep.places)).toBe(true);

  const { weights, ends } = await explorer.inside("dcca", 0, 30);
  const drive = (sample) =>
    sum(explorer.withPixels([sample])[0].pixels[0].map((ink, j) => ink * at(weights, 6, j)));
  expect(Math.min(...ends[0].map(drive))).toBeGreaterThan(Math.max(...ends[1].map(drive)));
});
