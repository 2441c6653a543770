/** A stroke lands where the hand puts it, whatever else the page does meanwhile. */
import { expect } from "@playwright/test";
import { SMALL, test } from "./fixtures";

// At this width the notes wrap, so a change of words can move what is under them.
test.use({ viewport: { width: 1000, height: 900 } });

const OUTLINED = "The true one is outlined.";

const inkOn = (pad) => pad.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function pausedRun(page, lab) {
  const favourite = page.waitForEvent("requestfinished", (request) => /Favourite/.test(request.url()));
  await lab.open(`${SMALL}&iterations=2`);
  await lab.press("Step");
  await expect(lab.status).toContainText("Paused");
  await expect(lab.card("Completion")).toContainText("Such guesses");
  await favourite;
  return lab.card("Completion").getByRole("application");
}

test("the pad holds still once a run has finished, and under a first stroke", async ({ page, lab }) => {
  const pad = await pausedRun(page, lab);
  const partners = lab.card("Completion").getByRole("listitem");
  await lab.press("Resume");
  const atFinish = await page.waitForFunction(
    () =>
      document.querySelector("[role=status]").textContent.includes("Finished") &&
      document.querySelector(".pad").getBoundingClientRect().toJSON(),
  );
  const { x, y, width, height } = await atFinish.jsonValue();
  const box = { x, y, width, height };
  await expect(page.getByText("The dev rows favour")).toBeVisible();
  expect(await pad.boundingBox()).toEqual(box);

  const shown = await inkOn(pad);
  await pad.click();
  await expect.poll(() => inkOn(pad)).not.toBe(shown);
  expect(await pad.boundingBox()).toEqual(box);
  await lab.press("Clear");
  await expect(partners).toHaveCount(0);
  expect(await pad.boundingBox()).toEqual(box);
  await pad.click();
  await expect(partners).toHaveCount(6);
  expect(await pad.boundingBox()).toEqual(box);
});

test("a stroke keeps its course when the run's notices push the pad down", async ({ page, lab }) => {
  const pad = await pausedRun(page, lab);
  async function inkOfStroke(meanwhile) {
    await lab.press("Clear");
    const { x, y, width, height } = await pad.boundingBox();
    await page.mouse.move(x + 0.2 * width, y + 0.7 * height);
    await page.mouse.down();
    await meanwhile?.(y);
    await page.mouse.move(x + 0.8 * width, y + 0.7 * height);
    await page.mouse.up();
    return inkOn(pad);
  }
  const undisturbed = await inkOfStroke();
  const disturbed = await inkOfStroke(async (top) => {
    await page.getByRole("button", { name: "Resume" }).press("Enter");
    await lab.finished();
    expect((await pad.boundingBox()).y).toBeGreaterThan(top + 30);
  });
  expect(disturbed).toBe(undisturbed);
});

test("the true partner is not said to be outlined when it is not among the nearest", async ({
  page,
  lab,
}) => {
  const card = lab.card("Completion");
  await pausedRun(page, lab);
  await expect(card.getByRole("listitem")).toHaveCount(6);
  await expect(card.locator("li.own")).toHaveCount(0);
  await expect(card.getByText(OUTLINED)).toBeHidden();
});

test("the words about the outline go with a first stroke, and do not move the pad", async ({ lab }) => {
  const card = lab.card("Completion");
  await lab.open("#preset=tiny&method=cca&k=30");
  await lab.press("Train");
  await lab.finished();
  await expect(card).toContainText("Such guesses");
  await expect(card.locator("li.own")).toHaveCount(1);
  await expect(card.getByText(OUTLINED)).toBeVisible();
  const pad = card.getByRole("application");
  const box = await pad.boundingBox();
  await pad.click();
  await expect(card.getByText(OUTLINED)).toBeHidden();
  expect(await pad.boundingBox()).toEqual(box);
});
