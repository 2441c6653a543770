import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { csv } from "../tests/file-writers";
import { linkedRows, named } from "../tests/simulated-studies";
import { parseStorage, released } from "../tests/released";
import { dccaLab } from "./command";
import { dropNew, test } from "./fixtures";

const LONG = "#dataset=synthetic&train-rows=40000&iterations=200&baselines=none";
const [X, Y] = linkedRows(1, 150, [4, 3]);
const PAIR = { "first.csv": csv(named("=a", X)), "second.csv": csv(named("b", Y)) };

async function downloaded(page, press) {
  const [download] = await Promise.all([page.waitForEvent("download"), press()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

async function trainOnPair(lab, before = async () => {}) {
  await lab.open("");
  const files = await dropNew(lab, PAIR);
  await lab.press("Use this data");
  await before();
  await lab.press("Train");
  await lab.finished();
  return files;
}

test(
  "a run is saved, exported, and opened again without its rows and then with them",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const files = await trainOnPair(lab);
    const score = await lab.score("Linear CCA");
    const chart = (format) =>
      downloaded(page, () => lab.card("Do the views agree?").getByRole("button", { name: format }).click());
    expect(readFileSync(await chart("SVG"), "utf8")).toMatch(/first, component 1.*<image/);
    expect(readFileSync(await chart("PNG")).length).toBeGreaterThan(10_000);

    await lab.press("Export…");
    await expect(page.getByRole("group", { name: "Command" })).toContainText(
      "dcca-lab run --x first.csv --y second.csv",
    );
    const exported = (name) => downloaded(page, () => lab.press(name));
    const saved = await exported("Save run");
    expect(readFileSync(await exported("Loadings CSV"), "utf8")).toContain(`1,"'=a1",`);
    expect(readFileSync(await exported("View 2 .npy"), "latin1")).toContain("(150, 3)");
    const applied = await downloaded(page, () =>
      page.getByRole("group", { name: "New rows" }).locator("input").first().setInputFiles(files[0]),
    );
    expect(readFileSync(applied, "utf8")).toBe(dccaLab(`apply ${saved} --x ${files[0]}`).stdout);
    expect(JSON.parse(readFileSync(saved, "utf8")).files).toBeUndefined();
    await lab.press("Close");
    await lab.press("Delete");

    await page.reload();
    await expect(page.getByRole("row", { name: /Run 1/ })).toHaveCount(0);
    await dropNew(lab, { "cut.json": readFileSync(saved).subarray(0, 900) });
    await expect(lab.alert).toContainText("damaged");
    await lab.drop([saved]);
    await expect(page.getByText("drop first.csv and second.csv on the page again")).toBeVisible();
    await expect.poll(() => lab.score("Linear CCA")).toBe(score);
    await lab.drop(files);
    await lab.press("Use this data");
    await expect(lab.card("Do the views agree?")).toContainText("150 out-of-fold rows");
  },
);

test(
  "files that the user agreed to keep come back with the run, until they change their mind",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await trainOnPair(lab, () => page.getByLabel("Keep these files").check());
    await page.reload();
    await expect(lab.status).toHaveText("Ready");
    await lab.press("Open");
    await expect(lab.card("Do the views agree?")).toContainText("150 out-of-fold rows");

    await lab.press("Train");
    await lab.finished();
    await page.getByLabel("Keep these files").uncheck();
    await expect(page.getByText("Keep these files")).toHaveAttribute("aria-busy", "false");
    await page.reload();
    await page.getByRole("row", { name: /Run 1/ }).getByRole("button", { name: "Open" }).click();
    await expect(page.getByText("kept without your rows")).toBeVisible();
  },
);

test("format 1 opens in the page", async ({ lab }) => {
  await lab.open("");
  await lab.drop([`${process.cwd()}/tests/saved/format-1-deep.json`]);
  await expect.poll(() => lab.score("Deep CCA")).toBe(1.15);
});

test("release 693a789's browser storage opens in the page, with its kept files", async ({
  page,
  lab,
  site,
}) => {
  await page.goto(`${site}icon.svg`);
  await page.evaluate(
    async ([text, parse]) => {
      for (const [name, entries] of Object.entries((0, eval)(`(${parse})`)(text))) {
        const request = indexedDB.open(name);
        request.onupgradeneeded = () => {
          const store = request.result.createObjectStore("values");
          for (const [key, value] of entries) store.put(value, key);
        };
        await new Promise((resolve) => (request.onsuccess = resolve));
      }
    },
    [released("storage.json"), String(parseStorage)],
  );
  await lab.open("#dataset=synthetic");
  await expect(page.getByRole("row", { name: /Run \d/ })).toHaveCount(4);
  await page.getByRole("row", { name: /Run 3/ }).getByRole("button", { name: "Open" }).click();
  await expect(lab.card("Do the views agree?")).toContainText("24 test rows");
  expect(await lab.score("Deep CCA")).toBe(1.33);
  await expect(page.getByLabel("Keep these files")).toBeChecked();
});

test(
  "after a reload in mid-training the run resumes, and a second tab does not overwrite it",
  { tag: "@slow" },
  async ({ page, context, lab, site }) => {
    await lab.open(LONG);
    await lab.press("Train");
    await page.waitForFunction(() => sessionStorage.getItem("dcca-lab under way")?.includes("run"));
    await page.getByRole("link", { name: "Paper" }).click();
    await page.getByRole("link", { name: "Lab", exact: true }).click();
    await page.reload();
    await expect(lab.status).toContainText(/Paused · Iteration [1-9]/);

    const other = await context.newPage();
    await other.goto(site);
    await other.getByRole("button", { name: "Open", exact: true }).click();
    await expect(other.getByRole("status")).toContainText("Paused");
    await lab.press("Resume");
    await lab.finished();
    expect(await lab.score("Deep CCA")).toBeGreaterThan(2.4);
    await other.getByRole("button", { name: "Step" }).click();
    await expect(other.getByRole("button", { name: "Resume" })).toBeVisible();

    await expect(async () => {
      await page.reload();
      await expect(page.getByRole("row", { name: /Run \d/ })).toHaveCount(2, { timeout: 1000 });
    }).toPass();
    await expect(page.getByRole("row", { name: /in use in another tab/ })).toHaveCount(1);
    await other.close();
    await expect(page.getByRole("row", { name: /stopped/ })).toHaveCount(1);
  },
);

for (const [name, word] of [
  ["QuotaExceededError", "full"],
  ["SecurityError", "blocked"],
]) {
  test(`storage that is ${word} gets a message, and training goes on`, async ({ page, lab }) => {
    await lab.open(
      "#dataset=synthetic&train-rows=300&baselines=none",
      `() => (IDBObjectStore.prototype.put = () => { throw new DOMException("", "${name}"); })`,
    );
    await lab.press("Train");
    await lab.finished();
    await expect(page.getByText(`storage is ${word}`)).toBeVisible();
  });
}
