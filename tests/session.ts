/** A session with storage in memory and importers on this thread. Every reply can be made to wait. */
import { onTestFinished, vi } from "vitest";
import { Mnist } from "../app/data/mnist/mnist";
import { Backends } from "../app/run/backends";
import { Importer } from "../app/worker/import/importer";
import { Session } from "../app/worker/session/session";
import { EMPTY_VIEW } from "../app/worker/session/session-view";
import { host } from "./backends";
import { tabLinks } from "./tab-links";

const refuse = () => Promise.reject(new DOMException("", "SecurityError"));

/** One browser profile. `delay` is awaited before each call takes effect, and again before it answers. */
export function browser({ delay = async () => {}, databases = {}, links = "locks and a channel" } = {}) {
  const stores = new Map(Object.entries(databases).map(([name, entries]) => [name, new Map(entries)]));
  const state = { full: false, blocked: false, offline: false };
  const [tabs, shared] = [new Set(), tabLinks(delay)];
  const store = (name) => stores.get(name) ?? stores.set(name, new Map()).get(name);
  const slow =
    (work) =>
    async (...args) => {
      const copies = args.map((each) =>
        typeof each === "function" || each?.[0] instanceof File ? each : structuredClone(each),
      );
      await delay();
      const result = structuredClone(await work(...copies));
      await delay();
      return result;
    };

  function openStore(name) {
    const keys = () => [...store(name).keys()].sort();
    function set(key, value) {
      if (state.full) throw new DOMException("", "QuotaExceededError");
      store(name).set(key, value);
    }
    return {
      keys: slow(keys),
      values: slow(() => keys().map((key) => store(name).get(key))),
      get: slow((key) => store(name).get(key)),
      set: slow(set),
      update: slow((key, change) => set(key, change(store(name).get(key)))),
      delete: slow((all) => all.forEach((key) => store(name).delete(key))),
    };
  }

  /** Like a worker that has been ended, a stopped importer never answers. */
  function serviceOf(importer) {
    let stopped = false;
    const call = (name) => slow((...args) => (stopped ? new Promise(() => {}) : importer[name](...args)));
    return {
      take: call("take"),
      summary: call("summary"),
      dataset: call("dataset"),
      stop: () => (stopped = true),
    };
  }

  const backends = new Backends({ ...host, cores: 2 });
  onTestFinished(() => backends.close());

  function openTab() {
    const tab = { closed: false, view: EMPTY_VIEW };
    // A closed tab's calls never reach storage.
    const ownStore = (name) =>
      Object.fromEntries(
        Object.entries(openStore(name)).map(([key, call]) => [
          key,
          (...args) => (tab.closed ? new Promise(() => {}) : state.blocked ? refuse() : call(...args)),
        ]),
      );
    const { locks, channel } = shared.of(tab);
    const openAsset = (name) =>
      state.offline ? Promise.reject(new TypeError("Offline")) : host.openAsset(name);
    const needs = {
      host,
      backends,
      mnist: new Mnist(openAsset),
      openStore: ownStore,
      startImporter: () => serviceOf(new Importer(() => {})),
      ...{
        "locks and a channel": { locks, channel },
        "no channel": { locks },
        "locks that refuse": { locks: { request: refuse, query: refuse }, channel },
      }[links],
    };
    const session = new Session(needs, (changes) => (tab.view = { ...tab.view, ...changes }));
    tabs.add(tab);
    const until = (check) => vi.waitUntil(() => check(tab.view), { timeout: 60_000, interval: 2 });
    const idle = ({ busy, current, studies }) =>
      !busy && current?.status !== "running" && !studies.some(({ running }) => running);
    return Object.assign(tab, {
      session,
      until,
      ready: session.restore({}),
      async rest() {
        await until(idle);
        await session.settled();
      },
      runs: () =>
        [tab.view.current ?? [], tab.view.earlier]
          .flat()
          .filter(({ passing }) => !passing)
          .sort((a, b) => a.number - b.number),
      /** Drops files, and accepts what the dialog guesses with any `changes`. Returns the form's choices. */
      async drop(contents, changes = {}) {
        const files = Object.entries(contents).map(([name, text]) => new File([text], name));
        const importer = new Importer(() => {});
        const guessed = await importer.review({ files, slots: {}, choices: {} }, "layout");
        const slots = { ...guessed.slots, ...changes.slots };
        const { origin, choices, summary } = await importer.review(
          { files, slots, choices: { ...guessed.choices, ...changes.choices } },
          "nothing",
        );
        await session.load(serviceOf(importer), { origin, files, choices, summary });
        return { ...choices, dataset: "own", backend: "cpu" };
      },
      async exported(request, method = tab.view.current.settings.method) {
        return (await session.exportFile(tab.view.current.id, method, request)).content;
      },
      async savedFile(withRows = false) {
        return new File([await tab.exported({ what: "run", withRows })], "run.json");
      },
      close() {
        tab.closed = true;
        tabs.delete(tab);
        shared.close(tab);
        session.reset();
      },
    });
  }

  /** Resolves once every tab has stored its changes, and has heard of the others'. */
  async function settled() {
    do {
      await Promise.all([...tabs].map(({ session }) => session.settled()));
      await new Promise((resolve) => setImmediate(resolve));
    } while (!shared.quiet());
  }
  return { openTab, store, state, settled };
}
