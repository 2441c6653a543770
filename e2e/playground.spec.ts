import { expect } from "@playwright/test";
import { test } from "./fixtures";

const score = async (lab) => Number(await lab.card("Do they agree?").locator("strong").textContent());
const replayable = (page) =>
  expect(page.getByRole("button", { name: "Replay" })).toBeVisible({ timeout: 90_000 });

test(
  "the networks learn, rewind and step, and the link brings back a drawing and its place",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#page=playground");
    await expect.poll(() => score(lab)).toBeLessThan(0.5);
    await lab.press("Train");
    await replayable(page);
    expect(await score(lab)).toBeGreaterThan(0.9);
    await lab.press("Linear");
    expect(Math.abs(await score(lab))).toBeLessThan(0.2);
    await lab.press("Deep");
    await lab.press("Reset");
    await expect(page.getByRole("button", { name: "Reset" })).toBeFocused();
    await lab.press("Step");
    await expect(page.getByText("Iteration 1", { exact: true })).toBeVisible();

    const view = lab.card("View 2");
    await view.getByRole("button", { name: "Show unit 3 of layer 2" }).hover();
    await expect(view).toContainText("unit 3 in hidden layer 2");
    await view.getByRole("button", { name: "Remove a unit from view 2's layer 1" }).click();
    await view.getByRole("button", { name: "Draw…" }).click();
    const { x, y, width } = await view.locator(".stroke-pad").boundingBox();
    for (const [index, [across, down]] of [
      [0.2, 0.2],
      [0.8, 0.2],
      [0.2, 0.8],
      [0.8, 0.8],
    ].entries()) {
      await page.mouse.move(x + across * width, y + down * width, { steps: 5 });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
    await lab.press("Train");
    await replayable(page);
    const learned = await score(lab);
    expect(learned).toBeGreaterThan(0.9);
    await expect(page).toHaveURL(/playground.hidden=8,8\/7,8.*playground.iteration/);

    await page.getByRole("link", { name: "Lab" }).click();
    await page.getByRole("link", { name: "Playground" }).first().click();
    await page.reload();
    await expect.poll(() => score(lab)).toBe(learned);
  },
);

test(
  "at 1280 by 720, a clicker leads through the whole demo, even after a slider was touched",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await page.setViewportSize({ width: 1280, height: 720 });
    await lab.open("#page=playground&present=yes&controls=hidden&playground.method=cca&preset=tiny");
    const next = (label) => page.getByRole("button", { name: `Next: ${label}` });
    await next("Go deep").click();
    await page.getByLabel("Iteration", { exact: true }).click({ position: { x: 2, y: 5 } });
    await page.keyboard.press("ArrowRight");
    await next("Shuffle the pairs").click({ timeout: 90_000 });
    await next("Train").click();
    await expect(next("On to the digits")).toBeVisible({ timeout: 90_000 });
    expect(Math.abs(await score(lab))).toBeLessThan(0.1);
    await page.keyboard.press("PageDown");
    await expect(lab.status).toHaveText("Ready");
    await page.keyboard.press("PageDown");
    await lab.finished();
    await expect(page.getByRole("application", { name: /Drawing pad/ })).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole("button", { name: "Shuffle pairs", exact: true })).toBeInViewport();
    await page.keyboard.press("PageDown");
    await expect(next("The paper")).toBeVisible({ timeout: 90_000 });
    await expect(page.getByRole("application", { name: /Drawing pad/ })).toBeInViewport({ ratio: 1 });
    await next("The paper").click();
    await expect(page.getByRole("table", { name: "Table 1" })).toBeVisible();
    await page.keyboard.press("PageUp");
    await expect(next("The paper")).toBeVisible();
    // The run on show is no part of a demo with other settings.
    await page.evaluate(() => (location.hash = "#present=yes&preset=classroom"));
    await expect(next("Train")).toBeVisible();
  },
);

test(
  "the timeline can go back to where it stood before the shapes changed",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#page=playground&playground.objective=eckart-young");
    const timeline = page.getByLabel("Iteration", { exact: true });
    for (const shape of [/spiral/i, /saddle/i]) {
      await lab.card("View 1").getByRole("button", { name: shape }).click();
      await expect(timeline).toHaveAttribute("max", "200", { timeout: 90_000 });
      await timeline.press("End");
      await expect(page.getByText("Iteration 200", { exact: true })).toBeVisible();
    }
  },
);

test("a lesson keeps its answer and the student's work through a visit elsewhere and a reload", async ({
  page,
  lab,
}) => {
  await lab.open("#lesson=one-step");
  await lab.press("No");
  await page.getByLabel("Iteration").press("Home");
  await page.getByLabel("Iteration").press("ArrowRight");
  await expect(lab.card("Predict")).toContainText("That is right. The answer is “No”.");
  await page.getByRole("link", { name: "Paper" }).click();
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.reload();
  await expect(page.getByLabel("Iteration")).toHaveAttribute("aria-valuetext", "2");
  await expect(lab.card("Predict")).toContainText("That is right.");

  await lab.open("#lesson=nonsense");
  await expect(lab.alert).toContainText('"nonsense" is not a valid value for lesson');
});

test("small things: Back undoes a preset, an emptied width returns, and a sweep comes into view at the network's depth", async ({
  page,
  lab,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await lab.open("#preset=tiny&hidden=32,32");
  await page.getByLabel("Preset").selectOption("best");
  await page.goBack();
  const width = page.getByLabel("Width of view 1, layer 1");
  for (const key of ["End", "Backspace", "Backspace", "Tab"]) await width.press(key);
  await expect(width).toHaveValue("32");
  await lab.press("Sweep…");
  await expect(page.getByLabel("What to vary")).toBeInViewport();
  await page.getByLabel("What to vary").selectOption("hidden");
  await expect(page.getByLabel("Values")).toHaveValue("16,16 64,64 256,256");

  await lab.open("#controls=hidden&dataset=own");
  await lab.press("Choose files…");
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a drawing can be made with keys and outlasts another shape, and the link follows what is on show", async ({
  page,
  lab,
}) => {
  await lab.open("#page=playground");
  const view = lab.card("View 1");
  await view.getByRole("button", { name: "Draw…" }).click();
  for (const key of [" ", ...Array(4).fill("ArrowRight"), "ArrowUp", " "]) await page.keyboard.press(key);
  await expect(page).toHaveURL(/shapes=\w{128}/);
  await expect(view.getByRole("button", { name: "Draw…" })).toBeFocused();
  const drawn = page.url();
  await view.getByRole("button", { name: "Spiral" }).click();
  await expect(page).toHaveURL(/shapes=spiral/);
  await view.getByRole("button", { name: "Your drawing" }).click();
  await expect(page).toHaveURL(drawn);

  for (const close of [
    () => page.keyboard.press("Escape"),
    () => page.getByText("Each sample is one point").click(),
  ]) {
    await page.getByText("Noise, points and more").click();
    await expect(page.getByLabel("Activation")).toBeVisible();
    await close();
    await expect(page.getByLabel("Activation")).toBeHidden();
  }

  await page.getByLabel("What is plotted across").selectOption("The hidden cause");
  await lab.press("Train");
  await expect(page).toHaveURL(/across=cause.*iteration=\d/);
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
});
