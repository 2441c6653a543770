/** Two tabs on one storage take random actions, with replies delayed and out of order. Nothing may be lost or mixed. */
import { expect } from "vitest";
import { Random } from "../app/math/random";
import { formatSettings, resolveSettings } from "../app/run/choices";
import { fromFile, fromHead } from "../app/saving/conversion";
import { readRunFile } from "../app/saving/run-file";
import { browser } from "./session";
import { DATA, MODEL, reloaded, SYNTHETIC, trained } from "./session-runs";

const wait = (ms) => new Promise((resolve) => (ms > 0 ? setTimeout(resolve, ms) : setImmediate(resolve)));

export async function takeRandomActions(seed) {
  const [random, timing] = [new Random(seed), new Random(seed, 1)];
  const profile = browser({ delay: () => wait(timing.below(24) === 0 ? timing.below(12) : 0) });
  const pick = (items) => items[random.below(items.length)];
  const stored = (name) => profile.store(`dcca-lab-${name}`);
  const tabs = [profile.openTab(), profile.openTab()];
  /** Under a run's number: what it was made with, its scores once it has finished, and its weights. */
  const [seeds, finished, weights] = [new Map(), new Map(), new Map()];
  /** Under a study's key: the most that it has been seen to have found. */
  const findings = new Map();
  /** The numbers of the runs and the keys of the studies that the user has deleted. */
  const deleted = new Set();
  /** The files that storage had at the last check, but for those that the user has since given up. */
  let kept = new Set();
  const saved = [];
  let made = 0;

  function observe() {
    for (const run of tabs.flatMap((tab) => tab.runs())) {
      expect(run.settings.seed).toBe(seeds.get(run.number) ?? run.settings.seed);
      seeds.set(run.number, run.settings.seed);
      if (run.status === "finished" && !finished.has(run.number)) finished.set(run.number, run.state.scores);
    }
    const extent = (study) => (study ? study.outcomes.length + Number(study.complete) : -1);
    for (const { key, study } of tabs.flatMap((tab) => tab.view.studies))
      if (extent(study) > extent(findings.get(key))) findings.set(key, study);
  }

  const next = (tab, changes) => ({
    ...(tab.form ?? SYNTHETIC),
    ...MODEL,
    seed: String(1 + (++made % 7)),
    ...changes,
  });
  const onRun = (act) => (tab) => tab.runs().length > 0 && act(tab.session, pick(tab.runs()));
  const onStudy = (act) => (tab) => tab.view.studies.length > 0 && act(tab.session, pick(tab.view.studies));
  const removeAndUndo = (session, keys) => Promise.all([session.remove(keys), session.undo()]);
  function remove(session, key, name, { userData }) {
    deleted.add(name);
    kept.delete(userData?.filesKey);
    return session.remove([key]);
  }
  const actions = [
    (tab) => tab.session.train(next(tab)),
    (tab) => tab.session.train(next(tab, { iterations: "40" })),
    (tab) => tab.session.train(next(tab), { singleStep: true }),
    (tab) =>
      tab.session.train(next(tab, { folds: "2", iterations: "2" }), { singleStep: pick([true, false]) }),
    (tab) => tab.session.study(next(tab), { kind: "sweep", name: "hidden", values: pick(["2 3", "2 oops"]) }),
    (tab) => tab.session.study(next(tab), { kind: "tuning", method: "dcca", trials: 4 }),
    ({ session }) => session.pause(),
    ({ session }) => session.play(true),
    ({ session }) => session.play(false),
    ({ session }) => session.extend(3),
    ({ session }) => session.extend(30),
    ({ session }) => session.reset(),
    ({ session }) => session.undo(),
    ({ session }) => removeAndUndo(session),
    ({ session }) => saved.length > 0 && session.openFile(pick(saved)),
    onRun((session, { id }) => session.open(id)),
    onRun((session, { id }) => session.open(id)),
    onRun((session, run) => remove(session, run.id, run.number, run)),
    onRun((session, { id }) => removeAndUndo(session, [id])),
    onStudy((session, { key }) => session.openStudy(key)),
    onStudy((session, study) => remove(session, study.key, study.key, study)),
    onStudy((session, { key }) => removeAndUndo(session, [key])),
    // Both tabs at once, so that they contend for the same study or run.
    onStudy((_, { key }) => Promise.all(tabs.map(({ session }) => session.resumeStudy(key)))),
    onStudy((session, { key }) => session.resumeStudy(key)),
    (tab) => {
      const { id } = tab.runs().findLast(({ status }) => status !== "finished") ?? {};
      return id && Promise.all(tabs.map(({ session }) => session.open(id).then(() => session.play(false))));
    },
    ({ session, view }) => {
      const keep = random.below(3) > 0;
      if (!keep) kept.delete(view.loaded?.origin.filesKey);
      return session.keepFiles(keep);
    },
    async (tab) => void (tab.form = await tab.drop(pick(DATA))),
  ];

  async function checkExport(tab) {
    const { current, studies } = tab.view;
    if (current?.status !== "finished" || current.passing || studies.some(({ running }) => running)) return;
    const file = await tab.savedFile(!current.lacksRows);
    const exported = await readRunFile(file);
    expect([exported.fit.state.scores, exported.settings]).toEqual([
      current.state.scores,
      resolveSettings(formatSettings(current.settings)),
    ]);
    expect(exported.fit.encoders[current.settings.method]).toEqual(
      weights.get(current.number) ?? expect.anything(),
    );
    expect(exported.files?.map(({ name }) => name)).toEqual(
      current.lacksRows ? undefined : current.userData?.files,
    );
    saved.push(file);
  }

  function checkRuns(tab, stopped) {
    // An open run that is unfinished may be ahead of storage, or behind the other tab. It is compared once it is closed.
    const resting = tab.runs().filter((run) => run !== tab.view.current || run.status === "finished");
    expect(new Set(tab.runs().map(({ number }) => number)).size).toBe(tab.runs().length);
    for (const [number, scores] of finished) {
      const listing = [...stored("listings").values()].find(({ place }) => place.number === number);
      if (deleted.has(number) && !listing) continue;
      expect(listing && fromHead(listing).state).toMatchObject({ phase: "finished", scores });
      if (number === tab.view.current?.number && !resting.includes(tab.view.current)) continue;
      expect(resting.find((run) => run.number === number)).toMatchObject({
        status: "finished",
        state: { scores },
      });
    }
    for (const { id, number, state, settings, userData } of resting) {
      const [listing, run] = [stored("listings").get(id), fromFile(stored("runs").get(id))];
      for (const { scores, iteration, iterations } of [fromHead(listing).state, run.fit.state])
        expect([scores, iteration, iterations]).toEqual([state.scores, state.iteration, settings.iterations]);
      expect([listing.place.number, run.settings.seed, run.settings.iterations]).toEqual([
        number,
        settings.seed,
        settings.iterations,
      ]);
      if (userData && !stored("files").has(userData.filesKey)) expect(run.fit.encoders.kcca).toBeUndefined();
      if (state.phase !== "finished") continue;
      expect(run.fit.encoders.dcca).toEqual(weights.get(number) ?? expect.anything());
      weights.set(number, run.fit.encoders.dcca);
    }
    if (stopped) expect([...stored("listings").keys()].sort()).toEqual(resting.map(({ id }) => id).sort());
  }

  function checkStudies() {
    const byKey = (studies) => Object.fromEntries(studies.map(({ key, study }) => [key, study]));
    const studies = byKey([...stored("studies").values()]);
    for (const tab of tabs) expect(byKey(tab.view.studies)).toEqual(studies);
    const steps = (outcomes) => outcomes.map(({ role, fold, changes }) => [role, fold, changes]);
    for (const [key, { outcomes, complete }] of findings) {
      if (deleted.has(key) && !studies[key]) continue;
      expect(steps(studies[key].outcomes).slice(0, outcomes.length)).toEqual(steps(outcomes));
      if (complete) expect(studies[key]).toMatchObject({ outcomes, complete });
    }
    const running = tabs.flatMap(({ view }) =>
      view.studies.flatMap(({ key, running }) => (running ? key : [])),
    );
    expect(running).toEqual([...new Set(running)]);
  }

  async function check() {
    for (const tab of tabs) {
      tab.session.pause();
      await tab.until(({ busy }) => !busy);
      tab.session.pause();
    }
    await profile.settled();
    for (const tab of tabs) await checkExport(tab);
    observe();
    const stopped = tabs.map(() => random.below(2) === 0);
    for (const tab of tabs.filter((_, index) => stopped[index])) tab.session.reset();
    await profile.settled();

    checkStudies();
    expect([...stored("files").keys()]).toEqual(expect.arrayContaining([...kept]));
    kept = new Set(stored("files").keys());
    for (const [index, tab] of tabs.entries()) {
      checkRuns(tab, stopped[index]);
      expect(tab.view.keepsFiles).toBe(kept.has(tab.view.loaded?.origin.filesKey));
      expect(tab.view.current?.failure ?? tab.view.storageProblem).toBeUndefined();
    }
  }

  async function reload(index) {
    const used = [...stored("listings").values(), ...stored("studies").values()].map(
      ({ own }) => own?.filesKey,
    );
    kept = new Set(
      [...kept].filter((key) => [...used, tabs[1 - index].view.loaded?.origin.filesKey].includes(key)),
    );
    tabs[index] = await reloaded(profile, tabs[index]);
  }

  for (let round = 0; round < 30; round++) {
    // Most of the actions cut a run short, so some are let finish.
    const trainer = pick(tabs);
    if (round % 4 === 0) await trained(trainer, next(trainer));
    observe();
    const asked = [];
    for (let count = 1 + random.below(4); count > 0; count--) {
      asked.push(pick(actions)(pick(tabs)));
      await wait(pick([0, 0, 5, 30, 100]));
      observe();
    }
    await Promise.all(asked);
    await check();
    if (random.below(6) > 0) continue;
    await reload(random.below(2));
    await check();
  }
  expect(finished.size).toBeGreaterThanOrEqual(8);
  expect(findings.size).toBeGreaterThan(0);
  for (const tab of tabs) tab.close();
}
