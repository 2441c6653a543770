import { expect } from "@playwright/test";
import { SMALL, test } from "./fixtures";

test(
  "tiny overtakes linear CCA on real MNIST, with WebGPU and without, and downloads only what it uses",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#backend=webgpu");
    await lab.gpuStarted();
    await expect(page.getByRole("img", { name: /handwritten/ })).toHaveCount(6);
    await page.getByLabel("Preset").selectOption("tiny");
    await lab.press("Train");
    await expect(lab.status).toContainText(/Iteration \d+ of 40 · about .* left/);
    await expect(lab.card("Deep CCA")).toContainText("of 20, dev");
    await lab.finished();

    await expect(lab.card("Deep CCA")).toContainText("of 20, test");
    const [deep, linear] = [await lab.score("Deep CCA"), await lab.score("Linear CCA")];
    expect(deep).toBeGreaterThanOrEqual(16);
    expect(deep).toBeGreaterThanOrEqual(linear + 1);
    await expect(lab.card("Kernel CCA")).toContainText("512 landmarks");
    expect(await lab.score("Kernel CCA")).toBeGreaterThanOrEqual(linear + 1);
    await expect(lab.lines("Total correlation")).toHaveCount(4);
    await expect(lab.lines("Correlation by component")).toHaveCount(3);
    expect(lab.requests.filter((url) => url.includes("mnist/train-"))).toHaveLength(1);
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(900);

    await page.goto("about:blank");
    await lab.open("#preset=tiny", () => delete Object.getPrototypeOf(navigator).gpu);
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    await expect(page.getByRole("banner")).toContainText(`CPU (${cores} thread`);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    await lab.press("Train");
    await lab.finished();
    expect(Math.abs((await lab.score("Deep CCA")) - deep)).toBeLessThanOrEqual(0.2);
  },
);

test("Step, Resume, Continue, a second run and its overlay", { tag: "@slow" }, async ({ page, lab }) => {
  await lab.open(`${SMALL}&iterations=3`);
  for (const iteration of [1, 2]) {
    await lab.press("Step");
    await expect(lab.status).toHaveText(`Paused · Iteration ${iteration} of 3`);
  }
  await lab.press("Resume");
  await lab.finished();
  const before = await lab.score("Deep CCA");
  await lab.press(/Continue/);
  await expect(
    page.getByRole("row", { name: /Run 2.*continues run 1/ }).getByRole("cell", { name: "13", exact: true }),
  ).toBeVisible();
  await lab.finished();
  expect(await lab.score("Deep CCA")).toBeGreaterThan(before);

  await expect(page).toHaveURL(/iterations=13/);

  await page.getByText("Objective, regularisation and more").click();
  await page.getByLabel("Pretraining iterations").fill("2");
  await lab.press("Train");
  await expect(lab.lines("Pretraining loss")).toHaveCount(4);
  await lab.finished();
  await page.getByRole("checkbox", { name: "Run 1" }).check();
  await expect(lab.card("Total correlation")).toContainText("Run 1, dev");
  await expect(lab.lines("Total correlation")).toHaveCount(5);
});

for (const backend of ["webgpu", "cpu"]) {
  test(
    `Pause and Reset answer in the middle of an evaluation at the paper's widths, on ${backend}`,
    { tag: "@slow" },
    async ({ page, lab }) => {
      await lab.open(`#preset=tiny&hidden=2038,2038/1608,1608&backend=${backend}`);
      if (backend === "webgpu") await lab.gpuStarted();
      await lab.press("Train");
      await expect(lab.status).toContainText(/Evaluating|Iteration/);
      await lab.press("Pause");
      await expect(lab.status).toContainText("Paused");
      await lab.press("Resume");
      await lab.press("Reset");
      await expect(lab.status).toHaveText("Ready");
      await expect(page.getByRole("row", { name: /Run 1/ })).toContainText("stopped");

      await lab.open(`${SMALL}&iterations=1&backend=${backend}`);
      await lab.press("Train");
      await lab.finished();
    },
  );
}
