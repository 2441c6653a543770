// Records what a release prints and stores, for later versions to be tested against.
// Usage: node tests/released/record.mjs BUILT_CHECKOUT FOLDER CHROME
/* global indexedDB */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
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
];
const run = (line) =>
  execFileSync(process.execPath, [command, ...line.split(" ")], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
write(
  "commands.json",
  COMMANDS.map((line) => ({ line, json: JSON.parse(run(`${line} --backend cpu --json`)) })),
);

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

for (const keep of [true, false]) {
  await visit("#dataset=own&method=dcca&hidden=5&iterations=4&landmarks=12&backend=cpu");
  await press("Open files…");
  await page.locator("dialog input[type=file]").setInputFiles(files);
  await press("Use this data");
  await page.getByLabel("Keep these files").setChecked(keep);
  await press("Train");
  await status("Finished");
}

write(
  "storage.json",
  await page.evaluate(async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const databases = {};
    for (const name of ["dcca-lab-listings", "dcca-lab-runs"]) {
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
