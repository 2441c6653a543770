/** Faults that lie between features: each run, study and set of files keeps to itself. */
import { expect } from "@playwright/test";
import { csv } from "../tests/file-writers";
import { linkedRows, named } from "../tests/simulated-studies";
import { dropNew, test } from "./fixtures";

const LINK = "#dataset=synthetic&train-rows=300&hidden=8&iterations=5&baselines=none";
const LONG = "#dataset=synthetic&train-rows=40000&iterations=2000&baselines=none";
const row = (page, name) => page.getByRole("row", { name });
const ended = (page) => expect(page.getByRole("button", { name: "Start" })).toBeVisible({ timeout: 100_000 });

function pair(stem, widths) {
  const [x, y] = linkedRows(1, 120, widths);
  return { [`${stem}-1.csv`]: csv(named("a", x)), [`${stem}-2.csv`]: csv(named("b", y)) };
}

async function trainOnFewColumns(page, lab) {
  await lab.open("");
  const files = await dropNew(lab, pair("narrow", [4, 3]));
  await lab
    .card(/^View 1/)
    .getByLabel("Role of a4")
    .selectOption("ignore");
  await expect(lab.card("What will be used")).toContainText("3 and 3 features");
  await lab.press("Use this data");
  await lab.press("Train");
  await lab.finished();
  return files;
}

test(
  "one set of files' columns are never applied to another, after a reload or by an older run",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await trainOnFewColumns(page, lab);
    await page.reload();
    await dropNew(lab, pair("wide", [9, 7]));
    await expect(lab.card("What will be used")).toContainText("chosen for other files");
    await expect(lab.card("What will be used")).toContainText("9 and 7 features");
    await lab.press("Use this data");

    await lab.press("Open");
    await expect(page.getByText("drop narrow-1.csv and narrow-2.csv on the page again")).toBeVisible();
    await lab.press("Use settings");
    await expect(page.getByText("9 and 7 features")).toBeVisible();
    await lab.press("Export…");
    await expect(page.getByRole("group", { name: "Command" })).toContainText(
      "--x narrow-1.csv --y narrow-2.csv --x-columns 1-3",
    );
    await expect(page.getByLabel("Include my files")).toBeDisabled();
  },
);

test(
  "the link's columns are followed for its own files, and a link that names none says so",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const files = await trainOnFewColumns(page, lab);
    await page.reload();
    await lab.drop(files);
    await expect(lab.card("What will be used")).toContainText("3 and 3 features");

    await page.goto("about:blank");
    await lab.open("#dataset=own&x-columns=1-2");
    await lab.drop(files);
    await expect(lab.card("What will be used")).toContainText("2 and 3 features");
    await lab.press("Guess afresh");
    await expect(lab.card("What will be used")).toContainText("4 and 3 features");
  },
);

test("a ridge stays with its method, and one view's layers stay its own", async ({ page, lab }) => {
  await lab.open("#preset=tiny&ridge=5&hidden=64/128");
  for (let press = 0; press < 2; press++) await lab.press("Narrow view 2, layer 1");
  await page.getByLabel("Method", { exact: true }).selectOption("kcca");
  await expect(page.getByLabel("Kernel ridge (r)")).toHaveValue("auto");
  await expect(page).toHaveURL(/method=kcca&deep-ridge=5&hidden=64\/32$/);
});

test("a double click trains, Shuffle pairs asks first, and a deletion can be undone", async ({
  page,
  lab,
}) => {
  await lab.open(LONG);
  await page.getByRole("button", { name: "Train" }).dblclick({ delay: 60 });
  await expect(lab.status).toContainText(/^Iteration ([3-9]|\d\d)/);
  page.once("dialog", (dialog) => dialog.dismiss());
  await lab.press("Shuffle pairs");
  await expect(row(page, /Run 1/)).toContainText("pending");
  page.once("dialog", (dialog) => dialog.accept());
  await lab.press("Shuffle pairs");
  await expect(row(page, /Run 2/)).toContainText("shuffle-pairs yes");
  await expect(page.getByText("Your changes apply")).toHaveCount(0);

  await row(page, /Run 1/).getByRole("button", { name: "Delete" }).click();
  await expect(row(page, /Run 1/)).toHaveCount(0);
  await lab.press("Undo");
  await expect(row(page, /Run 1/)).toContainText("stopped");
});

test(
  "a study's table outlasts Tune…, an opened fold and a reload, and the study resumes",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open(`${LINK}&folds=3`);
    const folds = page.getByRole("table", { name: "Each fold" }).getByRole("row", { name: /^Fold/ });
    for (const iteration of [1, 2, 3, 4]) {
      await lab.press("Step");
      await expect(lab.status).toContainText(`Paused · Iteration ${iteration}`);
    }
    await lab.press("Step");
    await expect(folds).toHaveCount(1);
    await page.reload();
    await expect(lab.card("Folds")).toContainText("Partial: 1 of 3 runs");
    await lab.press("Resume study");
    await expect(lab.card("Folds")).toContainText("All folds together");
    await expect(lab.card("Deep CCA")).toContainText("For fold 3 of 3 alone");
    await row(page, /Run 1/).getByRole("button", { name: "Open" }).click();
    await expect(lab.card("Deep CCA")).toContainText("For fold 1 of 3 alone");
    await lab.press("Tune…");
    await expect(folds).toHaveCount(3);
  },
);

test(
  "a mistyped sweep leaves the run, and a sweep's curves keep to their data",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open(LINK);
    await lab.press("Train");
    await lab.finished();
    await lab.press("Sweep…");
    await page.getByLabel("Values").fill("2 thre");
    await lab.press("Start");
    await expect(lab.alert).toContainText('"thre" is not a depth');
    await expect(lab.status).toContainText("Finished");
    await page.getByLabel("Values").fill("2 3");
    await lab.press("Start");
    await expect(page.getByRole("table", { name: "Each value" })).toContainText("3 layers");
    await ended(page);
    await lab.press("Reset");
    await expect(lab.lines("Total correlation")).toHaveCount(3);
    await page.getByLabel("Data set").selectOption("mnist");
    await expect(lab.lines("Total correlation")).toHaveCount(0);
  },
);

test("Apply the best puts the tuned method in the form", async ({ page, lab }) => {
  await lab.open(`${LINK}&method=cca`);
  await lab.press("Tune…");
  await page.getByLabel("What to tune").selectOption("dcca");
  await page.getByLabel("Trials").fill("2");
  await lab.press("Start");
  await lab.press("Apply the best");
  await expect(page.getByLabel("Method", { exact: true })).toHaveValue("dcca");
});

test(
  "Is it real? says so when MNIST does not load, and can try again",
  { tag: "@slow" },
  async ({ context, lab }) => {
    await context.route(/dev-1\.bin/, (route) => route.abort(), { times: 1 });
    await lab.open("");
    await lab.press("Is it real?");
    await expect(lab.alert).toContainText("mnist/dev-1.bin could not be reached");
    await lab.alert.getByRole("button", { name: "Try again" }).click();
    await expect(lab.card("Verdict")).toContainText("above chance", { timeout: 90_000 });
  },
);

test(
  "whatever would stop a study asks first, and a refusal leaves it running",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open(`${LINK}&folds=2`);
    await lab.press("Train");
    await expect(row(page, /Study 1/)).toContainText("2 runs");
    await expect(lab.card("Folds")).toContainText("All folds together");
    await lab.press("Reset");
    await lab.press("Step");
    await expect(lab.status).toContainText("Paused · Iteration 1");

    const questions = [];
    page.on("dialog", (dialog) => questions.push(dialog.message()) && dialog.dismiss());
    const press = (name, button) => row(page, name).getByRole("button", { name: button }).click();
    const attempts = [
      () => press(/Run 1/, "Open"),
      () => press(/Study 1/, "Show"),
      () => press(/Run 3/, "Delete"),
      () => lab.drop([`${process.cwd()}/tests/saved/format-1-deep.json`]),
      () => dropNew(lab, pair("narrow", [4, 3])).then(() => lab.press("Use this data")),
    ];
    for (const [index, attempt] of attempts.entries()) {
      await attempt();
      await expect.poll(() => questions[index]).toContain("Study 2 has not finished");
    }
    await lab.press("Cancel");
    await expect(row(page, /Study 2/)).toContainText("Under way");
    await lab.press("Resume");
    await expect(row(page, /Study 2/)).toContainText(/(?<!of )2 runs/);
  },
);

test("the question does not promise to keep a run that has no score", async ({ page, context, lab }) => {
  await context.route(/train-\d+\.bin/, () => {});
  await lab.open("#preset=tiny");
  await lab.press("Train");
  await expect(lab.status).toContainText("Loading data");
  let question;
  page.once("dialog", (dialog) => (question = dialog.message()) && dialog.accept());
  await lab.press("Shuffle pairs");
  await expect(row(page, /Run 2/)).toBeVisible();
  expect(question).toBe("Run 1 has not finished. Stop it? It has no score yet, so it will not be kept.");
});

test(
  "two tabs follow each other, and neither takes what the other is working on",
  { tag: "@slow" },
  async ({ page, context, lab, site }) => {
    await page.addInitScript(() => (navigator.storage.persist = async () => (window.asked = true)));
    await lab.open(LINK);
    const other = await context.newPage();
    await other.goto(site + LINK);
    expect(await page.evaluate(() => window.asked)).toBeUndefined();
    await lab.press("Train");
    await lab.finished();
    await expect(row(other, /Run 1/)).toHaveText(/^(?!.*(pending|stopped))/);
    expect(await page.evaluate(() => window.asked)).toBe(true);

    await lab.press("Reset");
    await page.goto(`${site}${LINK}&folds=3`);
    await lab.press("Step");
    await expect(row(other, /Study 1/)).toContainText("Under way in another tab");
    await expect(row(other, /Run 2/)).toContainText("in use in another tab");
    other.once("dialog", (dialog) => dialog.accept());
    await other.getByRole("button", { name: "Delete all" }).click();
    await expect(row(page, /Run 1/)).toHaveCount(0);
    await expect(row(page, /Run 2/)).toHaveCount(1);
    await other.getByRole("button", { name: "Undo" }).click();
    await expect(row(page, /Run 1/)).toHaveCount(1);

    await page.close();
    await expect(row(other, /Study 1/)).toContainText("Partial: 0 of 3 runs");
    await other.getByRole("button", { name: "Show" }).click();
    await other.getByRole("button", { name: "Resume study" }).click();
    await expect(other.getByText("All folds together").first()).toBeVisible();
    await expect(row(other, /Run \d/)).toHaveCount(4);
  },
);
