import { knownAtChance } from "../../analysis/verdict/chance";
import type { Verdict } from "../../analysis/verdict/verdict";
import type { Pair } from "../../common/pair";
import { type ViewIndex, mapInTurn, pairsOf, viewsUpTo } from "../../common/views";
import type { MethodName } from "../../methods/registry";
import { type Scores, scoresByPair } from "../../models/scores";
import { diagnosticsOf } from "../../run/run-spec";
import type { RunRecord } from "../../worker/session/session-view";
import { analyse } from "../explore/use-answer";
import { awaitFindings } from "../features/await-findings";
import { type FeatureFacts, featureRows } from "../features/feature-rows";

/** Asks the engine the same questions that the screen asks, so that a report's numbers are the screen's. */

export interface ReportRequest {
  run: RunRecord;
  method: MethodName;
  withSamples: boolean;
  /** The components that the user has put on the screen. */
  shown?: number[];
  /** The verdict on all the folds, if the run is one of them. */
  pooled?: Verdict;
  /** The runs that `pooled` is of. */
  folds: RunRecord[];
}

export type Contents = NonNullable<Awaited<ReturnType<typeof gather>>>;

/** Features are listed for at most this many components. */
const MOST_DETAILED = 4;

/** Undefined if the search was cancelled, or the run was closed. */
export async function gather(request: ReportRequest, onProgress: (share: number) => void) {
  const { run, method, withSamples, pooled } = request;
  const { id, state } = run;
  await analyse(id, "wantVerdict", true);
  const verdict = pooled ?? (await analyse(id, "verdict"));
  const ofPictures = (await analyse(id, "pictures"))?.every(Boolean);
  const findings = ofPictures ? {} : await awaitFindings(id, method, onProgress);
  const meaning = await analyse(id, "loadings", method);
  const methods = await analyse(id, "methodsText", method, { ...findings, userData: run.userData, verdict });
  const { questions, warnings } = diagnosticsOf(run, state);
  const answer = verdict && (await analyse(id, "answer", method, [...questions, ...warnings], verdict));
  if (!findings || !meaning || !methods) return undefined;
  const facts: FeatureFacts = { meaning, kept: await analyse(id, "kept", method), ...findings };

  const evidence = verdict?.methods.find((each) => each.method === method);
  const atChance = knownAtChance(evidence, state!.details[method]?.wilks);
  const real = [...state!.scores[method]!.train.keys()].filter((j) => !atChance?.includes(j));
  const detailed = ofPictures ? [] : real.slice(0, MOST_DETAILED);
  const components = [];
  for (const component of detailed) {
    const rows = featureRows(facts, component);
    const curves =
      facts.importance &&
      (await Promise.all(
        rows.map(([{ view, place }]) => analyse(id, "curve", method, view, place, component)),
      ));
    components.push({ component, rows, curves });
  }
  const leading = [...new Set(request.shown ?? (await analyse(id, "leading", method)))].filter(
    (j) => j < meaning.loadings[0].cols,
  );
  const mapped = detailed.slice(0, 2);
  const pairsFor = (component: number) =>
    strongestPairs(state!.scores[method]!, meaning.names.length, component);
  const heatMaps = await mapInTurn(mapped.length > 0 ? pairsFor(mapped[0]) : [], (pair) =>
    analyse(id, "heatMap", method, mapped, pair),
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
    variance: await analyse(id, "variance", method),
    cloud: withSamples && leading.length > 0 ? await analyse(id, "cloud", method) : undefined,
    associations: (await analyse(id, "associations", method)) ?? [],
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
