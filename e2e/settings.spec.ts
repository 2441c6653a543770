import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("the diagram edits each view, and the link brings it all back", async ({ page, lab }) => {
  await lab.open("");
  await expect(page.getByRole("group", { name: "Networks" })).toContainText("226,916 weights");
  await lab.press("Widen view 1, layer 1");
  await page.getByLabel("Both alike").uncheck();
  await lab.press("Add layer to view 2");
  await page.getByLabel("Width of view 2, layer 2").fill("30");
  await page.getByLabel("Activation", { exact: true }).selectOption("tanh");
  await expect(page).toHaveURL(/#preset=classroom&hidden=512\/512,30&activation=tanh$/);

  await page.reload();
  await expect(page.getByLabel("Width of view 2, layer 2")).toHaveValue("30");
  await expect(page.getByLabel("Activation", { exact: true })).toHaveValue("tanh");
  await lab.press("Remove view 1, layer 1");
  await expect(page).toHaveURL(/hidden=none\/512,30/);
});

test("a bad value is named, stays text, and holds back training", async ({ page, lab }) => {
  await lab.open("#preset=tiny&k=<b>9</b>&flavour=red&seed=3");
  await expect(lab.alert).toContainText('"<b>9</b>" is not a valid value for k');
  await expect(lab.alert).toContainText('no setting called "flavour"');
  await lab.press("Dismiss");
  await expect(page).toHaveURL(/#preset=tiny&seed=3$/);

  await page.getByLabel("Components (k)").fill("many");
  await expect(page.getByText("Enter a whole number from 1 to 512.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Train" })).toBeDisabled();
  await lab.press("Use the last valid value");
  await page.getByLabel("Components (k)").selectText();
  await page.keyboard.type("5000");
  await lab.press("Use the last valid value");
  await expect(page.getByLabel("Components (k)")).toHaveValue("20");
  await expect(page.getByRole("button", { name: "Train" })).toBeEnabled();
});
