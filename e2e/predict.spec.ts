/** An outcome, from a drop on the page to predictions and the report. */
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { csv } from "../tests/file-writers";
import { linkedRows } from "../tests/simulated-studies";
import { runJson } from "./command";
import { dropNew, test } from "./fixtures";

const [GENE, LIPID] = linkedRows(1, 90, [6, 5]);
const table = (names, rows) => csv([["id", ...names], ...rows.map((row, i) => [`S${i + 1}`, ...row])]);
const FILES = {
  "gene.csv": table(
    GENE[0].map((_, j) => `g${j + 1}`),
    GENE,
  ),
  "lipid.csv": table(
    LIPID[0].map((_, j) => `l${j + 1}`),
    LIPID,
  ),
  "samples.csv": table(
    ["diagnosis"],
    GENE.map(([first], i) => [first + LIPID[i][1] > 0 ? "ill" : "well"]),
  ),
};

async function saved(page, lab, button) {
  const download = page.waitForEvent("download");
  await lab.press(button);
  return readFileSync(await (await download).path(), "utf8");
}

test(
  "folds of a guided fit give the command's report, predict new samples, and outlast a reload",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    const [gene, lipid, samples] = await dropNew(lab, FILES);
    await page.getByLabel("Role of diagnosis").selectOption("outcome");
    await expect(lab.card("What will be used")).toContainText(
      /A label only colours the plots.*taken as 2 classes/,
    );
    await lab.press("Use this data");
    await page.getByLabel("Keep these files").check();
    await page.getByLabel("Folds").fill("3");
    await lab.press("Train");
    await expect(lab.card("Answer")).toContainText("The gene and lipid data predict diagnosis.");
    await expect(lab.card("Linear CCA")).toContainText("Mean of 3 folds");

    const out = test.info().outputPath("out");
    const { prediction } = runJson(
      `--x ${gene} --y ${lipid} --metadata ${samples} --id-column id --outcome diagnosis --folds 3 --backend cpu --out ${out}`,
    );
    await lab.press("See the evidence");
    await expect(
      page
        .getByRole("table", { name: "Confusion matrix" })
        .getByRole("row", { name: /^ill/ })
        .getByRole("cell")
        .first(),
    ).toHaveText(String(prediction.confusion[0][0]));
    await lab.card("New samples").locator("input").last().setInputFiles(gene);
    await expect(lab.card("New samples")).toContainText("gene.csv lacks columns");
    await lab.press(/^lipid: gene.csv/);
    await lab.card("New samples").locator("input").first().setInputFiles(gene);
    expect((await saved(page, lab, "Save predictions")).trim().split("\n")).toHaveLength(91);
    await page.getByLabel("Predict", { exact: true }).selectOption({ label: "lipid" });
    await expect(page.getByRole("table", { name: "R² of each feature" }).getByRole("row")).toHaveCount(6);

    await page.reload();
    await page
      .getByRole("row", { name: /every row, scored by 3 folds/ })
      .getByRole("button", { name: "Open" })
      .click();
    await expect(lab.card("Do the views agree?")).toContainText("90 out-of-fold rows");
    await expect(page.getByRole("textbox", { name: "Folds" })).toHaveValue("3");
    await lab.press("Export…");
    expect(await saved(page, lab, "CSV")).toBe(readFileSync(`${out}/components.csv`, "utf8"));
    const results = (html) => /<h2>Prediction.*<h2>Repeating/s.exec(html)[0];
    expect(results(await saved(page, lab, "Save a report"))).toBe(
      results(readFileSync(`${out}/report.html`, "utf8")),
    );
  },
);
