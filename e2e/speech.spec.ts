import { dirname } from "node:path";
import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { corpus } from "../tests/recordings";
import { runJson } from "./command";
import { test } from "./fixtures";

test(
  "a dropped folder of recordings is previewed, and gives the command's result",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const files = corpus(6);
    const folder = dirname(test.info().outputPath("speaker", "any"));
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries({ ...files, "extra.wav": files["tp0.wav"] }))
      writeFileSync(`${folder}/${name}`, content);
    await lab.open("");
    await lab.drop([folder]);
    await expect(lab.card("What will be used")).toContainText("273 and 112 features");
    await expect(lab.card("What will be used")).toContainText('no partner: "speaker/extra.wav"');
    await expect(page.getByRole("img", { name: "Spectrogram" })).toBeVisible();
    await lab.press("Use this data");

    await page.getByLabel("Method", { exact: true }).selectOption("cca");
    await lab.press("Train");
    await lab.finished();
    expect(await lab.score("Linear CCA")).toBe(
      Number(runJson(`--x ${folder} --method cca --backend cpu`).total.test.toFixed(2)),
    );
    await expect(lab.card("Utterance").getByRole("img", { name: /^Component \d/ })).toHaveCount(3);
    await lab.press("Play");
    await expect(lab.card("Utterance").getByRole("button", { name: "Stop" })).toBeVisible();

    await page.getByRole("link", { name: "Paper" }).click();
    await expect(lab.card("Table 3")).toContainText("on your 6 recordings");
    await lab.press("Run Table 2 here");
    await expect(page.getByRole("table", { name: "Each fold" })).toContainText(
      /Linear CCAKernel CCAPolynomialDeep CCAFold 1/,
      { timeout: 120_000 },
    );
  },
);

test("simulated speech says that it is simulated", async ({ page, lab }) => {
  await lab.open("#preset=speech-50-2-small");
  await expect(page.getByText("not a reproduction of the paper's")).toBeVisible();
  await expect(page.getByLabel("Recording")).toHaveValue("simulated-001");
});
