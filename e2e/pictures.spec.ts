import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "@playwright/test";
import { encode } from "fast-png";
import { Random } from "../app/math/random";
import { test } from "./fixtures";

const COUNT = 40;

/** A bar whose height and colour follow the picture's number. */
function write(path, number, seed) {
  const random = new Random(seed, number);
  const data = Uint8Array.from({ length: 3 * 16 * 16 }, (_, i) =>
    Math.abs(Math.floor(i / 48) - (number % 14)) < 3
      ? [6 * number, 240 - 6 * number, 90][i % 3]
      : random.below(seed * 20),
  );
  const whole = test.info().outputPath(path);
  mkdirSync(dirname(whole), { recursive: true });
  writeFileSync(whole, encode({ width: 16, height: 16, channels: 3, data }));
  return whole;
}
const set = (folder, seed) => Array.from({ length: COUNT }, (_, i) => write(`${folder}/p${i}.png`, i, seed));

test(
  "two sets of colour pictures become views or classes, and convolutions learn from them",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    await lab.drop(set("first", 1));
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("40 pairs, 1,176 and 1,176 features");
    await lab.drop(set("second", 2));
    await expect(dialog).toContainText("40 pairs, 2,352 and 2,352 features");
    await page.getByLabel("The two folders are").selectOption("classes");
    await expect(dialog).toContainText("80 pairs, 1,176 and 1,176 features");
    await page.getByLabel("Colour").selectOption("no");
    await expect(dialog).toContainText("80 pairs, 392 and 392 features");
    await page.getByLabel("Colour").selectOption("auto");
    await page.getByLabel("The two folders are").selectOption("views");
    await expect(dialog).toContainText("40 pairs, 2,352 and 2,352 features");
    await lab.press("Use this data");

    await page.getByLabel("Method", { exact: true }).selectOption("dcca");
    await lab.press("Add convolution to both views");
    await expect(page.getByRole("group", { name: "Networks" })).toContainText(
      /28 × 28 × 3.*14 × 14.*7 × 7.*4 × 4/,
    );
    await page.goto(
      `${page.url().replace(/&hidden=[^&]*/, "")}&hidden=c4,8&epochs=3&input-noise=0&dropout=0`,
    );
    await lab.press("Train");
    await lab.finished();
    await lab.press("Inside the network");
    const maps = page.getByRole("img", { name: "The maps of layer 1" }).locator("canvas");
    await expect(maps).toHaveCount(4);
    const drawn = () => maps.evaluateAll((all) => all.map((each) => each.toDataURL()).join());
    const before = await drawn();
    await lab.card("Convolutions").getByRole("application").click();
    await expect.poll(drawn).not.toBe(before);
  },
);

test("a chosen folder is paired with a table by file name", async ({ page, lab }) => {
  const folder = dirname(set("scans", 1)[0]);
  const rows = Array.from({ length: COUNT }, (_, i) => `p${i}.png,${i},${i % 14},${(i * 7) % 11}`).reverse();
  writeFileSync(`${folder}/measures.csv`, ["file,a,b,c", ...rows].join("\n"));
  writeFileSync(`${folder}/extra.webp`, "RIFF");
  await lab.open("");
  await lab.press("Open files…");
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(page.getByRole("dialog")).toContainText(
    /40 pairs, 2,352 and 3 features.*neither PNG nor JPEG: "scans\/extra.webp"\./s,
  );
});

test("clusters are scored for every method", { tag: "@slow" }, async ({ lab }) => {
  await lab.open("#preset=noisy&train-rows=500&hidden=c4,16&epochs=1&landmarks=32");
  await lab.press("Step");
  await expect(lab.card("Do ten clusters form, with no labels?")).toContainText(
    /Linear CCA [\d.]+%.*Deep CCA [\d.]+%/,
  );
});
