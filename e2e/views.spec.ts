/** Three or more views, from a drop on the page to the report. */
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { csv } from "../tests/file-writers";
import { linkedRows } from "../tests/simulated-studies";
import { runJson } from "./command";
import { dropNew, test } from "./fixtures";

const ROWS = [...linkedRows(1, 120, [4, 3]), linkedRows(2, 120, [5, 1])[0].slice(0, 110)];
const table = (stem, rows) =>
  csv([["id", ...rows[0].map((_, j) => `${stem}${j + 1}`)], ...rows.map((row, i) => [`S${i + 1}`, ...row])]);
const FILES = {
  "gene.csv": table("g", ROWS[0]),
  "lipid.csv": table("l", ROWS[1]),
  "scan.csv": table("s", ROWS[2]),
};

test(
  "three dropped tables become views, and the page, the command and the report agree on them",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    const paths = await dropNew(lab, FILES);
    const outcome = lab.card("What will be used");
    await expect(outcome).toContainText("110 samples, 4, 3 and 5 features");
    await expect(lab.card("Views").getByRole("row").nth(1)).toContainText("12010");
    await expect(lab.card("Views").getByRole("row").nth(3)).toContainText("It lacks 10 samples");

    // A role that the user gave outlasts the coming and going of another view.
    await page.getByLabel("Role of s5").selectOption("ignore");
    await expect(outcome).toContainText("4, 3 and 4 features");
    await page.getByLabel("Use gene.csv as a view").uncheck();
    await expect(outcome).toContainText("110 pairs, 3 and 4 features");
    await page.getByLabel("Use gene.csv as a view").check();
    await expect(outcome).toContainText("110 samples, 4, 3 and 4 features");
    await lab.press("Use this data");
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await lab.press("Train");
    await lab.finished();

    await expect(lab.card("Answer")).toContainText(
      /The gene and lipid data are linked.*No link was found with scan/,
    );
    const { verdict } = runJson(
      `${paths.map((path) => `--view ${path}`).join(" ")} --id-column id --columns //2-5 --verdict --backend cpu`,
    );
    const cell = lab
      .card("Which views share what")
      .getByRole("row", { name: /lipid and scan/ })
      .getByRole("button")
      .first();
    await expect(cell).toHaveText(`${verdict.pairs[2].correlations[0].value.toFixed(2)}×`);
    await cell.click();
    await expect(lab.card("Do the views agree?").getByRole("img")).toHaveAccessibleName(
      /of lipid against that of scan/,
    );

    await lab.press("Export…");
    await expect(page.locator("code")).toContainText(
      "--view gene=gene.csv --view lipid=lipid.csv --view scan=scan.csv",
    );
    const download = page.waitForEvent("download");
    await lab.press("Save a report");
    const report = readFileSync(await (await download).path(), "utf8").replace(/<[^>]*>/g, "");
    expect(report).toMatch(
      /No link was found with scan.*The three views.*Kettenring.*Bonferroni.*lipid and scan.*scan, by its own/s,
    );
  },
);

test(
  "a third file joins two, and the lesson shows what a third view changes",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#lesson=third-view&third-view.joined=1");
    const first = (card, pair) => lab.card(card).getByRole("row", { name: pair }).getByRole("cell").first();
    await expect(first("Views 1 and 2 alone", /View 1 and View 2/)).toHaveText(/0\.(89|9)/);
    await expect(first("All three views", /View 2 and View 3/)).toHaveText(/0\.[56]/);

    await dropNew(lab, { "gene.csv": FILES["gene.csv"], "scan.csv": FILES["scan.csv"] });
    await expect(lab.card("What will be used")).toContainText("110 pairs");
    await page.getByText("Transform, filter").click();
    await page.getByRole("group", { name: "View 2 features" }).getByLabel("Most variable features").fill("2");
    await page.keyboard.press("Enter");
    await expect(lab.card("What will be used")).toContainText("4 and 2 features");
    await dropNew(lab, { "lipid.csv": FILES["lipid.csv"] });
    await expect(lab.card("What will be used")).toContainText("110 samples, 4, 3 and 2 features");
  },
);

test(
  "one quarter of a digit is drawn, and the lab draws the other three",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("#preset=quarters&train-rows=1000&epochs=5&hidden=32&k=8&baselines=none");
    await page.getByLabel("All alike").uncheck();
    await page.getByRole("group", { name: "The network on show" }).getByRole("button").nth(2).click();
    await lab.press("Widen view 3, layer 1");
    await expect(page).toHaveURL(/hidden=32\/32\/64\/32/);
    await lab.press("Train");
    await lab.finished();
    await expect(lab.card("Completion")).toContainText(
      /Draw the top-left quarter.*explain [1-9]\d*% of the others' variance/s,
    );
    const inked = (canvas) => canvas.getContext("2d").getImageData(0, 0, 14, 14).data.some(Boolean);
    for (const guess of await lab.card("Completion").locator(".guess canvas").all())
      await expect.poll(() => guess.evaluate(inked)).toBe(true);
    await expect(lab.card("Completion").locator(".guess")).toHaveCount(3);
  },
);
