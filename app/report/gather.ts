/** Asks the engine the same questions that the screen asks, so that a report's numbers are the screen's. */
import type { Ask } from "../analysis/analyses";
import { featureRows, type FeatureFacts } from "../analysis/features/feature-rows";
import { knownAtChance } from "../analysis/verdict/chance";
import type { Verdict } from "../analysis/verdict/verdict";
import type { Pair } from "../common/pair";
import { mapInTurn, pairsOf, viewsUpTo, type ViewIndex } from "../common/views";
import { measuredOf } from "../data/dataset";
import type { MethodName } from "../methods/registry";
import { scoresByPair, type Scores } from "../models/scores";
import { diagnosticsOf, type RunSpec } from "../run/run-spec";
import type { RunState } from "../run/run-state";

export type ReportedRun = RunSpec & { state?: RunState };

export interface ReportRequest {
  run: ReportedRun;
  method: MethodName;
  withSamples: boolean;
  /** The components that the user has put on the screen. */
  shown?: number[];
  /** The verdict on all the folds, if the run is one of them. */
  pooled?: Verdict;
  /** The runs that `pooled` is of. */
  folds: ReportedRun[];
}

export type Contents = NonNullable<Awaited<ReturnType<typeof gather>>>;

/** Features are listed for at most this many components. */
const MOST_DETAILED = 4;

/** Undefined if the search was cancelled, or the run was closed. */
export async function gather(request: ReportRequest, ask: Ask) {
  const { run, method, withSamples, pooled } = request;
  const { state, shape } = run;
  await ask("wantVerdict", true);
  const verdict = pooled ?? (await ask("verdict"));
  const ofPictures = (await ask("pictures"))?.every(Boolean);
  const findings = ofPictures ? {} : await ask("findings", method);
  const meaning = await ask("loadings", method);
  const methods = await ask("methodsText", method, { ...findings, userData: run.userData, verdict });
  const { questions, warnings } = diagnosticsOf(run, state);
  const answer = verdict && (await ask("answer", method, [...questions, ...warnings], verdict));
  if (!findings || !meaning || !methods) return undefined;
  const facts: FeatureFacts = { meaning, kept: await ask("kept", method), ...findings };

  const evidence = verdict?.methods.find((each) => each.method === method);
  const atChance = knownAtChance(evidence, state!.details[method]?.wilks);
  const real = [...state!.scores[method]!.train.keys()].filter((j) => !atChance?.includes(j));
  const detailed = ofPictures ? [] : real.slice(0, MOST_DETAILED);
  const components = [];
  for (const component of detailed) {
    const rows = measuredOf(featureRows(facts, component), shape);
    const curves =
      facts.importance &&
      (await Promise.all(rows.map(([{ view, place }]) => ask("curve", method, view, place, component))));
    components.push({ component, rows, curves });
  }
  const leading = [...new Set(request.shown ?? (await ask("leading", method)))].filter(
    (j) => j < meaning.loadings[0].cols,
  );
  const mapped = detailed.slice(0, 2);
  const pairsFor = (component: number) =>
    strongestPairs(state!.scores[method]!, meaning.names.length, component);
  const heatMaps = await mapInTurn(
    mapped.length > 0 && !shape.outcome?.isView ? pairsFor(mapped[0]) : [],
    (pair) => ask("heatMap", method, mapped, pair),
  );
  return {
    ...request,
    verdict,
    evidence,
    atChance,
    facts,
    methods,
    answer,
    components,
    leading,
    mapped,
    unlisted: ofPictures ? 0 : real.length - detailed.length,
    plotted: pairsFor(leading[0] ?? 0),
    heatMaps: heatMaps.filter((each) => each !== undefined),
    links: mapped.length > 0 ? await ask("links", method, mapped) : undefined,
    guessed: withSamples ? await ask("guessed", method) : undefined,
    clustering: evidence && (await ask("clustering", method, real)),
    variance: await ask("variance", method),
    cloud: withSamples && leading.length > 0 ? await ask("cloud", method) : undefined,
    associations: (await ask("associations", method)) ?? [],
  };
}

/** Each view with the one that it agrees with most in a component, on training rows. That shows every view in few figures. */
function strongestPairs(scores: Scores, count: number, component: number): Pair<ViewIndex>[] {
  const pairs = pairsOf(count).map((views, place) => ({
    views,
    value: scoresByPair(scores)[place].train[component],
  }));
  const ranked = pairs.toSorted((a, b) => b.value - a.value);
  const chosen = viewsUpTo(count).map((view) => ranked.find(({ views }) => views.includes(view)));
  return pairs.filter((each) => chosen.includes(each)).map(({ views }) => views);
}
