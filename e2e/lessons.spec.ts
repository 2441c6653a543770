import { expect } from "@playwright/test";
import { test } from "./fixtures";

const SLOW = { timeout: 90_000 };

test.beforeEach(({ page }) => {
  page.on("console", (message) => expect(message.type(), message.text()).not.toBe("error"));
});

/** A bar's figure, once no run is under way. */
async function figure(page, name) {
  await expect(page.getByRole("row", { name })).toBeVisible(SLOW);
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0, SLOW);
  return Number(await page.getByRole("row", { name }).getByRole("cell").first().textContent(SLOW));
}
const reveal = (lab) => lab.card("Predict").getByRole("button").first().click();

test("by hand: PCA finds little, and no direction beats the snapped one", async ({ page, lab }) => {
  await lab.open("#lesson=by-hand");
  await lab.press("Use PCA's directions");
  expect(Math.abs(await figure(page, /^Correlation/))).toBeLessThan(0.25);
  await reveal(lab);
  const best = await figure(page, /^Best possible/);
  for (const position of [
    { x: 20, y: 30 },
    { x: 200, y: 20 },
    { x: 210, y: 150 },
  ]) {
    await page.getByRole("img", { name: /View 1's cloud/ }).click({ position });
    expect(await figure(page, /^Correlation/)).toBeLessThan(best);
  }
  await lab.press("Snap to the optimum");
  expect(await figure(page, /^Correlation/)).toBe(best);
  expect(best).toBeGreaterThan(0.9);
});

test("the algebra: after the SVD, the clouds' covariance is diagonal", async ({ page, lab }) => {
  await lab.open("#lesson=algebra");
  const entries = async () =>
    (await page.locator("[data-between] annotation").textContent()).match(/-?\d\.\d\d/g).map(Number);
  await lab.press("Whiten");
  expect(Math.abs((await entries())[1])).toBeGreaterThan(0.05);
  await lab.press("Rotate, by the SVD");
  expect(await entries()).toEqual([expect.closeTo(0.94, 1), 0, 0, expect.closeTo(0.1, 0)]);
});

test("where linear fails: it reaches the ceiling on a line, and only the network does on a ring", async ({
  page,
  lab,
}) => {
  await lab.open("#lesson=nonlinear");
  const ceiling = await figure(page, /^True ceiling/);
  expect(await figure(page, /^Linear CCA/)).toBeCloseTo(ceiling, 1);
  await page.getByLabel("Nonlinearity").press("End");
  expect(Math.abs(await figure(page, /^Linear CCA/))).toBeLessThan(0.1);
  expect(await figure(page, /^Deep CCA/)).toBeGreaterThan(0.95 * ceiling);
});

test("kernels: a narrow bandwidth memorises", async ({ page, lab }) => {
  await lab.open("#lesson=kernel");
  expect(await figure(page, /^New rows/)).toBeGreaterThan(0.8);
  await reveal(lab);
  expect(await figure(page, /^Training rows/)).toBeGreaterThan(0.98);
  expect(await figure(page, /^New rows/)).toBeLessThan(0.2);
});

test("one deep step: scrubbing through the training lifts the singular values", async ({ page, lab }) => {
  await lab.open("#lesson=one-step");
  expect(await figure(page, /^Their sum/)).toBeLessThan(1);
  await page.getByLabel("Iteration").press("End");
  expect(await figure(page, /^Their sum/)).toBeGreaterThan(1.65);
});

test(
  "the cube root: a thousand times tanh's slope at 5, and both finish the race",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#lesson=cube-root");
    await reveal(lab);
    const [, root, tanh] = (await lab.card("Slope").textContent())
      .match(/Cube root: ([\d.]+) · tanh: (0\.0*\d{3})/)
      .map(Number);
    expect(root / tanh).toBeGreaterThan(1000);
    await expect(page.getByRole("row", { name: /^6 / })).toContainText(/e-(0[6-9]|[6-9]|1\d)|0e\+0/);
    await expect(lab.card("The race")).toContainText(
      /Cube root ends at 1[5-7]\.\d, and tanh ends at 1\d/,
      SLOW,
    );
  },
);

test("fooling yourself: shuffled pairs score near 1 in training and near 0 held out", async ({
  page,
  lab,
}) => {
  await lab.open("#lesson=fooling");
  expect(await figure(page, /^New rows/)).toBeGreaterThan(0.8);
  expect(await figure(page, /^In the batch/)).toBeLessThan(1);
  await reveal(lab);
  expect(await figure(page, /^Training rows/)).toBeGreaterThan(0.95);
  expect(Math.abs(await figure(page, /^New rows/))).toBeLessThan(0.1);
  expect(await figure(page, /^In the batch/)).toBeGreaterThan(5);
});

test(
  "MNIST: digits are rebuilt, the kernel runs close to the network, and the Lab follows",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#lesson=mnist");
    await expect(page.getByRole("img", { name: /Rebuilt/ })).toBeVisible(SLOW);
    await reveal(lab);
    const [linear, kernel, deep] = [
      await figure(page, /linear/),
      await figure(page, /kernel/),
      await figure(page, /deep/),
    ];
    expect(Math.abs(kernel - deep)).toBeLessThan(1);
    expect(kernel - linear).toBeGreaterThan(2);
    await page.getByRole("link", { name: /Go on in the Lab/ }).click();
    await expect(page.getByLabel("Preset")).toHaveValue("classroom");
  },
);

test(
  "agreement alone collapses, and each objective wins on its own measure",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#lesson=clip");
    const rows = lab.card("Measures").locator("tbody tr");
    await expect(rows.first()).toContainText(/[1-9]\d*\.\d/);
    await lab.press("To give every row the same output");
    for (const place of [0, 1, 2, 3])
      await expect(rows.nth(place).locator("td").nth(place)).toContainText("★", { timeout: 60_000 });
    await expect(page.getByText("Working…")).toHaveCount(0, { timeout: 60_000 });
    await expect(rows.first().locator("td").first()).toHaveText(/★ 0\.0/);
  },
);

test("an answer shows the case that was asked about, whatever was touched before", async ({ page, lab }) => {
  await lab.open("#lesson=fooling&fooling.ridge=100&fooling.rows=1000");
  await reveal(lab);
  await expect(page.getByLabel("Ridge (r)")).toHaveAttribute("aria-valuetext", "0");
  expect(await figure(page, /^Training rows/)).toBeGreaterThan(0.95);
});

test("while presenting, Page Down goes on after Pause in lesson 9, and turns the Paper page", async ({
  page,
  lab,
}) => {
  await lab.open("#lesson=clip&present=yes&clip.epoch=3");
  await expect(page.getByLabel("Epoch")).toHaveAttribute("aria-valuetext", "3", SLOW);
  await page.keyboard.press("PageDown");
  await expect(page.getByLabel("Epoch")).toHaveAttribute("aria-valuetext", "30", SLOW);
  await page.keyboard.press("PageDown");
  await expect(page.getByText("Working…")).toBeVisible();
  await lab.open("#page=paper&present=yes");
  await expect(page.getByRole("table", { name: "Table 1" })).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("PageDown");
  await expect(lab.card("Running total by component")).toBeInViewport({ ratio: 1 });
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(300);
});
