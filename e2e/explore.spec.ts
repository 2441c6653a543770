import { expect } from "@playwright/test";
import { test } from "./fixtures";

async function drag(page, locator, points) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  for (const [index, [across, down]] of points.entries()) {
    await page.mouse.move(x + across * width, y + down * height, { steps: 4 });
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

test(
  "a drawn left half finds partners of its digit, and the components beat chance",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#preset=tiny&baselines=cca");
    await lab.press("Train");
    await lab.finished();
    const partners = lab.card("Nearest partners").getByRole("listitem").getByRole("img");
    await expect(partners.first()).toHaveAccessibleName(/^test row/);

    const pad = page.getByRole("application", { name: /Drawing pad/ });
    await drag(page, pad, [
      [0.96, 0.2],
      [0.65, 0.33],
      [0.43, 0.6],
      [0.47, 0.78],
      [0.75, 0.82],
      [0.96, 0.76],
    ]);
    await expect
      .poll(() =>
        lab
          .card("Nearest partners")
          .getByRole("img", { name: /\(0\)$/ })
          .count(),
      )
      .toBeGreaterThanOrEqual(4);

    await drag(page, lab.card("Shared space").locator("canvas"), [
      [0.55, 0.05],
      [0.95, 0.8],
    ]);
    await expect(lab.card("Do the views agree?")).toContainText(/\d{3} of 1,000 test rows are marked/);

    await lab.press("What it means");
    await expect(page.getByRole("img", { name: "The pixels' loadings on component 1" })).toBeVisible();
    await expect(lab.card("Extremes").getByRole("img")).toHaveCount(10);

    await lab.press("Is it real?");
    await expect(lab.card("Verdict")).toContainText("Deep CCA: 20 of 20 components stand above chance", {
      timeout: 60_000,
    });
    await expect(lab.card("Verdict")).toContainText("Deep CCA beats linear CCA here");
    const recall = async (name) =>
      parseFloat(await page.getByRole("row", { name }).getByRole("cell").last().textContent());
    expect(await recall(/^View 1 → view 2/)).toBeGreaterThan(80);
    expect(await recall(/^Raw cosine, view 1/)).toBeLessThan(5);
    expect(await recall(/^Chance/)).toBe(1);
    await expect(page.getByRole("table", { name: "Accuracy" })).toBeVisible();
  },
);

test(
  "the saved run completes a digit that is drawn with the keyboard, and an empty pad gets nothing",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    const guess = page.getByRole("img", { name: /guess at the right half/ }).locator("canvas");
    const ink = () =>
      guess.evaluate(
        (canvas) =>
          canvas
            .getContext("2d")
            .getImageData(0, 0, 14, 28)
            .data.filter((value, i) => i % 4 === 3 && value > 100).length,
      );
    const pad = page.getByRole("application", { name: /Drawing pad/ });
    await expect(pad).toBeInViewport({ ratio: 1 });
    await expect.poll(ink).toBeGreaterThan(15);
    await lab.press("Clear");
    await expect.poll(ink).toBe(0);
    await expect(lab.card("Nearest partners").getByRole("listitem")).toHaveCount(0);

    for (const key of "Right Right Right _ Left Left Down Down Left Down Down Down Down Down Right Right Right".split(
      " ",
    ))
      await pad.press(key === "_" ? "Space" : `Arrow${key}`);
    await expect.poll(ink).toBeGreaterThan(15);
    await expect(lab.card("Nearest partners").getByRole("listitem")).toHaveCount(6);

    await lab.press("Map");
    await expect(lab.card("View 1 in deep CCA's components")).toContainText(/\d\d% share its label/, {
      timeout: 60_000,
    });
    await lab.press("Inside the network");
    await lab.press("Next units");
    await lab.press("Unit 30");
    await expect(lab.card("What excites the unit").getByRole("img")).toHaveCount(16);
  },
);

test(
  "shuffled pairs find nothing, and folds are judged together",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#dataset=synthetic&train-rows=400&baselines=none&iterations=30");
    await lab.press("Shuffle pairs");
    await lab.press("Is it real?");
    await expect(lab.card("Verdict")).toContainText("found nothing above chance", { timeout: 60_000 });
    await page.getByText("Objective, regularisation and more").click();
    await page.getByLabel("Folds", { exact: true }).fill("2");
    await lab.press("Train");
    await expect(lab.card("Verdict")).toContainText("On 5,000 test rows", { timeout: 60_000 });
    await expect(lab.card("Folds")).toContainText("All folds together", { timeout: 60_000 });
    await expect(lab.card("Verdict")).toContainText("components stand above chance");
  },
);
