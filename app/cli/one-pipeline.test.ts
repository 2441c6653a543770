/** Over random layouts and preparations, a saved model does to the run's own files what the run did. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { apply, readRun, throughOnnx } from "../../tests/applying";
import { csv } from "../../tests/file-writers";
import { expectClose } from "../../tests/matrices";
import { linkedRows } from "../../tests/simulated-studies";
import { filesOnDisk, runWith } from "../../tests/user-files";
import { Gate } from "../common/gate";
import { titleOfColumn } from "../data/columns/source-columns";
import { Features } from "../data/features";
import { prepare } from "../data/prepare";
import { inputNames } from "../data/preprocessing/preprocessor";
import { openSources } from "../data/sources/open-sources";
import { SPLITS } from "../data/views";
import { open } from "../library/model";
import { rowOf } from "../math/matrix";
import { Random } from "../math/random";
import { METHOD_NAMES } from "../methods/registry";
import { componentsOf } from "../run/components";
import { sourcesAt } from "./load-data";

const ROWS = 70;
const MODELS = {
  kcca: { landmarks: 15, ridge: 0.1 },
  dcca: { hidden: 5, iterations: 3 },
  scca: { sparsity: 0.8 },
};
const turned = (rows) => rows[0].map((_, col) => rows.map((cells) => cells[col]));

/** One study: its samples' cells under each column's name, and the files and settings that give it. */
function randomStudy(seed, method) {
  const random = new Random(seed, METHOD_NAMES.indexOf(method));
  const pick = (...items) => items[random.below(items.length)];
  const [named, together, context] = [pick(true, true, false), pick(false, false, true), pick(1, 1, 1, 3)];
  const joined = named && pick(true, true, false);
  const [gap, counts, home] = [
    pick("", "NA", "-999"),
    pick(false, true),
    pick("x", "y", "metadata", "metadata"),
  ];
  const idOf = pick(
    (i) => `S${i}`,
    (i) => `${i + 1}E2`,
    (i) => `${i + 1}.0`,
    (i) => `${1 + (i % 3)}.${i + 1}`,
  );
  const cell = (value) =>
    random.below(40) === 0 ? gap : counts ? Math.round(Math.exp(2 + value / 2)) : Math.round(64 * value) / 64;
  const [x, y] = linkedRows(seed, ROWS, [pick(4, 5, 90), 3]);
  const samples = x.map((_, i) => ({
    sample: idOf(i),
    ...Object.fromEntries(
      x[i].map((value, j) => [
        `a${j}`,
        j === 0 ? Math.round(50 + 4 * value) : j === 1 ? 1 + random.below(3) : cell(value),
      ]),
    ),
    ...Object.fromEntries(
      y[i].map((value, j) => [`b${j}`, j === 0 ? Math.round(50 + 4 * value) : cell(value)]),
    ),
    age: 20 + random.below(400) / 8,
    // The last level is so rare that training often never sees it.
    batch: i === 11 ? 9 : 1 + random.below(3),
  }));

  const covariates = pick([], ["age"], ["batch"], ["age", "batch"]);
  const [first, second] = ["a", "b"].map((stem) =>
    Object.keys(samples[0]).filter((name) => RegExp(`^${stem}\\d`).test(name)),
  );
  const columns = together ? { x: [...first, ...second] } : { x: first, y: second };
  const holder = together && home === "y" ? "x" : home;
  if (covariates.length > 0) columns[holder] = [...covariates, ...(columns[holder] ?? [])];
  const layouts = Object.fromEntries(
    Object.keys(columns).map((slot) => [
      slot,
      slot === "metadata" || !named || together || columns[slot].includes("batch")
        ? "plain"
        : pick("plain", "turned", joined ? "long" : "plain"),
    ]),
  );
  const files = Object.entries(columns).map(([slot, names]) => {
    const order = joined && slot !== "x" ? [...random.permutation(ROWS)] : [...samples.keys()];
    const header = joined || layouts[slot] === "turned" ? ["sample", ...names] : names;
    const rows = order.map((i) => header.map((name) => samples[i][name]));
    if (layouts[slot] === "turned")
      return [slot, csv(turned([header.with(0, pick("", "feature")), ...rows]), "\t")];
    if (layouts[slot] === "long")
      return [
        slot,
        csv([
          ["sample", "feature", "value"],
          ...rows.flatMap(([id, ...cells]) => cells.map((each, j) => [id, names[j], each])),
        ]),
      ];
    return [slot, csv(named ? [header, ...rows] : rows)];
  });
  const place = (slot, name) => (named ? name : columns[slot].indexOf(name) + 1);
  const settings = {
    ...{ method, k: 2, seed, context, ...MODELS[method] },
    missing: pick("mean", "mean", "zero/mean"),
    // A code may be held to its columns, and 52 is then a real value in the others.
    "missing-values": pick("-999", `-999,x:${place("x", "a0")}=52`),
    prevalence: pick("0", "0.97/0"),
    categories: layouts.x === "plain" ? pick("", `x:${place("x", "a1")}`) : "",
    clip: pick(0, 1.5),
    header: named ? "yes" : "no",
    transpose: ["x", "y"].map((slot) => (layouts[slot] === "turned" ? "yes" : "no")).join("/"),
    covariates: covariates.map((name) => (named ? name : `${holder}:${place(holder, name)}`)).join(),
    transform: counts
      ? pick("log1p", "log1p/none", context === 1 ? "clr" : "log1p")
      : pick("none", "rank-normal"),
    scale: pick("columns", "none"),
    "top-features": pick("0", "3/2"),
    pca: method === "scca" ? 0 : pick(0, "3/0"),
    ...(joined && { "id-column": "sample,row names" }),
    ...(together && {
      "x-columns": first.map((name) => place("x", name)).join(),
      "y-columns": second.map((name) => place("x", name)).join(),
    }),
  };
  if (settings.transform === "clr") settings.categories = "";
  const hasIds = joined || layouts.x === "turned";
  const nameOf = ({ table, name, position }) => (named ? name : columns[table][position]);
  return { samples, files: Object.fromEntries(files), settings, columns, named, hasIds, nameOf };
}

/** Under each sample's place in the study: the components that the run's own rows have. */
async function componentsInRun(run, paths, { samples, hasIds }) {
  const tables = await openSources(await sourcesAt(paths)).tables(run.settings);
  const [features, found] = [new Features(prepare(tables, run.settings).data), new Map()];
  for (const split of SPLITS) {
    const rows = features.sample(split, Infinity);
    const components = await componentsOf(
      run.fit.encoders[run.settings.method],
      features,
      split,
      rows,
      new Gate(),
    );
    for (const row of rows) {
      const id = features.nameOf(split, row);
      const place = hasIds ? samples.findIndex(({ sample }) => sample === id) : Number(id.slice(4)) - 1;
      found.set(
        place,
        components.map((view) => [...rowOf(view, row)]),
      );
    }
  }
  return found;
}

test.each(METHOD_NAMES.flatMap((method) => Array.from({ length: 25 }, (_, seed) => [method, seed + 1])))(
  "%s, study %i: apply, transform and ONNX give the run's components",
  async (method, seed) => {
    const study = randomStudy(seed, method);
    const { samples, files, settings, columns, named, nameOf } = study;
    const { save, ...paths } = filesOnDisk({ ...files, save: "" });
    await runWith({ ...paths, ...settings, save });
    const run = await readRun(readFileSync(save));
    const expected = await componentsInRun(run, paths, study);
    const [places, reach] = [[...expected.keys()], settings.context >> 1];
    expect(places.length).toBeGreaterThan(ROWS * 0.8);

    const applied = await apply(
      save,
      ...Object.entries({ y: paths.x, ...paths }).map(([slot, path]) => `--${slot}=${path}`),
    );
    if (study.hasIds)
      expect(applied.ids).toEqual(samples.slice(reach, ROWS - reach).map(({ sample }) => sample));
    const number = (cell) => (typeof cell === "number" ? cell : Number(cell || NaN));
    for (const [view, name] of ["x", "y"].entries()) {
      const wanted = places.flatMap((place) => expected.get(place)[view]);
      const pickFrom = (rowAt) => places.flatMap((place) => [...rowAt(place - reach)]);
      expectClose(
        pickFrom((row) => rowOf(applied[name], row)),
        wanted,
        1e-8,
      );

      const { table, positions, levels, window, covariates } = run.preprocessors[view];
      const names = inputNames(run.preprocessors[view]).map((name) => name.split("=")[0]);
      const sources = positions.map((position, j) =>
        nameOf({ table, position, name: window?.columns[j] ?? names[j] }),
      );
      const inputs = places.map((place) =>
        sources.map((column, j) => {
          const cell = samples[place + (window?.lags[j] ?? 0)][column];
          return levels?.[j] ? Number(String(cell) === levels[j]) : number(cell);
        }),
      );
      const terms = covariates?.terms;
      const termsOf = (sample) =>
        terms.map((term) => {
          const cell = String(sample[nameOf(term)]);
          if (term.level === undefined) return Number(cell);
          return [term.base, ...terms.map(({ level }) => level)].includes(cell)
            ? Number(cell === term.level)
            : term.mean;
        });
      expectClose(
        await throughOnnx(run, method, view, inputs, terms && places.map((place) => termsOf(samples[place]))),
        wanted,
        1e-5,
      );

      // Arrays have no second file to take a window's order from.
      if (window?.reordered) continue;
      const values = samples.flatMap((sample) => columns[table].map((column) => number(sample[column])));
      const rows = {
        values,
        rows: ROWS,
        cols: columns[table].length,
        names: named ? columns[table] : undefined,
      };
      const metadata = Object.fromEntries(
        (terms ?? []).map((term) => [titleOfColumn(term), samples.map((sample) => sample[nameOf(term)])]),
      );
      const transformed = await (await open(readFileSync(save))).transform(name, rows, { metadata });
      expectClose(
        pickFrom((row) => rowOf(transformed, row)),
        wanted,
        1e-8,
      );
    }
  },
);
