import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { encode } from "fast-png";
import { csv } from "../tests/file-writers";
import { linkedRows, named } from "../tests/simulated-studies";
import { test } from "./fixtures";

const outcome = (lab) => lab.card("What will be used");
function written(name, content) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
const [X, Y] = linkedRows(1, 60, [4, 3]);
const table = (stem, rows) => csv(named(stem, rows));

test("the file is shown as it lies, and a click overrules a guess", async ({ page, lab }) => {
  await lab.open("");
  await lab.drop(["a.tsv", "b.csv"].map((name) => resolve("tests/cases/counter-rows-as-genes", name)));
  await expect(outcome(lab)).toContainText("40 pairs, 4 and 3 features");
  await expect(lab.card("View 1").getByLabel("Row 6 is")).toHaveValue("skipped");
  await lab.card("View 1").getByLabel("Row 6 is").selectOption("data");
  await expect(outcome(lab)).toContainText("40 pairs, 5 and 3 features");
  await lab.card("View 1").getByLabel("Column 2 is").selectOption("skipped");
  await expect(outcome(lab)).toContainText("39 pairs");
  await lab.press("Use this data");
  await expect(page).toHaveURL(/skip-rows=7-10\/auto&skip-columns=2\/auto/);
});

test(
  "choices outlast a new file, a corrected file replaces its copy, and unused files are named",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    const holed = X.with(3, X[3].with(1, "<LOD"));
    await lab.drop([
      written("a.csv", table("a", holed)),
      written("b.csv", table("b", Y)),
      written("0 notes.pdf", "%PDF-1.7"),
    ]);
    await expect(page.getByRole("heading", { name: "Your data" })).toBeFocused();
    await expect(lab.alert).toContainText("add it to “Codes for missing”");
    await lab.press('Take "<LOD" as missing');
    await expect(outcome(lab)).toContainText("59 pairs, 4 and 3 features");
    await expect(outcome(lab)).toContainText("0 notes.pdf is a PDF document");
    await page.getByLabel("Role of a4").selectOption("ignore");
    await expect(outcome(lab)).toContainText("3 and 3 features");

    await lab.drop([
      written("again/a.csv", table("a", X)),
      written(
        "c.csv",
        table(
          "c",
          Y.map(([first, second]) => [first, second]),
        ),
      ),
    ]);
    await expect(outcome(lab)).toContainText("60 samples, 3, 3 and 2 features");
    await page.getByLabel("Use b.csv as a view").uncheck();
    await expect(outcome(lab)).toContainText("60 pairs, 3 and 2 features");
    await page.getByText("Split and test files").click();
    await page.getByLabel("Train/dev/test split").fill("50/25/25");
    await lab.press("Use this data");
    await expect(page.getByText("30 train · 15 dev · 15 test")).toBeVisible();
    await expect(page.getByRole("dialog")).toHaveCount(0);
  },
);

test("a saved run that is dropped with its files opens with them", async ({ lab }) => {
  await lab.open("");
  await lab.drop(
    ["x.csv", "693a789/run.json", "y.csv", "samples.csv"].map((name) => resolve("tests/released", name)),
  );
  await expect(outcome(lab)).toContainText("These files give the rows of run");
  await lab.press("Use this data");
  await expect(lab.card("Do the views agree?")).toContainText(/\d+ [a-z-]+ rows/);
});

test(
  "a folder of pictures gives the command's result, and the pad completes them",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const digits = gunzipSync(readFileSync("dist/site/mnist/train-0.bin"));
    for (let i = 0; i < 300; i++) {
      const data = digits.subarray(2000 + 784 * i, 2000 + 784 * (i + 1)).map((ink) => 255 - ink);
      written(`scans/${digits[i]}/${i}.png`, encode({ width: 28, height: 28, channels: 1, data }));
    }
    const folder = dirname(written("scans/read-me.txt", "Scans"));
    await lab.open("");
    await lab.drop([folder]);
    await expect(outcome(lab)).toContainText("300 pairs");
    await page.getByLabel("Picture size").fill("14");
    await lab.press("Use this data");
    await lab.press("Train");
    await lab.finished();
    const { total } = JSON.parse(
      execFileSync(
        "node",
        ["dist/cli/main.js", "run", "--x", folder, "--picture-size", "14", "--backend", "cpu", "--json"],
        { stdio: "pipe" },
      ),
    );
    expect(await lab.score("Linear CCA")).toBeCloseTo(total.test, 1);
    await expect(page.getByRole("application", { name: /Drawing pad/ })).toBeVisible();
    await expect(lab.card("Nearest partners").getByRole("img")).toHaveCount(6);

    await lab.press("Export…");
    const download = page.waitForEvent("download");
    await page.getByRole("group", { name: "New rows" }).locator("input").first().setInputFiles(folder);
    expect(
      readFileSync(await (await download).path(), "utf8")
        .trim()
        .split("\n"),
    ).toHaveLength(301);
  },
);

test(
  "roles outlast a skipped column, skipped rows, and a wrong file that comes and goes",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    await lab.drop([written("a.pdf", "%PDF-1.7")]);
    await expect(lab.alert).toContainText("If a.pdf is the wrong file, remove it.");
    await lab.drop([written("b.csv", table("a", X)), written("c.csv", table("b", Y))]);
    await expect(outcome(lab)).toContainText("60 pairs, 4 and 3 features");
    await page.getByLabel("Role of a4").selectOption("covariate");
    await expect(outcome(lab)).toContainText("3 and 3 features");

    const view = lab.card("View 1");
    await view.getByText("Which cells are data").click();
    await view.getByLabel("Column 1 is").selectOption("skipped");
    await expect(outcome(lab)).toContainText("60 pairs, 2 and 3 features");
    await view.getByLabel("Rows to skip").fill("61");
    await page.keyboard.press("Enter");
    await expect(lab.alert).toContainText("59 rows");
    await view.getByLabel("Rows to skip").fill("none");
    await page.keyboard.press("Enter");
    await expect(outcome(lab)).toContainText("60 pairs, 2 and 3 features");

    await lab.drop([written("0.csv", table("z", Y))]);
    await expect(page.getByLabel("Role of z1")).toBeVisible();
    await lab.press("Remove 0.csv");
    await expect(outcome(lab)).toContainText("60 pairs, 2 and 3 features");
    await expect(page.getByLabel("Role of a4")).toHaveValue("covariate");
  },
);

test("counts are offered clr, and a link through their totals is named until they get it", async ({
  page,
  lab,
}) => {
  await lab.open("");
  await lab.drop(["a.csv", "b.csv"].map((name) => resolve("tests/cases/library-size", name)));
  await expect(page.getByRole("button", { name: "Use clr" })).toHaveCount(2);
  await lab.press("Use this data");
  await lab.press("Train");
  await lab.finished();
  await expect(page.getByText("The first component rests on the rows' totals")).toBeVisible();
  await lab.press("Edit…");
  for (const left of [1, 0]) {
    await page.getByRole("button", { name: "Use clr" }).first().click();
    await expect(page.getByRole("button", { name: "Use clr" })).toHaveCount(left);
  }
  await lab.press("Use this data");
  await expect(page).toHaveURL(/transform=clr/);
  await lab.press("Train");
  await lab.finished();
  await expect(page.getByText("The first component rests on")).toHaveCount(0);
});
