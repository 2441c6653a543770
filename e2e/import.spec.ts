import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { csv, npy } from "../tests/file-writers";
import { linkedRows, named, omicsStudy } from "../tests/simulated-studies";
import { runJson } from "./command";
import { dropNew, test } from "./fixtures";

const [X, Y] = linkedRows(1, 120, [4, 3]);
const PAIR = { "first.csv": csv(named("a", X)), "second.csv": csv(named("b", Y)) };

const outcome = (lab) => lab.card("What will be used");

async function acceptAndTrain(lab) {
  await lab.press("Use this data");
  await lab.press("Train");
  await lab.finished();
}

test("two dropped files give the command's result, and nothing is uploaded", async ({ page, lab }) => {
  const methods = new Set();
  page.context().on("request", (request) => methods.add(request.method()));
  await lab.open("");
  const [x, y] = await dropNew(lab, PAIR);
  await expect(outcome(lab)).toContainText("120 pairs, 4 and 3 features");
  // Linear CCA is chosen for so few rows, so a note on deep models would change nothing.
  await expect(outcome(lab)).not.toContainText("a deep model");
  await acceptAndTrain(lab);
  expect(await lab.score("Linear CCA")).toBe(Number(runJson(`--x ${x} --y ${y}`).total.test.toFixed(2)));
  expect([...methods]).toEqual(["GET"]);
});

test(
  "omics: the layout, roles and preparation are guessed, and batch can be taken out or left in",
  { tag: "@slow" },
  async ({ page, lab }) => {
    const { x, y, metadata } = omicsStudy({ biology: 0 });
    await lab.open("");
    await dropNew(lab, { "genes.tsv": x, "metabolites.csv": y, "samples.csv": metadata });
    await expect(outcome(lab)).toContainText("150 pairs, 2,000 and 60 features");
    for (const guess of [
      "samples in columns",
      "joined on",
      '"batch" is a covariate',
      '"diagnosis" is a label',
      "log1p",
    ])
      await expect(outcome(lab)).toContainText(guess);
    await acceptAndTrain(lab);
    expect(Math.abs(await lab.score("Linear CCA"))).toBeLessThan(1);

    await lab.press("Edit…");
    await page.getByLabel("Role of batch").selectOption("ignore");
    await expect(outcome(lab)).not.toContainText("is regressed out of both views, as");
    await acceptAndTrain(lab);
    expect(await lab.score("Linear CCA")).toBeGreaterThan(1.5);
  },
);

test("arrays with test files of their own", { tag: "@slow" }, async ({ lab }) => {
  const [x, y] = linkedRows(2, 900, [16, 16]);
  const [train, held] = [
    (rows) => npy(rows.slice(0, 800), { type: "f4" }),
    (rows) => npy(rows.slice(800), { type: "f4" }),
  ];
  await lab.open("");
  await dropNew(lab, {
    "image_train.npy": train(x),
    "text_train.npy": train(y),
    "image_test.npy": held(x),
    "text_test.npy": held(y),
  });
  await expect(outcome(lab)).toContainText("640 train · 160 dev · 100 test");
  await acceptAndTrain(lab);
  await expect(lab.status).toContainText("best on dev");
  expect(await lab.score("Deep CCA")).toBeGreaterThan(1.2);
});

for (const [name, part] of [
  ["version-7.3.mat", "X{1}"],
  ["arrays.npz", "half"],
]) {
  test(`${name} opens in the page, with its parts as views that can be switched off`, async ({
    page,
    lab,
  }) => {
    await lab.open("");
    await dropNew(lab, { [name]: readFileSync(`tests/files/${name}`) });
    const use = page.getByLabel(`Use ${name} (${part}) as a view`);
    await use.uncheck();
    await expect(lab.card(part)).toHaveCount(0);
    await use.check();
    await expect(lab.card(part).getByRole("row").last()).toHaveText(/10110$/);
  });
}

for (const [name, part, other] of [["book.xlsx", "Plain", "Untidy"]]) {
  test(`${name} opens in the page, with a choice of parts`, async ({ page, lab }) => {
    await lab.open("");
    await dropNew(lab, { [name]: readFileSync(`tests/files/${name}`) });
    await page.getByLabel("View 1 part").selectOption(other);
    await page.getByLabel("View 1 part").selectOption(part);
    await expect(
      lab
        .card(/^View 1/)
        .getByRole("row")
        .last(),
    ).toHaveText(/(^|Skip)10110$/);
  });
}

test("pasted cells hold both views, roles are set for a range, and names stay text", async ({
  page,
  context,
  lab,
}) => {
  const names = ["<img src=x onerror=alert(1)>", "p", "q", "r", "s", "t", "u"];
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.open("");
  await lab.press("Open files…");
  await page.getByLabel("Paste cells").focus();
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    csv([names, ...X.map((row, i) => [...row, ...Y[i]])], "\t"),
  );
  await page.keyboard.press("ControlOrMeta+V");
  await expect(outcome(lab)).toContainText("3 and 4 features");
  await expect(page.getByRole("dialog").getByRole("columnheader").first()).toContainText(names[0]);
  await page.getByLabel("Columns", { exact: true }).fill("1-4");
  await lab.press("Set");
  await expect(outcome(lab)).toContainText("4 and 3 features");
  await acceptAndTrain(lab);
  expect(page.url()).toContain("x-columns=1-4&y-columns=5-7");
});

test(
  "a refused file and a cancelled import leave the data and the run as they were",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    await dropNew(lab, PAIR);
    await acceptAndTrain(lab);
    const score = await lab.score("Linear CCA");

    await dropNew(lab, { "short.npy": npy(X).subarray(0, 500) });
    await expect(lab.alert).toContainText("short.npy is damaged or cut short");
    await expect(page.getByRole("button", { name: "Use this data" })).toBeDisabled();
    await lab.press("Cancel");
    await dropNew(lab, { "long.csv": csv(X).repeat(5000) });
    await expect(page.getByLabel("Import progress")).toBeVisible();
    await lab.press("Cancel");

    await expect(lab.status).toContainText("Finished");
    await lab.press("Train");
    await expect(page.getByRole("table", { name: "Runs" })).toContainText("Run 2");
    await lab.finished();
    expect(await lab.score("Linear CCA")).toBe(score);
  },
);

test(
  "the example files can be downloaded and dropped, and Deep CCA beats linear CCA on them",
  { tag: "@slow" },
  async ({ page, lab }) => {
    await lab.open("");
    await lab.press("Open files…");
    const files = {};
    for (const name of ["view 1", "view 2"]) {
      const [download] = await Promise.all([page.waitForEvent("download"), lab.press(name)]);
      files[download.suggestedFilename()] = readFileSync(await download.path());
    }
    await dropNew(lab, files);
    await expect(outcome(lab)).toContainText('Rows are joined on "id"');
    await acceptAndTrain(lab);
    expect(await lab.score("Deep CCA")).toBeGreaterThan((await lab.score("Linear CCA")) + 1);
  },
);
