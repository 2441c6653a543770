/** The answer that opens the page once a run on the user's data has ended. */
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { csv } from "../tests/file-writers";
import { linkedRows, named } from "../tests/simulated-studies";
import { dccaLab } from "./command";
import { dropNew, test } from "./fixtures";

const [X, Y] = linkedRows(1, 150, [4, 3]);
const [, UNRELATED] = linkedRows(2, 150, [4, 3]);

async function train(page, lab, second, before = async () => {}) {
  await lab.open("");
  const files = await dropNew(lab, { "soil.csv": csv(named("s", X)), "yield.csv": csv(named("y", second)) });
  await lab.press("Use this data");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await before();
  await lab.press("Train");
  await lab.finished();
  return files;
}

test(
  "the page, the command and the report open with the same answer",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const files = await train(page, lab, Y);
    await expect(lab.card("Answer")).toContainText("The soil and yield data are linked");
    await expect(lab.card("Answer")).toBeInViewport({ ratio: 1 });
    const words = await lab.card("Answer").locator("p").textContent();
    expect(dccaLab(`run --x ${files[0]} --y ${files[1]} --verdict --backend cpu`).stdout.split("\n")[0]).toBe(
      words,
    );

    await lab.press("See the evidence");
    await expect(lab.card("Verdict")).toBeVisible();
    await lab.press("Export…");
    const download = page.waitForEvent("download");
    await lab.press("Save a report");
    const report = readFileSync(await (await download).path(), "utf8").replace(/<[^>]*>/g, "");
    expect(report).toContain(words);
    expect(report).toMatch(
      /DCCA Lab \d\.\d.*soil\.csv and yield\.csv.*499 re-pairings.*Winkler.*499 resamples.*Shah and Samworth/s,
    );
  },
);

test(
  "a network that found nothing on few held-out rows offers folds",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await train(page, lab, UNRELATED, () => page.getByLabel("Method", { exact: true }).selectOption("kcca"));
    await expect(lab.card("Answer")).toContainText(
      /No link was found.*below about 0\.\d+.*only 30 held-out samples/,
    );
    await lab.press("Run 5 folds");
    await expect(lab.card("Answer")).toContainText("Curved links were tried too.");
    await expect(page.getByRole("button", { name: "Run 5 folds" })).toHaveCount(0);
  },
);

test(
  "a long verdict shows its progress, and can be cancelled and started again",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await train(page, lab, Y, async () => {
      await page.getByText("Baselines and the test").click();
      await page.getByLabel("Permutations", { exact: true }).fill("99999");
    });
    await expect(page.getByLabel("Progress of the verdict")).toBeVisible();
    await lab.press("Cancel");
    await expect(page.getByText("The test against chance was cancelled")).toBeVisible();
    await expect(lab.card("Do the views agree?")).toContainText("150 out-of-fold rows");
    await lab.press("Test against chance");
    await expect(lab.card("Answer")).toContainText("are linked", { timeout: 120_000 });
  },
);
