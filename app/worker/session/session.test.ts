import { describe, expect, test } from "vitest";
import { browser } from "../../../tests/session";
import { DATA, MODEL, read, reloaded, SYNTHETIC, trained } from "../../../tests/session-runs";
import { trialsOf } from "../../study/study";

test("of two runs opened in quick succession, the second is shown, and each keeps its own weights", async () => {
  let slow = false;
  const profile = browser({ delay: async () => slow && new Promise((resolve) => setTimeout(resolve, 20)) });
  let tab = profile.openTab();
  const saved = [];
  for (const files of DATA) {
    const choices = await tab.drop(files);
    await tab.session.keepFiles(true);
    await trained(tab, { ...choices, ...MODEL });
    saved.push(await read(tab, true));
  }
  tab = await reloaded(profile, tab);
  slow = true;
  const [first, second] = tab.runs();
  const opening = tab.session.open(first.id);
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect([(await tab.session.open(second.id)).number, await opening]).toEqual([2, undefined]);
  expect(await read(tab, true)).toEqual(saved[1]);
  await tab.session.open(first.id);
  expect(await read(tab, true)).toEqual(saved[0]);
});

test("Reset stores the run where it stands, and each Step then moves the count by one", async () => {
  const tab = browser().openTab();
  await tab.session.train({ ...SYNTHETIC, hidden: "32", iterations: "5000" });
  await tab.until(({ current }) => current.state?.iteration > 12);
  tab.session.reset();
  await tab.rest();
  const [{ id, state }] = tab.runs();
  expect((await tab.session.open(id)).state.iteration).toBe(state.iteration);
  expect((await read(tab)).fit.checkpoint.kept.iteration).toBeGreaterThanOrEqual(state.iteration - 1);
  for (let attempt = 0; attempt < 8; attempt++) {
    await tab.session.play(false);
    await new Promise((resolve) => setTimeout(resolve, 10 + 3 * attempt));
    tab.session.pause();
    await new Promise((resolve) => setTimeout(resolve, 300));
    const before = tab.view.current.state.iteration;
    await tab.session.play(true);
    await tab.rest();
    expect(tab.view.current.state.iteration).toBe(before + 1);
  }
  expect(tab.view.current.state.interrupted).toBe(true);
});

test("Continue makes a new run, which ends as a longer one would, and the finished one stays", async () => {
  const profile = browser();
  let tab = profile.openTab();
  const longer = await trained(tab, { ...SYNTHETIC, iterations: "10" });
  const first = await trained(tab, SYNTHETIC);
  await tab.session.extend(4);
  await tab.rest();
  tab = await reloaded(profile, tab);
  expect(tab.runs().slice(1)).toMatchObject([
    { number: 2, choices: { iterations: "6" }, state: { scores: first.state.scores } },
    {
      number: 3,
      continues: 2,
      choices: { iterations: "10" },
      settings: { iterations: 10 },
      state: { scores: longer.state.scores, interrupted: false },
    },
  ]);
});

test("numbers outlast a deletion and a reload, and Undo brings back a run with its files", async () => {
  const profile = browser();
  let tab = profile.openTab();
  await trained(tab, SYNTHETIC);
  const choices = await tab.drop(DATA[0]);
  const onFiles = await trained(tab, { ...choices, ...MODEL });
  await tab.session.keepFiles(true);
  const saved = await read(tab, true);
  await trained(tab, SYNTHETIC);
  await tab.session.remove([tab.runs()[0].id]);
  await tab.session.remove([onFiles.id]);
  expect([tab.view.deleted, tab.view.keepsFiles, profile.store("dcca-lab-files").size]).toEqual([
    "run 2",
    false,
    0,
  ]);
  await tab.session.undo();
  tab = await reloaded(profile, tab);
  expect(tab.runs().map(({ number }) => number)).toEqual([2, 3]);
  await tab.session.open(onFiles.id);
  expect(await read(tab, true)).toEqual(saved);
});

test("a run from a file is stored, and opening the file again lists it once", async () => {
  const [source, profile] = [browser().openTab(), browser()];
  const { state } = await trained(source, SYNTHETIC);
  let tab = profile.openTab();
  await tab.session.openFile(await source.savedFile());
  tab = await reloaded(profile, tab);
  await tab.session.openFile(await source.savedFile());
  expect(tab.runs()).toMatchObject([{ number: 1, state: { scores: state.scores } }]);
});

test("a run that storage refuses can still be opened in this visit", async () => {
  const profile = browser();
  const tab = profile.openTab();
  profile.state.full = true;
  const { id, state } = await trained(tab, SYNTHETIC);
  await trained(tab, { ...SYNTHETIC, seed: "2" });
  expect(tab.view.storageProblem).toContain("storage is full");
  expect(await tab.session.open(id)).toMatchObject({
    number: 1,
    stored: false,
    state: { scores: state.scores },
  });
});

test("two tabs that carry on one run each keep their own", async () => {
  const profile = browser();
  const first = profile.openTab();
  await first.session.train(SYNTHETIC, { singleStep: true });
  await first.rest();
  const second = profile.openTab();
  await second.ready;
  await second.session.open(second.runs()[0].id);
  for (const [tab, singleStep] of [
    [first, false],
    [second, true],
  ]) {
    await tab.session.play(singleStep);
    await tab.rest();
  }
  expect(
    (await reloaded(profile, first)).runs().map(({ number, state }) => [number, state.iteration]),
  ).toEqual([
    [1, 6],
    [2, 2],
  ]);
});

describe("a user's files", () => {
  test("are kept for earlier runs too, without any that no run uses", async () => {
    const profile = browser();
    let tab = profile.openTab();
    const withPrivate = () =>
      tab.drop(
        { ...DATA[0], "private.csv": "who,label\nsomeone,secret\n" },
        { slots: { metadata: "" }, choices: { "label-column": "" } },
      );
    const { id } = await trained(tab, { ...(await withPrivate()), ...MODEL });
    await trained(tab, SYNTHETIC);
    await tab.session.keepFiles(true);
    await withPrivate();
    expect(tab.view.keepsFiles).toBe(true);
    await tab.session.open(id);
    expect((await read(tab, true)).files.map(({ name }) => name)).toEqual(Object.keys(DATA[0]));
    expect([...profile.store("dcca-lab-files").values()].flat().map(({ name }) => name)).toEqual(
      Object.keys(DATA[0]),
    );
    tab = await reloaded(profile, tab);
    expect(await tab.session.open(id)).toMatchObject({ lacksRows: false });
  });

  test("are not touched by a run on other files, which cannot include them", async () => {
    const tab = browser().openTab();
    const { id } = await trained(tab, {
      ...(await tab.drop(DATA[0], { choices: { "x-columns": "1-2" } })),
      ...MODEL,
    });
    await tab.drop(DATA[1]);
    const { loaded } = tab.view;
    expect(await tab.session.open(id)).toMatchObject({ lacksRows: true });
    expect(tab.view.loaded).toBe(loaded);
    await expect(tab.savedFile(true)).rejects.toThrow("files are not loaded");
  });
});

describe("a study", () => {
  const FOLDS = { ...SYNTHETIC, folds: "3", iterations: "60" };

  test("of folds resumes after a reload, and ends with the verdict of an unbroken one", async () => {
    const [unbroken, profile] = [browser().openTab(), browser()];
    const choices = { ...FOLDS, method: "kcca" };
    await trained(unbroken, choices);
    let tab = profile.openTab();
    await tab.session.train(choices, { singleStep: true });
    await tab.until(({ current }) => current?.settings.fold === 2);
    tab = await reloaded(profile, tab);
    const [{ key, study }] = tab.view.studies;
    expect([study.complete, study.outcomes.length]).toEqual([false, 1]);
    await tab.session.resumeStudy(key);
    await tab.rest();
    tab = await reloaded(profile, tab);
    expect(tab.runs()).toHaveLength(3);
    expect(tab.view.studies[0].study).toMatchObject({
      complete: true,
      verdict: unbroken.view.study.study.verdict,
    });
    await tab.session.open(tab.runs()[0].id);
    expect(tab.view.study.study.outcomes).toHaveLength(3);
  });

  test("of tuning, stopped and resumed, makes the trials of an unbroken one", async () => {
    const [unbroken, tab] = [browser().openTab(), browser().openTab()];
    for (const each of [unbroken, tab])
      await each.session.study(SYNTHETIC, { kind: "tuning", method: "dcca", trials: 8 });
    await tab.until(({ study }) => study.study.outcomes.length > 2);
    tab.session.reset();
    await tab.rest();
    expect(tab.view.study.study.complete).toBe(false);
    await tab.session.resumeStudy(tab.view.study.key);
    await Promise.all([tab.rest(), unbroken.rest()]);
    expect(trialsOf(tab.view.study.study, 0)).toEqual(trialsOf(unbroken.view.study.study, 0));
    expect(tab.runs()).toEqual([]);
  });

  test.each([[{ kind: "sweep", name: "k", values: "2 3" }], [{ kind: "tuning", method: "cca", trials: 2 }]])(
    "whose download fails stays partial, and can be resumed: %o",
    async (request) => {
      const profile = browser();
      const tab = profile.openTab();
      profile.state.offline = true;
      await tab.session.study(
        { preset: "tiny", "train-rows": "200", method: "cca", k: "2", backend: "cpu" },
        request,
      );
      await tab.rest();
      const { key, problem } = tab.view.study;
      expect(problem).toContain("could not be reached");
      expect(profile.store("dcca-lab-studies").get(key).study).toMatchObject({
        complete: false,
        outcomes: [],
      });
      profile.state.offline = false;
      await tab.session.resumeStudy(key);
      await tab.rest();
      const { complete, outcomes } = tab.view.study.study;
      expect([complete, outcomes.map(({ failure }) => failure)]).toEqual([true, [undefined, undefined]]);
    },
  );

  test("that is mistyped leaves the run on show", async () => {
    const tab = browser().openTab();
    const run = await trained(tab, SYNTHETIC);
    await tab.session.study(SYNTHETIC, { kind: "sweep", name: "hidden", values: "4 fuor" });
    expect(tab.view).toMatchObject({
      current: run,
      studies: [],
      problem: { message: expect.stringContaining("fuor") },
    });
  });

  test("of folds on MNIST finds the partners of whichever point is picked", async () => {
    const tab = browser().openTab();
    const { id } = await trained(tab, {
      preset: "tiny",
      "train-rows": "500",
      method: "cca",
      k: "3",
      folds: "2",
      backend: "cpu",
    });
    const { samples, rows } = await tab.session.analyse(id, "cloud", ["cca"]);
    expect(rows).toBe("test");
    for (const { key } of [samples[7], samples.at(-7)]) {
      const { query } = await tab.session.analyse(id, "matches", ["cca", { view: 0, key }]);
      expect([query.key, query.pixels[0].length]).toEqual([key, 392]);
    }
  });
});
