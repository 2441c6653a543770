import { expect, test, vi } from "vitest";
import { randomMatrix } from "../../../tests/matrices";
import { Gate } from "../../common/gate";
import { fitScaling } from "../../data/scaling";
import { Random } from "../../math/random";
import { linearCca } from "../../models/linear";
import { chooseRidge } from "./choose-ridge";
import { refitPart } from "./refit";

/** What has been done: the entries of a covariance that whitening has read, and the SVD's reflections. */
const done = vi.hoisted(() => ({ reads: 0, reflections: 0 }));

vi.mock("../../math/matrix", async (original) => {
  const matrix = await original();
  const isCovariance = ({ rows, cols, values }) => rows === cols && values[1] === values[cols];
  return { ...matrix, at: (a, i, j) => ((done.reads += Number(isCovariance(a))), matrix.at(a, i, j)) };
});
vi.mock("../../math/loops", async (original) => {
  const { borrow } = await original();
  function counted(...wanted) {
    const { loops, arrays } = borrow(...wanted);
    const reflectRows = (...numbers) => (done.reflections++, loops.reflectRows(...numbers));
    return { loops: { ...loops, reflectRows }, arrays };
  }
  return { borrow: counted };
});

const [ROWS, COLS] = [300, 200];
const views = [1, 2].map((seed) => ({ ...randomMatrix(new Random(seed), ROWS, COLS), unit: 1 }));
const rows = [...Array(ROWS).keys()];
const inputs = { train: views.map((view) => ({ view, scaling: fitScaling(view) })), dev: null, test: null };
const run = { k: 2, settings: { "linear-ridge": [1, 1] } };

test.each([
  ["the search for a ridge", (gate) => chooseRidge(views, rows, 2, gate)],
  ["a fit", (gate) => linearCca(inputs, { k: 2, ridge: [1, 1] }, undefined, gate)],
  ["a classical fit", (gate) => linearCca(inputs, { k: 2, ridge: [0, 0] }, undefined, gate)],
  ["a refit to half the rows", (gate) => refitPart({ compact: views }, rows.slice(0, 190), run, gate)],
])("%s can be aborted within a whitening, and within an SVD", async (_, work) => {
  const [gate, most] = [new Gate(), { reads: 0, reflections: 0 }];
  function takeStock() {
    for (const name of Object.keys(most)) [most[name], done[name]] = [Math.max(most[name], done[name]), 0];
  }
  gate.pass = async () => takeStock();
  await work(gate);
  takeStock();
  // One whole whitening reads COLS² / 2 entries, and one whole SVD takes COLS reflections.
  expect(most.reads).toBeGreaterThan(0);
  expect(most.reads).toBeLessThan(COLS ** 2 / 4);
  expect(most.reflections).toBeGreaterThan(0);
  expect(most.reflections).toBeLessThan(COLS / 2);

  const aborted = new Gate();
  aborted.abort();
  await expect(work(aborted)).rejects.toThrow("aborted");
  expect(done.reflections).toBe(0);
});
