import { describe, expect, test } from "vitest";
import { browser } from "../../../tests/session";
import { DATA, MODEL, reloaded, SYNTHETIC, trained } from "../../../tests/session-runs";
import { Random } from "../../math/random";
import { formatSettings, resolveSettings } from "../../run/choices";
import { fromFile, fromHead } from "../../saving/conversion";
import { readRunFile } from "../../saving/run-file";

describe("random actions, with replies delayed and out of order", () => {
  test.each([1, 2, 3, 4, 5, 6])("lose and mix nothing, with seed %i", async (seed) => {
    const [random, timing] = [new Random(seed), new Random(seed, 1)];
    const wait = (ms) => new Promise((resolve) => (ms > 0 ? setTimeout(resolve, ms) : setImmediate(resolve)));
    const profile = browser({ delay: () => wait(timing.below(8) === 0 ? timing.below(12) : 0) });
    const pick = (items) => items[random.below(items.length)];
    let tab = profile.openTab();
    let [form, made] = [SYNTHETIC, 0];
    /** Under a run's number: what it was made with, its scores once it has finished, and its weights. */
    const [seeds, finished, weights, deleted] = [new Map(), new Map(), new Map(), new Set()];
    const files = [];

    function observe() {
      for (const run of tab.runs()) {
        expect(run.settings.seed).toBe(seeds.get(run.number) ?? run.settings.seed);
        seeds.set(run.number, run.settings.seed);
        if (run.status === "finished" && !finished.has(run.number))
          finished.set(run.number, run.state.scores);
      }
    }

    const next = (changes) => ({ ...form, ...MODEL, seed: String(1 + (++made % 7)), ...changes });
    const actions = [
      () => tab.session.train(next()),
      () => tab.session.train(next({ iterations: "40" })),
      () => tab.session.train(next(), { singleStep: true }),
      () => tab.session.train(next({ folds: "2", iterations: "2" })),
      () => tab.session.study(next(), { kind: "sweep", name: "hidden", values: pick(["2 3", "2 oops"]) }),
      () => tab.session.pause(),
      () => tab.session.play(true),
      () => tab.session.play(false),
      () => tab.session.extend(3),
      () => tab.session.extend(30),
      () => tab.session.reset(),
      () => tab.runs().length > 0 && tab.session.open(pick(tab.runs()).id),
      () => tab.runs().length > 0 && tab.session.open(pick(tab.runs()).id),
      () => files.length > 0 && tab.session.openFile(pick(files)),
      () => tab.view.studies.length > 0 && tab.session.resumeStudy(pick(tab.view.studies).key),
      () => tab.session.keepFiles(random.below(3) > 0),
      () => tab.session.undo(),
      () => {
        const run = pick(tab.runs());
        if (run) deleted.add(run.number);
        return run && tab.session.remove([run.id]);
      },
      async () => void (form = await tab.drop(pick(DATA))),
    ];

    async function check() {
      tab.session.pause();
      await tab.until(({ busy }) => !busy);
      tab.session.pause();
      // A paused run may still finish the iteration that it is in, so what is stored is compared once it is closed.
      const { current } = tab.view;
      if (current?.status === "finished" && !current.passing && !tab.view.study?.running) {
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
        files.push(file);
      }
      observe();
      const stopped = random.below(2) === 0;
      if (stopped) tab.session.reset();
      await tab.session.settled();
      await wait(0);

      const listed = new Map(tab.runs().map((run) => [run.number, run]));
      expect(listed.size).toBe(tab.runs().length);
      for (const [number, scores] of finished) {
        if (deleted.has(number) && !listed.has(number)) continue;
        expect(listed.get(number)).toMatchObject({ status: "finished", state: { scores } });
      }
      const resting = tab.runs().filter((run) => run !== tab.view.current || run.status === "finished");
      for (const { key, number, state, settings, userData } of resting) {
        const [listing, run] = [
          profile.store("dcca-lab-listings").get(key),
          fromFile(profile.store("dcca-lab-runs").get(key)),
        ];
        for (const stored of [fromHead(listing).state, run.fit.state])
          expect([stored.scores, stored.iteration, stored.iterations]).toEqual([
            state.scores,
            state.iteration,
            settings.iterations,
          ]);
        expect([listing.place.number, run.settings.seed, run.settings.iterations]).toEqual([
          number,
          settings.seed,
          settings.iterations,
        ]);
        if (userData && !profile.store("dcca-lab-files").has(userData.filesKey))
          expect(run.fit.encoders.kcca).toBeUndefined();
        if (state.phase !== "finished") continue;
        expect(run.fit.encoders.dcca).toEqual(weights.get(number) ?? expect.anything());
        weights.set(number, run.fit.encoders.dcca);
      }
      if (stopped)
        expect([...profile.store("dcca-lab-listings").keys()].sort()).toEqual(
          resting.map(({ key }) => key).sort(),
        );
      expect(tab.view.keepsFiles).toBe(profile.store("dcca-lab-files").has(tab.view.loaded?.origin.filesKey));
      expect(tab.view.current?.failure ?? tab.view.storageProblem).toBeUndefined();
    }

    for (let round = 0; round < 30; round++) {
      // Most of the actions cut a run short, so some are let finish.
      if (round % 4 === 0) await trained(tab, next());
      observe();
      const asked = [];
      for (let count = 1 + random.below(3); count > 0; count--) {
        asked.push(pick(actions)());
        await wait(pick([0, 0, 5, 30, 150]));
        observe();
      }
      await Promise.all(asked);
      await check();
      if (random.below(6) > 0) continue;
      [tab, form] = [await reloaded(profile, tab), SYNTHETIC];
      await check();
    }
    expect(finished.size).toBeGreaterThanOrEqual(8);
    tab.close();
  });
});
