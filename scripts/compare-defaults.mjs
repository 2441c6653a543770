// Default Deep CCA beside default kernel CCA, on each .npz file of a folder. docs/results.md has the table.
//
//   node scripts/compare-defaults.mjs FOLDER [--developing] [flags for the deep runs]
//
// A fixed fifth of each table is set aside, and is the test rows. With --developing, that fifth is never read.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { unzipSync } from "fflate";

const [folder, ...rest] = process.argv.slice(2);
const developing = rest.includes("--developing");
const flags = rest.filter((flag) => flag !== "--developing");
const SEEDS = developing ? [1] : [1, 2, 3];
const scratch = mkdtempSync(join(tmpdir(), "dcca-defaults-"));

/** Some rows of a .npy file of version 1, in either order. */
function someRows(bytes, keep) {
  const start = 10 + Buffer.from(bytes).readUInt16LE(8);
  const header = Buffer.from(bytes.subarray(0, start)).toString("latin1");
  const [rows, cols] = /\((\d+), (\d+)/.exec(header).slice(1).map(Number);
  const size = (bytes.length - start) / rows / cols;
  const place = header.includes("True") ? (i, j) => j * rows + i : (i, j) => i * cols + j;
  const kept = [...Array(rows).keys()].filter(keep);
  const cells = kept.flatMap((i) =>
    Array.from({ length: cols }, (_, j) => bytes.subarray(start + place(i, j) * size).subarray(0, size)),
  );
  const shape = `(${kept.length}, ${cols})`;
  const text = `{'descr': '${/[<|]\w\d/.exec(header)}', 'fortran_order': False, 'shape': ${shape}}`;
  return Buffer.concat([bytes.subarray(0, 10), Buffer.from(`${text.padEnd(start - 11)}\n`), ...cells]);
}

function filesFor(name) {
  const arrays = unzipSync(readFileSync(join(folder, name)));
  return ["x", "y", ...(developing ? [] : ["x-test", "y-test"])].flatMap((slot) => {
    const path = join(scratch, `${name}-${slot}.npy`);
    writeFileSync(
      path,
      someRows(arrays[`${slot[0]}.npy`], (row) => (row % 5 === 2) === slot.endsWith("test")),
    );
    return [`--${slot}`, path];
  });
}

async function measure(args) {
  const start = performance.now();
  const command = ["dist/cli/main.js", "run", "--backend=cpu", "--json", "--verdict", ...args];
  const { total, retrieval } = JSON.parse(
    (await promisify(execFile)(process.execPath, command, { maxBuffer: 1e8 })).stdout,
  );
  return [
    total.test,
    (retrieval.components[0].at10 + retrieval.components[1].at10) / 2,
    (performance.now() - start) / 1000,
  ];
}

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const [ratios, recalls] = [[], []];
console.log(
  "| Table | Kernel | Former deep | Deep | Deep over kernel | Recall at 10: kernel | former | deep | Deep's seconds |",
);
for (const name of readdirSync(folder).filter((each) => each.endsWith(".npz"))) {
  const files = filesFor(name);
  const results = [];
  for (const more of [
    ["--method=kcca"],
    ["--method=dcca", "--optimizer=lbfgs"],
    ["--method=dcca", ...flags],
  ]) {
    const runs = [];
    for (const seed of SEEDS) runs.push(await measure([...files, ...more, `--seed=${seed}`]));
    results.push([0, 1, 2].map((figure) => mean(runs.map((run) => run[figure]))));
  }
  const [[kernel], [former], [deep, , seconds]] = results;
  ratios.push([former / kernel, deep / kernel]);
  recalls.push(results.map(([, recall]) => 100 * recall));
  const cells = [
    ...[kernel, former, deep, deep / kernel].map((each) => each.toFixed(2)),
    ...results.map(([, recall]) => `${(100 * recall).toFixed(1)}%`),
    seconds.toFixed(0),
  ];
  console.log(`| ${name.replace(".npz", "")} | ${cells.join(" | ")} |`);
}
const geometric = (which) => Math.exp(mean(ratios.map((each) => Math.log(each[which])))).toFixed(3);
console.log(
  `The geometric mean of deep over kernel is ${geometric(1)}. For the former recipe it is ${geometric(0)}.`,
);
console.log(
  `The mean recalls are ${[0, 1, 2].map((which) => mean(recalls.map((each) => each[which])).toFixed(2)).join(", ")}.`,
);
rmSync(scratch, { recursive: true });
