// Records what a release prints and stores, for later versions to be tested against.
// Usage: node tests/released/record.mjs BUILT_CHECKOUT FOLDER CHROME
/* global indexedDB */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { chromium, expect } from "@playwright/test";

const [checkout, folder, executablePath] = process.argv.slice(2).map((path) => resolve(path));
const command = join(checkout, "dist/cli/main.js");
const write = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value)}\n`);
const files = ["x.csv", "y.csv", "samples.csv"].map((name) => join(import.meta.dirname, name));

const OWN = "--x x.csv --y y.csv --metadata samples.csv --id-column id";
const SYNTHETIC = "--dataset synthetic --train-rows 300";
const COMMANDS = [
  "run --preset tiny",
  `run ${SYNTHETIC} --hidden 6 --iterations 4 --ridge 0.01`,
  `run ${SYNTHETIC} --hidden 6 --optimizer adam --epochs 2 --folds 2`,
  `run ${SYNTHETIC} --method kcca --landmarks 20 --ridge 0.01`,
  `tune ${SYNTHETIC} --hidden 6 --iterations 2 --trials 4`,
  `run ${OWN} --label-column kind --verdict`,
  `run ${OWN} --covariates batch --group-column subject --folds 3 --verdict`,
  `run ${OWN} --split 100/0/0`,
  `tune ${OWN} --trials 4`,
  `run ${OWN} --method scca --label-column kind --verdict`,
  `run ${OWN} --method dcca --hidden 6 --epochs 3 --input-noise 0.1 --verdict`,
  `sweep ${OWN} --vary k --values 1,2`,
];
const run = (line, cwd = import.meta.dirname) =>
  execFileSync(process.execPath, [command, ...line.split(" ")], { cwd, encoding: "utf8" });
write(
  "commands.json",
  COMMANDS.map((line) => ({ line, json: JSON.parse(run(`${line} --backend cpu --json`)) })),
);

// The same samples in other layouts, each with a saved run and what that run gives for its own files.
const [x, y, samples] = files.map((path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(",")),
);
const yInOrder = x.map(([id]) => y.find(([other]) => other === id));
const layouts = {
  "x.csv": x,
  "y.csv": y,
  "samples.csv": samples,
  "x-turned.csv": x[0].map((_, col) => x.map((cells) => cells[col])),
  "x-long.csv": [
    ["id", "feature", "value"],
    ...x.slice(1).flatMap(([id, ...cells]) => cells.map((cell, j) => [id, x[0][j + 1], cell])),
  ],
  "x-bare.csv": x.slice(1).map((cells) => cells.slice(1)),
  "y-bare.csv": yInOrder.slice(1).map((cells) => cells.slice(1)),
  "x-counts.csv": x.map((cells, row) =>
    cells.map((cell, col) => (row && col ? (cell ? Math.round(Math.exp(cell)) : -999) : cell)),
  ),
  "both.csv": x.map((cells, row) => [...cells, ...yInOrder[row].slice(1), ...samples[row].slice(1)]),
};
const texts = Object.fromEntries(
  Object.entries(layouts).map(([name, rows]) => [name, rows.map((cells) => `${cells.join()}\n`).join("")]),
);
const SAVED = [
  ["--x x.csv --y y.csv --metadata samples.csv", "--id-column id --covariates batch --missing mean"],
  ["--x x.csv --y y.csv", "--id-column id --method kcca --landmarks 10 --pca 2"],
  ["--x x-turned.csv --y y.csv", "--id-column id --transpose yes/no --method scca"],
  ["--x x-long.csv --y y.csv", "--id-column id --top-features 3/0"],
  ["--x x-bare.csv --y y-bare.csv", "--method dcca --hidden 4 --iterations 3"],
  ["--x x-counts.csv --y y.csv", "--id-column id --transform log1p/none --missing-values=-999"],
  ["--x both.csv", "--x-columns 2-5 --y-columns 6-8 --id-column id --covariates batch --scale none"],
  [
    "--x both.csv",
    "--x-columns 2-5 --y-columns 6-8 --id-column id --group-column batch --context 3 --split 100/0/0",
  ],
];
const scratch = mkdtempSync(join(tmpdir(), "dcca-lab-"));
for (const [name, text] of Object.entries(texts)) writeFileSync(join(scratch, name), text);
write("saved-runs.json", {
  files: texts,
  runs: SAVED.map(([files, settings]) => {
    run(`run ${files} ${settings} --k 2 --backend cpu --save run.json`, scratch);
    const rows = files.includes("--y") ? files : `${files} --y both.csv`;
    const saved = readFileSync(join(scratch, "run.json"), "utf8");
    return { files, settings, saved, rows, applied: run(`apply run.json ${rows}`, scratch) };
  }),
});
rmSync(scratch, { recursive: true });

const server = spawn(process.execPath, [command, "--port", "0"]);
const [site] = String(await once(server.stdout, "data")).match(/http\S+/);
const browser = await chromium.launch({ executablePath });
const page = await (await browser.newContext({ serviceWorkers: "block" })).newPage();
const press = (name) => page.getByRole("button", { name, exact: typeof name === "string" }).click();
const status = (text) => expect(page.getByRole("status")).toContainText(text, { timeout: 60_000 });
async function visit(link) {
  await page.goto("about:blank");
  await page.goto(site + link);
}
async function exported(name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
  return readFileSync(await download.path(), "utf8");
}

const LINK = "#dataset=synthetic&train-rows=300&hidden=6&landmarks=12&backend=cpu";
await visit(`${LINK}&iterations=5&ridge=0.01`);
await press("Train");
await status("Finished");

await visit(`${LINK}&iterations=8&baselines=cca`);
for (const iteration of [1, 2, 3]) {
  await press("Step");
  await status(`Paused · Iteration ${iteration}`);
}

// The second run has other files, by their names, since files are kept for every run on them.
for (const keep of [true, false]) {
  await visit("#dataset=own&method=dcca&hidden=5&iterations=4&landmarks=12&backend=cpu");
  await press("Open files…");
  await page.locator("dialog input[type=file]").setInputFiles(
    files.map((path) => ({
      name: (keep ? "" : "other-") + basename(path),
      mimeType: "text/csv",
      buffer: readFileSync(path),
    })),
  );
  await press("Use this data");
  await page.getByLabel("Keep these files").setChecked(keep);
  await press("Train");
  await status("Finished");
}

await visit(`${LINK}&method=cca&folds=2`);
await press("Train");
await expect(page.getByRole("row", { name: /Study 1/ })).toContainText("2 runs", { timeout: 60_000 });

await visit(`${LINK}&iterations=2`);
await press("Tune…");
await page.getByLabel("Trials").fill("3");
await press("Start");
await expect(page.getByRole("row", { name: /Study 2/ })).toContainText(/^(?!.*Under way).*3 trials/, {
  timeout: 60_000,
});
await page.waitForTimeout(2000);

write(
  "storage.json",
  await page.evaluate(async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const databases = {};
    for (const { name } of await indexedDB.databases()) {
      if (name === "dcca-lab-cache") continue;
      const database = await result(indexedDB.open(name));
      const store = () => database.transaction("values").objectStore("values");
      const [keys, values] = [await result(store().getAllKeys()), await result(store().getAll())];
      databases[name] = keys.map((key, index) => [key, values[index]]);
    }
    const typed = (_, value) =>
      ArrayBuffer.isView(value) ? { $type: value.constructor.name, values: [...value] } : value;
    return JSON.parse(JSON.stringify(databases, typed));
  }),
);

await visit("#dataset=synthetic");
await page.getByRole("row", { name: /Run 3/ }).getByRole("button", { name: "Open" }).click();
await expect(page.getByText(/test rows\. Drag/)).toBeVisible();
await press("Export…");
writeFileSync(join(folder, "components.csv"), await exported("CSV"));
writeFileSync(join(folder, "run.json"), await exported("Save run"));
await press("Close");
await press(/^Continue/);
await status(/Finished.*best on dev at iteration ([5-9]|1\d)/);
await press("Export…");
writeFileSync(join(folder, "continued-curves.csv"), await exported("Curves CSV"));
writeFileSync(
  join(folder, "applied.csv"),
  run(`apply ${join(folder, "run.json")} --x x.csv --y y.csv --metadata samples.csv`),
);
await browser.close();
server.kill();
