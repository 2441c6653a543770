import { afterAll, expect, test } from "vitest";
import { host } from "../../../tests/backends";
import { SHAPE_NAMES } from "../../data/simulated/clouds";
import { centred, columnDots, unitColumns } from "../../math/matrix";
import { outputsOf } from "../../models/encoder";
import { Backends } from "../../run/backends";
import { resolveSettings } from "../../run/choices";
import { Demos } from "../../worker/lessons/demos";
import { choicesOfScene, cloudsOf, CONTROLS, sceneOf, tidied } from "./scene";

const backends = new Backends(host);
const demos = new Demos(undefined, () => backends.get("cpu"));
afterAll(() => backends.close());

async function play(texts) {
  const { scene } = sceneOf(texts);
  const demo = await demos.run(
    0,
    resolveSettings(choicesOfScene(scene)),
    cloudsOf(scene).data,
    true,
    () => {},
  );
  return { ...demo, heldOut: (method = "dcca") => demo.state.scores[method].dev[0] };
}

const SEEDS = ["1", "2", "3", "4", "5"];
const PAIRINGS = SHAPE_NAMES.flatMap((first, i) =>
  SHAPE_NAMES.slice(i).map((second) => `${first}/${second}`),
);

test.each(PAIRINGS)(
  "%s passes 0.9 on held-out points for at least four of five seeds",
  { tags: "slow" },
  async (shapes) => {
    const scores = [];
    for (const seed of SEEDS) scores.push((await play({ shapes, seed })).heldOut());
    expect(scores.filter((score) => score > 0.9).length).toBeGreaterThanOrEqual(4);
  },
);

test("shuffled pairs stay near 0, and linear CCA fails on the first scene", async () => {
  for (const seed of SEEDS)
    expect(Math.abs((await play({ shuffled: "yes", seed })).heldOut())).toBeLessThan(0.1);
  expect(Math.abs((await play({})).heldOut("cca"))).toBeLessThan(0.2);
});

test("there is a frame for the starting weights and for each iteration, and the colours never flip", async () => {
  const { frames, state } = await play({});
  expect(frames).toHaveLength(state.iteration + 1);
  const { points } = cloudsOf(sceneOf({}).scene);
  const outputs = frames.map(({ layers }) => unitColumns(outputsOf(layers[0], centred(points[0])).at(-1)));
  for (let i = 1; i < outputs.length; i++)
    expect(columnDots(outputs[i], outputs[i - 1])[0]).toBeGreaterThan(-0.2);
});

test("a drawing comes back from its link, and a bad value is reported", () => {
  const stroke = tidied([
    [-1, 0],
    [0, 0.8],
    [1, 0],
  ]);
  const { scene, problems } = sceneOf({ shapes: CONTROLS.shapes.type.format([stroke, "line"]), points: "7" });
  expect(scene.shapes).toEqual([stroke.map((point) => point.map((each) => expect.closeTo(each, 2))), "line"]);
  expect([scene.points, problems]).toEqual([
    500,
    [expect.stringContaining('"7" is not a valid value for points')],
  ]);
});

test.each(["eckart-young", "barlow-twins", "vicreg", "infonce"])(
  "%s learns the usual shapes",
  { tags: "slow" },
  async (objective) => {
    const scores = [];
    for (const seed of SEEDS.slice(0, 3)) scores.push((await play({ objective, seed })).heldOut());
    expect(Math.min(...scores)).toBeGreaterThan(0.85);
  },
);
