import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { runJson } from "./command";
import { test } from "./fixtures";

const SETTINGS = { dataset: "synthetic", "train-rows": 500, iterations: 15, landmarks: 32 };
const LINK = `#${new URLSearchParams(SETTINGS)}`;
const FLAGS = Object.entries(SETTINGS)
  .map(([name, value]) => `--${name} ${value}`)
  .join(" ");
const ended = (page) => expect(page.getByRole("button", { name: "Start" })).toBeVisible({ timeout: 100_000 });

test("folds fill a table with the command's figures", async ({ page, lab }) => {
  await lab.open(`${LINK}&folds=3`);
  await expect(lab.card("Total correlation")).toContainText("True ceiling");
  await lab.press("Train");
  const { total, spread } = runJson(`${FLAGS} --folds 3 --backend cpu`);
  await expect(page.getByRole("row", { name: /^Mean/ })).toContainText(
    `${total.test.toFixed(2)} ± ${spread.test.toFixed(2)}`,
  );
});

test("tuning survives a failed trial, can be stopped, and its best is applied with one click", async ({
  page,
  lab,
}) => {
  await lab.open(`${LINK}&ridge=0&weight-decay=0.5`);
  await lab.press("Tune…");
  await page.getByLabel("Trials").fill("500");
  await lab.press("Start");
  await expect(
    page.getByRole("table", { name: "Trials" }).getByRole("rowheader", { name: "3", exact: true }),
  ).toBeVisible();
  await lab.press("Stop");
  await ended(page);
  await expect(lab.card("Tuning")).toContainText("Your settings failed");
  const best = Number(await lab.card("Tuning").locator("b").textContent());
  await lab.press("Apply the best");
  await lab.press("Train");
  await lab.finished();
  const dev = await page.getByRole("row", { name: /Run 1/ }).getByRole("cell").nth(3).textContent();
  expect(Math.abs(Number(dev) - best)).toBeLessThan(0.006);
});

test("a sweep overlays its runs, and the axis says what it plots", async ({ page, lab }) => {
  await lab.open(LINK);
  await lab.press("Sweep…");
  await page.getByLabel("What to vary").selectOption("optimizer");
  await lab.press("Start");
  await expect(page.getByRole("row", { name: /Run 2/ })).toContainText("30 epochs");
  await ended(page);
  await expect(lab.card("Total correlation")).toContainText("Adam epoch or L-BFGS iteration");
  await expect(lab.lines("Total correlation")).toHaveCount(3);
  await expect(page.getByRole("row", { name: "Recall at 1, dev" })).toContainText(/%.*%/);
  const colourOf = (run) =>
    page
      .getByRole("row", { name: run })
      .getByRole("checkbox")
      .evaluate(({ style }) => style.accentColor);
  await page.getByRole("row", { name: /Run 1/ }).getByRole("button", { name: "Open" }).click();
  await expect.poll(() => colourOf(/Run 2/)).toBe("var(--sweep-1)");
  await expect(page).toHaveURL(/optimizer=lbfgs/);
  expect(page.url().includes("baselines=none")).toBe(LINK.includes("baselines=none"));
});

test(
  "the Paper page shows the recorded results, and running one here gives its figure",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const { result } = JSON.parse(readFileSync("results/linear.json", "utf8"));
    await lab.open("");
    await page.getByRole("link", { name: "Paper" }).click();
    await expect(page.getByRole("row", { name: /Linear CCA/ })).toContainText(
      new RegExp(`${result.total.test.toFixed(1)}–Run here about \\d+ s`),
    );
    await expect(lab.lines("Running total by component")).toHaveCount(6);
    await lab.press("Run Linear CCA here");
    await lab.finished();
    expect(await lab.score("Linear CCA")).toBe(Number(result.total.test.toFixed(1)));
    await expect(
      page.getByText("the paper's Table 1 has a test total of 28.0. Your run has 28.5."),
    ).toBeVisible();
    await page.getByRole("link", { name: "See them side by side" }).click();
    await expect(page.getByRole("row", { name: /Linear CCA/ })).toContainText("28.528.5Run here");
  },
);
