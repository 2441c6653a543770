import { describe, expect, test } from "vitest";
import { browser } from "../../../tests/session";
import { DATA, MODEL, read, reloaded, SYNTHETIC, trained } from "../../../tests/session-runs";

const SEARCH = { kind: "tuning", method: "dcca", trials: 8 };

async function twoTabs(options) {
  const profile = browser(options);
  const [a, b] = [profile.openTab(), profile.openTab()];
  await profile.settled();
  return { profile, a, b };
}

/** Leaves a search paused after its first trials, and returns its key. */
async function pausedSearch(profile, tab) {
  await tab.session.study(SYNTHETIC, SEARCH);
  await tab.until(({ study }) => study.study.outcomes.length >= 2);
  tab.session.pause();
  await profile.settled();
  return tab.view.study.key;
}

const storedStudies = (profile) =>
  [...profile.store("dcca-lab-studies").values()].map(({ study }) => [study.outcomes.length, study.complete]);

describe.each(["locks and a channel", "no channel", "neither", "locks that refuse"])("with %s", (links) => {
  test.each([
    ["Delete and Undo", (session, key) => session.remove([key]).then(() => session.undo())],
    ["Resume study", (session, key) => session.resumeStudy(key).then(() => session.reset())],
  ])("%s in a tab that saw a search half done keeps all its trials", async (_, act) => {
    const profile = browser({ links });
    const a = profile.openTab();
    const key = await pausedSearch(profile, a);
    const b = profile.openTab();
    await b.ready;
    await a.session.play(false);
    await a.rest();
    await act(b.session, key);
    await profile.settled();
    expect(storedStudies(profile)).toEqual([[8, true]]);
    expect(b.view.studies[0].study).toEqual(a.view.studies[0].study);
  });

  test("Delete all takes the other tab's runs, and Undo brings them back whole", async () => {
    const { profile, a, b } = await twoTabs({ links });
    const { id } = await trained(a, SYNTHETIC);
    const saved = await read(a);
    await b.session.remove();
    expect([b.view.deleted, profile.store("dcca-lab-runs").size]).toEqual(["run 1", 0]);
    await b.session.undo();
    await b.session.open(id);
    expect(await read(b)).toEqual(saved);
  });

  test("two tabs that resume one run at once each end with a run of their own", async () => {
    const { profile, a, b } = await twoTabs({ links });
    await a.session.train(SYNTHETIC, { singleStep: true });
    await a.rest();
    await b.session.open(a.view.current.id);
    await b.session.play(true);
    await b.rest();
    await a.session.play(false);
    await a.rest();
    const runs = (await reloaded(profile, a)).runs();
    expect(runs.map(({ state }) => state.iteration).sort()).toEqual([2, 6]);
  });
});

test("each tab's tables follow the other's runs, studies, files and deletions", async () => {
  const { profile, a, b } = await twoTabs();
  const choices = await a.drop(DATA[0]);
  await b.drop(DATA[0]);
  await a.session.keepFiles(true);
  await trained(a, { ...choices, ...MODEL, folds: "2" });
  await profile.settled();
  expect(b.runs().map(({ state }) => state.scores)).toEqual(a.runs().map(({ state }) => state.scores));
  expect(b.view).toMatchObject({ keepsFiles: true, studies: [{ study: { complete: true } }] });
  await b.session.remove();
  await profile.settled();
  expect(a.view).toMatchObject({ current: undefined, earlier: [], studies: [], study: undefined });
});

test("a study that one tab is running is neither resumed nor deleted by another, until that tab closes", async () => {
  const { profile, a, b } = await twoTabs();
  const key = await pausedSearch(profile, a);
  await b.session.resumeStudy(key);
  expect(b.view.problem.message).toContain("under way in another tab");
  await b.session.remove();
  expect(b.view).toMatchObject({ elsewhere: expect.arrayContaining([key]), studies: [{ key }] });
  a.close();
  await b.until(({ elsewhere }) => elsewhere.length === 0);
  await b.session.resumeStudy(key);
  await b.rest();
  expect(storedStudies(profile)).toEqual([[8, true]]);
});

test("Delete all spares the run that another tab is training", async () => {
  const { profile, a, b } = await twoTabs();
  await trained(a, SYNTHETIC);
  await a.session.train(SYNTHETIC, { singleStep: true });
  await a.rest();
  await b.session.remove();
  await profile.settled();
  expect([a, b].map((tab) => tab.runs().map(({ number }) => number))).toEqual([[2], [2]]);
});

test("a study resumed from an outdated copy of its fold goes on from the stored one", async () => {
  const { profile, a, b } = await twoTabs();
  await a.session.train({ ...SYNTHETIC, folds: "2" }, { singleStep: true });
  await b.until(({ earlier }) => earlier[0]?.state.iteration === 1);
  await a.until(({ current }) => current.status === "paused");
  await b.session.open(b.runs()[0].id);
  await a.session.play(true);
  await a.until(({ current }) => current.state.iteration === 2 && current.status === "paused");
  a.session.reset();
  await profile.settled();
  await b.session.play(false);
  await b.rest();
  expect(b.runs().map(({ status, study }) => [status, study.step])).toEqual([
    ["finished", 0],
    ["finished", 1],
  ]);
});

describe("kept files", () => {
  test("that no run uses yet outlast the opening of a second tab, and go once no tab has them", async () => {
    const profile = browser();
    const a = profile.openTab();
    await a.drop(DATA[0]);
    await a.session.keepFiles(true);
    const b = profile.openTab();
    await profile.settled();
    expect([a.view.keepsFiles, profile.store("dcca-lab-files").size]).toEqual([true, 1]);
    a.close();
    await reloaded(profile, b);
    expect(profile.store("dcca-lab-files").size).toBe(0);
  });

  test("are there for a run that one tab brings back after another has deleted the last run on them", async () => {
    const { profile, a, b } = await twoTabs();
    const choices = { ...(await a.drop(DATA[0])), ...MODEL };
    await a.session.keepFiles(true);
    const [first, second] = [await trained(a, choices), await trained(a, choices)];
    await a.drop(DATA[1]);
    await a.session.remove([first.id]);
    await b.session.remove([second.id]);
    await a.session.undo();
    await profile.settled();
    expect(await b.session.open(first.id)).toMatchObject({ lacksRows: false, without: [] });
  });

  test("can be withdrawn while another tab trains on them, whose run stays one run", async () => {
    const { profile, a, b } = await twoTabs();
    const choices = { ...(await a.drop(DATA[0])), ...MODEL };
    await a.session.keepFiles(true);
    await a.session.train(choices, { singleStep: true });
    await a.rest();
    await b.drop(DATA[0]);
    await b.session.keepFiles(false);
    await a.session.play(false);
    await a.rest();
    const runs = [...profile.store("dcca-lab-runs").values()];
    expect(runs.map(({ finished, encoders }) => [finished, encoders.kcca])).toEqual([[true, undefined]]);
    expect(a.view.keepsFiles).toBe(false);
  });
});

test("where storage is blocked, a study runs, and can be deleted and brought back", async () => {
  const profile = browser({ links: "locks that refuse" });
  profile.state.blocked = true;
  const tab = profile.openTab();
  await trained(tab, { ...SYNTHETIC, folds: "2" });
  await tab.session.remove();
  expect(tab.view).toMatchObject({
    deleted: "2 runs and 1 study",
    storageProblem: expect.stringContaining("blocked"),
  });
  await tab.session.undo();
  expect(tab.view.studies[0].study.complete).toBe(true);
  expect(await tab.session.open(tab.runs()[0].id)).toMatchObject({ status: "finished", stored: false });
});

test("a run that only a later release can read hides no other, and keeps its files", async () => {
  const profile = browser();
  const tab = profile.openTab();
  const { id } = await trained(tab, { ...(await tab.drop(DATA[0])), ...MODEL });
  await tab.session.keepFiles(true);
  await trained(tab, SYNTHETIC);
  profile.store("dcca-lab-listings").get(id).settings.method = "from-the-future";
  expect((await reloaded(profile, tab)).runs()).toMatchObject([{ number: 2 }]);
  expect(profile.store("dcca-lab-files").size).toBe(1);
});
