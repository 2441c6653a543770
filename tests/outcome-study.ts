/** A simulated study with an outcome, in memory and on disk. */
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { host } from "./backends";
import { csv } from "./file-writers";
import { filesOnDisk, runWith } from "./user-files";
import { fitWith } from "../app/library/fit";
import { Random } from "../app/math/random";

export const fit = fitWith(() => host);
export const CLASSES = ["ant", "bee", "cat"];

/** The views share a strong cause that the outcome lacks. Their second and third columns tell the classes apart. */
export function study(rows = 150, seed = 1) {
  const random = new Random(seed);
  const kind = Array.from({ length: rows }, (_, row) => CLASSES[[0, 0, 0, 1, 1, 2][row % 6]]);
  const cause = kind.map(() => 5 * random.normal());
  const [gene, lipid] = [0, 1].map(() =>
    kind.map((each, i) =>
      [cause[i], 3 * (each === "bee"), 3 * (each === "cat"), 0, 0, 0].map((value) => value + random.normal()),
    ),
  );
  return {
    views: { gene, lipid },
    metadata: { kind, size: gene.map((row, i) => 100 + 10 * (row[1] + lipid[i][2]) + random.normal()) },
  };
}

export const DATA = study();
export const table = (name, rows, ids = rows.map((_, i) => `S${i}`)) =>
  csv([["id", ...rows[0].map((_, j) => `${name}${j + 1}`)], ...rows.map((row, i) => [ids[i], ...row])]);

export function onDisk({ views, metadata } = DATA, more = {}) {
  const details = csv([
    ["id", ...Object.keys(metadata)],
    ...metadata.kind.map((_, i) => [`S${i}`, ...Object.values(metadata).map((cells) => cells[i])]),
  ]);
  const paths = filesOnDisk({
    ...Object.fromEntries(Object.entries(views).map(([name, rows]) => [`${name}.csv`, table(name, rows)])),
    "details.csv": details,
    ...more,
  });
  const at = (name) => join(dirname(paths["details.csv"]), name);
  const run = (settings) =>
    runWith({
      view: Object.keys(views).map((name) => at(`${name}.csv`)),
      metadata: at("details.csv"),
      "id-column": "id",
      outcome: "kind",
      ...settings,
    });
  return { at, run };
}

export const near = (rows, digits = 6) =>
  rows.map((row) => row.map((value) => expect.closeTo(value, digits)));
export const SMALL = { hidden: "8", optimizer: "lbfgs", iterations: 25 };
