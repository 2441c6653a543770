import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Random } from "../app/math/random";
import { dropNew, SMALL, test } from "./fixtures";

const NASTY = "<img src=x onerror=alert(1)>";

function tables(rows, cols, cell) {
  const random = new Random(1);
  const causes = Array.from({ length: rows }, () => random.normal());
  const table = (view) =>
    [
      Array.from({ length: cols[view] }, (_, j) => (j + view === 0 ? NASTY : `${"gp"[view]}${j}`)),
      ...causes.map((cause) =>
        Array.from({ length: cols[view] }, (_, j) => cell(cause, view, j, random.normal()).toFixed(4)),
      ),
    ].join("\n");
  return { "genes.csv": table(0), "proteins.csv": table(1) };
}

async function saved(page, press) {
  const [download] = await Promise.all([page.waitForEvent("download"), press()]);
  return readFileSync(await download.path(), "utf8");
}

test(
  "wide tables get sparse CCA, stable features, and a report that agrees with the screen",
  { tag: "@slow" },
  async ({ page, lab, context }) => {
    await lab.open("");
    await dropNew(
      lab,
      tables(120, [150, 60], (cause, _, j, noise) => noise + (j < 5 ? 1.5 * cause : 0)),
    );
    await lab.press("Use this data");
    await lab.press("Train");
    await lab.finished();
    expect(await lab.score("Sparse CCA")).toBeGreaterThan(0.5);
    await page.getByLabel("Method", { exact: true }).selectOption("scca");
    await lab.press("Train");
    await expect(page.getByLabel("Result of")).toHaveValue("scca");
    await lab.finished();
    await lab.press("Which features?");
    const sentence = page.getByText("Component 1's list holds up. ");
    await expect(sentence).toBeVisible();
    await page.getByLabel("Find a feature").fill("<IMG");
    const cells = await lab.card("Features").locator("tbody tr td").allTextContents();
    const [weight, , ...rest] = cells;
    expect(Number(weight)).toBeGreaterThan(0);
    expect(rest).toEqual([expect.stringMatching(/^0\.\d\d to 0\.\d\d$/), "100%"]);

    const map = await saved(page, () =>
      lab.card("How the leading features correlate").getByRole("button", { name: "SVG" }).click(),
    );
    for (const text of [">How the leading", ">Correlation<", ">proteins<", "&lt;img"])
      expect(map).toContain(text);

    const html = await saved(page, () => lab.press("Save a report"));
    const report = await context.newPage();
    await report.setContent(html);
    await expect(report.locator("img, script, link")).toHaveCount(0);
    await expect(report.getByRole("row").filter({ hasText: NASTY }).first().locator("td")).toHaveText(cells);
    await expect(report.getByText(await sentence.textContent())).toBeVisible();
    await expect(
      report
        .getByRole("row", { name: /^Sparse CCA/ })
        .locator("td")
        .last(),
    ).toHaveText((await lab.score("Sparse CCA")).toFixed(2));
    for (const text of [
      "holds values of single samples",
      "penalised matrix decomposition",
      "--method scca --verdict",
    ])
      await expect(report.locator("main")).toContainText(text);

    await page.bringToFront();
    await lab.press("Export…");
    await page.getByLabel("Plot the samples").uncheck();
    const without = await saved(page, () =>
      page.getByRole("dialog").getByRole("button", { name: "Save a report" }).click(),
    );
    expect(without).toContain("plots no single sample");
    expect(without).not.toContain("The shared space");
  },
);

test(
  "a network's feature that acts through its square is named, with its curve",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    await dropNew(
      lab,
      tables(900, [4, 4], (cause, view, j, noise) =>
        j !== 1 ? noise : 0.1 * noise + (view ? 2 * Math.cos(1.5 * cause) : cause),
      ),
    );
    await lab.press("Use this data");
    await lab.press("Train");
    await expect(lab.status).toContainText("Trying input noise");
    await lab.finished();
    await expect(lab.card("Answer")).toContainText("The genes and proteins data are linked");
    await lab.press("Which features?");
    await page.getByLabel("Component", { exact: true }).selectOption("0");
    await expect(page.getByText("Loadings would miss g1 (genes)")).toBeVisible();
    await lab.press("g1");
    await expect(lab.lines("Component 1 against g1")).toHaveCount(1);
  },
);

test("the page offers the method that the dev rows favour", async ({ page, lab }) => {
  await lab.open(`${SMALL}&iterations=1&baselines=cca&linear-ridge=0.1`);
  await lab.press("Train");
  await lab.finished();
  const linear = await lab.score("Linear CCA");
  await lab.press("Switch to linear CCA");
  await expect(page.getByRole("row", { name: /Run 2/ })).toContainText(linear.toFixed(2));
  await expect(page.getByLabel("Method", { exact: true })).toHaveValue("cca");
});

test(
  "a report says that the pairs were shuffled, and that an earlier fold was resumed",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open(`${SMALL}&folds=2&iterations=5&baselines=none&shuffle-pairs=yes&backend=cpu`);
    for (const iteration of [1, 2]) {
      await lab.press("Step");
      await expect(lab.status).toContainText(`Paused · Iteration ${iteration}`);
    }
    await page.reload();
    await lab.press("Resume study");
    await expect(lab.card("Folds")).toContainText("All folds together");
    await lab.press("Export…");
    const html = await saved(page, () =>
      page.getByRole("dialog").getByRole("button", { name: "Save a report" }).click(),
    );
    for (const text of [
      ", with the pairs shuffled</h1>",
      "This run is a control.",
      "One of the folds was resumed",
    ])
      expect(html).toContain(text);
    expect(html).not.toContain("ended below linear CCA");
  },
);
