import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Random } from "../app/math/random";
import { test } from "./fixtures";

function filesOf({ x, y, details }, info) {
  const table = (stem, rows) => [rows[0].map((_, j) => `${stem}${j + 1}`), ...rows].join("\n");
  const texts = { "x.csv": table("a", x), "y.csv": table("b", y) };
  if (details)
    texts["samples.csv"] = ["run,note", ...details.batch.map((each) => `r${each},none`)].join("\n");
  return Object.entries(texts).map(
    ([name, text]) => (writeFileSync(info.outputPath(name), text), info.outputPath(name)),
  );
}
const normalRows = (rows, seed) => {
  const random = new Random(seed);
  return Array.from({ length: rows }, () => Array.from({ length: 4 }, () => random.normal()));
};
const walk = (steps, at = [0, 0, 0, 0]) => steps.map((step) => (at = at.map((value, j) => value + step[j])));

test("a question that the dialog leaves open leads the verdict, until one click answers it", async ({
  page,
  lab,
}, info) => {
  await lab.open("");
  await lab.drop(filesOf({ x: walk(normalRows(400, 1)), y: walk(normalRows(400, 2)) }, info));
  await expect(page.getByRole("group", { name: "Are the rows in time order?" })).toBeVisible();
  await lab.press("Use this data");
  await lab.press("Train");
  await lab.finished();
  await lab.press("Is it real?");
  await expect(lab.card("Verdict").getByRole("listitem").first()).toContainText("This verdict may be wrong");

  await lab.press("Yes, in time order");
  await lab.press("Run again with my answers");
  await expect(lab.card("Verdict")).toContainText("found nothing above chance");
  await expect(lab.card("Verdict")).toContainText("circular shifts");
  await expect(page.getByRole("table", { name: "Canonical correlations" })).toContainText("1 (at chance)");
  expect(page.url()).toContain("order=time");
});

test("a small sample shows every row, what its component follows, and the classical analysis", async ({
  page,
  lab,
}, info) => {
  const batch = Array.from({ length: 60 }, (_, row) => row % 3);
  const shifted = (seed) => normalRows(60, seed).map((row, i) => row.map((value) => value + 2 * batch[i]));
  await lab.open("");
  await lab.drop(filesOf({ x: shifted(1), y: shifted(2), details: { batch } }, info));
  await lab.press("Something that I am studying");
  await expect(page.getByRole("group", { name: "What is it?" })).toHaveCount(0);
  await lab.press("Use this data");
  await lab.press("Train");
  await expect(lab.card("Do the views agree?")).toContainText("60 out-of-fold rows");
  await lab.press("Is it real?");
  await expect(lab.card("What else the components follow")).toContainText(
    'Component 1 follows "run" closely',
  );

  await page.getByLabel(/Classical analysis/).check();
  await lab.press("Train");
  await expect(page.getByRole("table", { name: "Wilks' lambda" })).toBeVisible();
  await expect(lab.card("Verdict")).toContainText("fitted again to the ranks of all 60 rows");
});

test("lesson 7: walks and batches pass a naive test, and fail the right one", async ({ lab }) => {
  await lab.open("#lesson=fooling");
  for (const [scene, naive, sound] of [
    ["Random walks", "With the rows shuffled into splits", "With the rows kept in time order"],
    ["A batch effect", "With the batches ignored", "With the batch as a covariate"],
  ]) {
    await lab.press(scene);
    await expect(lab.card(naive)).toContainText("The test reports a link");
    await expect(lab.card(sound)).toContainText("The test reports no link");
  }
});
