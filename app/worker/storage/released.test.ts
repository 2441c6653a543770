/** What users stored with a release in their browsers, against today's code. */
import { describe, expect, test } from "vitest";
import { parseStorage, released, RELEASED_FILES } from "../../../tests/released";
import { browser } from "../../../tests/session";
import { trained } from "../../../tests/session-runs";
import { SHAPING_NAMES } from "../../data/settings";
import { formatSettings, onlyChoices } from "../../run/choices";
import { commandFor } from "../../run/command-line";
import { readRunFile } from "../../saving/run-file";

const databases = (release) => parseStorage(released("storage.json", release));
const OLD = databases("693a789")["dcca-lab-runs"].map(([, run]) => run);

/** The same shape, with each number allowed the rounding of another count of threads. */
function nearly(value, digits) {
  if (typeof value === "number")
    return Math.abs(value) > 10 ? expect.closeTo(value, digits - 1) : expect.closeTo(value, digits);
  if (Array.isArray(value)) return value.map((each) => nearly(each, digits));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, nearly(each, digits)]));
}

const cells = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) =>
      line.split(",").map((cell) => (cell && Number.isFinite(Number(cell)) ? Number(cell) : cell)),
    );

const scalingOf = (views) =>
  views.map(({ names, positions, mean, factor, log1p, transform, covariates }) => [
    names,
    positions,
    mean,
    factor,
    log1p ?? transform === "log1p",
    covariates?.coefficients,
  ]);

async function openedTab(profile) {
  const tab = profile.openTab();
  await tab.ready;
  return tab;
}

describe("release 693a789's browser storage", () => {
  test.each([
    ["migrated", false],
    ["too full to migrate", true],
  ])("opens whole when %s, and again after a reload", async (_, full) => {
    const profile = browser({ databases: databases("693a789") });
    profile.state.full = full;
    for (let visit = 0; visit < 2; visit++) {
      const tab = await openedTab(profile);
      expect(tab.runs().map(({ number, status }) => `${number} ${status}`)).toEqual([
        "1 finished",
        "2 paused",
        "3 finished",
        "4 finished",
      ]);
      for (const index of [0, 1, 3, 2]) {
        const [{ settings, state, preparations, data }, { id }] = [OLD[index], tab.runs()[index]];
        expect((await tab.session.open(id)).lacksRows).toBe(index === 3);
        const run = await readRunFile(await tab.savedFile(Boolean(data)));
        const { linear, kernel, deep, curve, kernelChoice } = state.report;
        expect(formatSettings(run.settings)).toMatchObject({ ...settings, "data-version": "1" });
        expect(run.fit.state).toMatchObject({
          curve,
          details: kernelChoice ? { kcca: { kernel: kernelChoice } } : {},
        });
        expect(run.fit.state.scores).toEqual({ cca: linear, kcca: kernel, dcca: deep });
        expect([run.fit.encoders, run.fit.checkpoint.kept, scalingOf(run.preprocessors), run.files]).toEqual([
          state.encoders,
          state.kept,
          scalingOf(preparations),
          data?.files,
        ]);
      }
      await tab.session.settled();
    }
  });

  test("brings back a deleted run's files, although storage was too full to migrate it", async () => {
    const profile = browser({ databases: databases("693a789") });
    profile.state.full = true;
    const tab = await openedTab(profile);
    const { id } = tab.runs()[2];
    await tab.session.remove([id]);
    profile.state.full = false;
    await tab.session.undo();
    expect(await (await openedTab(profile)).session.open(id)).toMatchObject({ lacksRows: false });
  });
});

describe("release d0ac2cd's browser storage", () => {
  const stored = (name) => databases("d0ac2cd")[`dcca-lab-${name}`].map(([, value]) => value);

  test.each([
    ["there is room", false],
    ["it is full", true],
  ])("opens whole when %s, and is left as it was", async (_, full) => {
    const profile = browser({ databases: databases("d0ac2cd") });
    profile.state.full = full;
    const tab = await openedTab(profile);
    expect(tab.runs()).toMatchObject(
      stored("listings").map(({ place: { key, ...place }, finished }) => ({
        ...place,
        id: key,
        status: finished ? "finished" : "paused",
      })),
    );
    for (const index of [0, 1, 3, 2, 4, 5]) {
      const { settings, methods, training, encoders, checkpoint, preparations } = stored("runs")[index];
      expect((await tab.session.open(tab.runs()[index].id)).lacksRows).toBe(index === 3);
      const run = await readRunFile(await tab.savedFile(index === 2));
      expect(formatSettings(run.settings)).toMatchObject(settings);
      expect(run.fit.state).toMatchObject(training);
      expect(run.fit.state.scores).toEqual(
        Object.fromEntries(Object.entries(methods).map(([name, { scores }]) => [name, scores])),
      );
      expect([run.fit.encoders, run.fit.checkpoint, scalingOf(run.preprocessors), run.files]).toEqual([
        encoders,
        checkpoint,
        scalingOf(preparations),
        index === 2 ? stored("files")[0] : undefined,
      ]);
    }
    for (const { key, number, rows, study } of stored("studies")) {
      await tab.session.openStudy(key);
      await profile.settled();
      expect(tab.view.study).toEqual({ key, number, rows, study });
    }
    for (const [name, entries] of Object.entries(databases("d0ac2cd")))
      expect([...profile.store(name)]).toEqual(entries);
  });

  test("goes on with its numbers, and is written to with the same names for its fields", async () => {
    const profile = browser({ databases: databases("d0ac2cd") });
    const tab = await openedTab(profile);
    const { choices, userData } = await tab.session.open(tab.runs()[2].id);
    await trained(tab, { ...choices, folds: "2" });
    const last = (name) => [...profile.store(`dcca-lab-${name}`).values()].at(-1);
    const own = { filesKey: userData.filesKey };
    // The two folds are runs 7 and 8, and the fit to every row follows them.
    expect(last("listings")).toMatchObject({ place: { key: tab.view.current.id, number: 9 }, own });
    expect(last("studies")).toMatchObject({ version: 2, number: 3, own });
    expect((await openedTab(profile)).view.studies[0].userData).toMatchObject(own);
  });
});

describe.each(["693a789", "d0ac2cd"])("release %s's browser storage", (release) => {
  const opened = () => openedTab(browser({ databases: databases(release) }));

  test("resumes its paused run", async () => {
    const tab = await opened();
    await tab.session.open(tab.runs()[1].id);
    await tab.session.play(false);
    await tab.rest();
    const [, { training, state }] = databases(release)["dcca-lab-runs"][1];
    const { curve, scores } = tab.view.current.state;
    expect(curve.slice(0, 4)).toEqual(nearly((training ?? state.report).curve, 4));
    expect([curve.length, scores.dcca.test.length]).toEqual([9, 3]);
  });

  test.each([
    ["with its kept files", 2],
    ["once its files are dropped again", 3],
  ])("exports and continues a run as the release did, %s", async (_, index) => {
    const tab = await opened();
    const { choices } = await tab.session.open(tab.runs()[index].id);
    if (index === 3) await tab.drop(RELEASED_FILES, { choices: onlyChoices(choices, SHAPING_NAMES) });
    const table = async (what) => cells(await (await tab.exported({ what })).text());
    expect(await table("components")).toEqual(nearly(cells(released("components.csv", release)), 8));
    await tab.session.extend(10);
    await tab.rest();
    expect(await table("curves")).toEqual(nearly(cells(released("continued-curves.csv", release)), 3));
    expect(commandFor(tab.view.current.choices, tab.view.current.userData.slots)).toMatch(
      /--x x.csv --y y.csv --metadata samples.csv .*--iterations 14/,
    );
  });
});
