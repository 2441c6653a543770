/** Presenting, the first visit, and access for everyone. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a first visit shows a saved run, on two shards of digits and under 300 kB of script", async ({
  page,
  lab,
  site,
}) => {
  await lab.open("");
  await expect(lab.status).toContainText("A saved run");
  expect(await lab.score("Deep CCA")).toBeGreaterThan(await lab.score("Kernel CCA"));
  await expect(page.getByRole("listitem").getByRole("img")).toHaveCount(6);
  const fetched = (ending) =>
    [...new Set(lab.requests.filter((url) => url.endsWith(ending)))].map((url) => url.slice(site.length));
  expect(fetched(".bin").sort()).toEqual(["mnist/test-0.bin", "mnist/train-0.bin"]);
  expect(
    fetched(".js").reduce((bytes, path) => bytes + gzipSync(readFileSync(`dist/site/${path}`)).length, 0),
  ).toBeLessThan(300_000);
  await lab.card("Total correlation").getByRole("button", { name: "Table" }).click();
  await expect(page.getByRole("table", { name: "Figures" }).getByRole("row")).toHaveCount(102);
});

test("a clicker reveals and advances, and localhost gets an explanation in place of a QR code", async ({
  page,
  lab,
}) => {
  await lab.open("#page=lessons");
  await lab.press("Present");
  await expect(page.locator("body")).toHaveCSS("font-size", "19px");
  await expect(lab.card("Predict")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(lab.card("Predict")).toContainText("PCA sees one view at a time");
  await page.keyboard.press("PageDown");
  await expect(page).toHaveURL(/lesson=algebra&present=yes/);
  await lab.press("QR code…");
  await expect(page.getByRole("dialog")).toContainText("hosted copy");
  await expect(page.getByRole("img", { name: /QR code/ })).toHaveCount(0);
});

test("a hosted copy shows a QR code, and a teacher's link hides the controls", async ({ page, site }) => {
  await page.route("https://course.example/**", async (route) =>
    route.fulfill({
      response: await route.fetch({ url: site + new URL(route.request().url()).pathname.slice(1) }),
    }),
  );
  await page.goto("https://course.example/#present=yes&preset=tiny");
  await page.getByRole("button", { name: "QR code…" }).click();
  await page.getByLabel("Hide the controls").check();
  await expect(page.getByRole("img", { name: /QR code/ })).toBeVisible();
  const link = await page.getByRole("dialog").locator("code").textContent();
  expect(link).toBe("https://course.example/#controls=hidden&preset=tiny");
  await page.goto(link);
  await expect(page.getByLabel("Preset")).toBeHidden();
  await expect(page.getByRole("button", { name: "Train" })).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

for (const [colorScheme, width, height] of [
  ["light", 1280, 720],
  ["dark", 390, 844],
]) {
  test(
    `every screen fits ${width} pixels in ${colorScheme}, and axe finds nothing serious`,
    { tag: "@slow" },
    async ({ page, lab }) => {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize({ width, height });
      async function check(name, ready) {
        await expect(ready.first()).toBeVisible({ timeout: 60_000 });
        const { violations } = await new AxeBuilder({ page }).analyze();
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect
          .soft(
            serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`),
            name,
          )
          .toEqual([]);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
      }
      await lab.open("");
      await check("lab", page.getByRole("listitem").getByRole("img"));
      await expect(page.getByRole("button", { name: "Check this computer" })).toBeInViewport({ ratio: 0.9 });
      await lab.press("What it means");
      await check("meaning", lab.card("Extremes"));
      await lab.press("Inside the network");
      await check("inside", lab.card("First layer"));
      await lab.press("Export…");
      await check("export", page.getByRole("dialog"));
      await lab.press("Close");
      await lab.press("Open files…");
      await lab.press("Try a simulated example");
      await check("import", page.getByText("Guessed"));
      await lab.press("Use this data");
      await lab.press("Train");
      await lab.press("Is it real?");
      await check("evidence", lab.card("Verdict"));
      await lab.open("#page=playground&playground.k=2");
      await check("playground", page.locator(".stage[aria-busy=false]"));
      await lab.open("#page=paper");
      await check("paper", lab.card("Table 3"));
      await lab.open("#page=lessons");
      for (let lesson = 0; lesson < 9; lesson++) {
        await page.getByRole("navigation", { name: "Lessons" }).getByRole("link").nth(lesson).click();
        await check(`lesson ${lesson + 1}`, page.locator(".scene section"));
      }
    },
  );
}
