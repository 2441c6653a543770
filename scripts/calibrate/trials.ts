/** Runs one design many times, through the same code as `dcca-lab run --verdict`. */
import { standsOut } from "../../app/analysis/verdict/chance";
import { serveThread } from "../../app/backend/cpu/thread";
import { bySeverity } from "../../app/common/diagnostics.ts";
import { prepare } from "../../app/data/prepare";
import { tablesOfSimulation } from "../../app/data/simulated/false-links";
import { nodeHost } from "../../app/hosts/node-host";
import { Random } from "../../app/math/random";
import type { MethodName } from "../../app/methods/registry";
import { resolveSettings } from "../../app/run/choices";
import { withFlags } from "../../app/run/command-line";
import type { Host } from "../../app/run/host";
import { runHeadless } from "../../app/study/headless";
import type { RunResult } from "../../app/study/result";
import { ALL_DESIGNS } from "./designs.ts";

/** The data sets are so small that one thread, and this one, is quickest. */
const host: Host = {
  ...nodeHost("", ""),
  cores: 1,
  startThread() {
    const { port1, port2 } = new MessageChannel();
    serveThread(port1);
    return { endpoint: port2, stop: () => port1.close() };
  },
};

function tablesFor(name: string, seed: number) {
  return tablesOfSimulation(
    ALL_DESIGNS[name].draw(new Random(seed, ...Array.from(name, (letter) => letter.charCodeAt(0)))),
  );
}

const seedsOf = (count: number, first: number) => Array.from({ length: count }, (_, index) => first + index);

/** In how many of the data sets the verdict finds anything, with the design declared. */
export async function findings(name: string, method: MethodName, count: number, first = 1): Promise<number> {
  let found = 0;
  for (const seed of seedsOf(count, first)) {
    const tables = tablesFor(name, seed);
    const choices = {
      ...ALL_DESIGNS[name].declared,
      dataset: "own",
      method,
      backend: "cpu",
      seed: String(seed),
    };
    const source = { origin: { name, files: [], slots: {} }, tables: async () => tables };
    const { verdict, prediction } = (await runHeadless(host, choices, {
      source,
      verdict: "alone",
    })) as RunResult;
    found += Number(
      prediction
        ? standsOut(prediction)
        : verdict!.pairs!.slice(ALL_DESIGNS[name].thirdApart ? 1 : 0).some(({ linked }) => linked),
    );
  }
  return found;
}

/** In how many a warning is raised: the one that is due when the design is undeclared, and any when it is declared. */
export function warnings(name: string, count: number, first = 1): { undeclared?: number; declared: number } {
  const { declared, undeclared } = ALL_DESIGNS[name];
  const raised = (choices = {}, words = "") =>
    seedsOf(count, first).filter((seed) => {
      const { diagnostics } = prepare(
        tablesFor(name, seed),
        resolveSettings({ ...choices, dataset: "own", seed: String(seed) }),
      );
      return bySeverity(diagnostics).questions.some((each) => withFlags(each).includes(words));
    }).length;
  return { undeclared: undeclared && raised(...undeclared), declared: raised(declared) };
}

/** The most findings among so many data sets that a true `rate` gives, in all but 1 case in 1,000. */
export function mostByChance(count: number, rate = 0.05): number {
  let [most, term, below] = [0, (1 - rate) ** count, 0];
  for (; (below += term) < 0.999; most++) term *= ((count - most) / (most + 1)) * (rate / (1 - rate));
  return most;
}
