/** What `--json` prints. It holds no timing, so identical runs print identical text. */
import type { Clustering } from "../analysis/downstream/clustering";
import type { Classification, Retrieval } from "../analysis/downstream/downstream";
import type { Coefficients } from "../analysis/features/loadings";
import type { Explained } from "../analysis/features/variance";
import type { OutcomeAssessment } from "../analysis/prediction/assessment";
import type { PlainAnswer } from "../analysis/verdict/answer";
import type { Association } from "../analysis/verdict/associations";
import type { Verdict } from "../analysis/verdict/verdict";
import { doubtOf } from "../common/diagnostics";
import { badInput } from "../common/errors";
import { grouped } from "../common/grouped";
import { byKey, eachPair } from "../common/views";
import { measuredOf } from "../data/dataset";
import { mapSplits, type BySplit, type SplitName } from "../data/views";
import { sum } from "../math/matrix";
import { mean, spread } from "../math/statistics";
import { inSentence } from "../methods/registry";
import { scoresByPair } from "../models/scores";
import { formatSettings, viewKeysOf, type Choices } from "../run/choices";
import { printedDiagnostic, withFlags } from "../run/command-line";
import { ceilingOf, scheduleOf } from "../run/preflight";
import { diagnosticsOf } from "../run/run-spec";
import type { SavedRun } from "../saving/saved-run";
import type { FeatureLists, Signature } from "./feature-lists";
import type { Trial } from "./study";
import type { Uses } from "./uses";

export type RunResult = ReturnType<typeof resultOf> &
  FeatureLists & {
    /** These two are under each view's key. */
    variance?: Record<string, Explained[]>;
    coefficients?: Record<string, Coefficients>;
    retrieval?: Retrieval;
    classification?: Classification;
    tracks?: Association[];
    best?: Choices;
    trials?: Trial[];
    answer?: PlainAnswer;
    verdict?: Verdict;
    prediction?: OutcomeAssessment;
    clustering?: Clustering;
    /** For a method that selects features. */
    signature?: Signature;
  };

export function resultOf(run: SavedRun) {
  const [{ settings, shape, userData, preprocessors }, { state }] = [run, run.fit];
  const { method } = settings;
  const scores = state.scores[method];
  if (!scores) throw badInput(`This run stopped before ${inSentence(method)} had a score.`);
  const [correlations, keys] = [mapSplits(scores, (each) => each), viewKeysOf(settings)];
  const widths = preprocessors.map(({ names }) => names.length);
  const { questions, warnings, notes } = diagnosticsOf(run, state);
  const ceiling = ceilingOf(settings, correlations.train.length);
  return {
    method,
    backend: state.backend,
    k: correlations.train.length,
    settings: formatSettings(settings),
    rows: { ...shape.rows, dropped: userData ? userData.dropped : 0 },
    views: measuredOf(keys, shape).map((name, view) => ({ name, features: widths[view] })),
    features: byKey(measuredOf(keys, shape), widths),
    ...(userData?.viewNames && { viewNames: byKey(keys, userData.viewNames) }),
    correlations,
    total: mapSplits(correlations, sum),
    pairs: eachPair(keys).map((views, pair) => ({
      views,
      correlations: mapSplits(scoresByPair(scores)[pair], (each) => each),
    })),
    ...(scheduleOf(settings) && {
      iterations: state.iteration,
      converged: state.converged,
      bestIteration: state.bestIteration,
    }),
    ...state.details[method],
    ...(ceiling && { trueTotal: sum(ceiling) }),
    warnings: [...questions, ...warnings].map(withFlags),
    notes: notes.map(withFlags),
    diagnostics: [...questions, ...warnings, ...notes].map(printedDiagnostic),
  };
}

export type FoldsResult = ReturnType<typeof overFolds> &
  FeatureLists &
  Pick<RunResult, "answer" | "verdict" | "prediction" | "clustering" | "signature"> & {
    /** The model that was then fitted to every row, if one was wanted. */
    final?: Pick<RunResult, "settings" | "rows">;
  };

/** The figures are means. A component that a fold lacks counts as 0 there, so that the components add up to the total. */
export function overFolds(folds: RunResult[]) {
  const [{ method, backend, settings, rows, views, features, viewNames, total, pairs, trueTotal }] = folds;
  const k = Math.max(...folds.map((fold) => fold.k));
  const bySplit = <T>(figure: (split: SplitName) => T): BySplit<T> => ({
    train: figure("train"),
    dev: total.dev === null ? null : figure("dev"),
    test: total.test === null ? null : figure("test"),
  });
  const totals = (split: SplitName) => folds.map((fold) => fold.total[split]!);
  const means = (figure: (fold: RunResult, component: number) => number | undefined) =>
    Array.from({ length: k }, (_, j) => mean(folds.map((fold) => figure(fold, j) ?? 0)));
  function varianceOf(view: string): Explained[] {
    const [own, others] = (["own", "others"] as const).map((by) =>
      means((fold, j) => fold.variance?.[view][j]?.[by]),
    );
    return own.map((each, j) => ({ own: each, others: others[j] }));
  }
  // A setting that the folds chose differently is given only with each of them.
  const shared = Object.entries(settings).filter(([name, text]) =>
    folds.every((fold) => fold.settings[name as keyof Choices] === text),
  );
  return {
    method,
    backend,
    k,
    settings: Object.fromEntries(shared),
    rows,
    views,
    features,
    viewNames,
    correlations: bySplit((split) => means((fold, j) => fold.correlations[split]?.[j])),
    total: bySplit((split) => mean(totals(split))),
    pairs: pairs.map((each, pair) => ({
      views: each.views,
      correlations: bySplit((split) => means((fold, j) => fold.pairs[pair].correlations[split]?.[j])),
    })),
    variance: Object.fromEntries(views.map(({ name }) => [name, varianceOf(name)])),
    spread: bySplit((split) => spread(totals(split))),
    trueTotal,
    warnings: [...new Set(folds.flatMap(({ warnings }) => warnings))],
    notes: [...new Set(folds.flatMap(({ notes }) => notes))],
    diagnostics: grouped(
      folds.flatMap(({ diagnostics }) => diagnostics),
      ({ message }) => message,
    ).map(([first]) => first),
    folds,
  };
}

export interface SweepResult {
  /** A run that failed has only its reason. */
  runs: ({ label: string; changes: Choices; uses?: Uses } & (RunResult | { failure: string }))[];
}

export type StudyResult = RunResult | FoldsResult | SweepResult;

/** With the questions that were left unanswered, which the page has as buttons. */
export function withDoubts(verdict: Verdict | undefined, { diagnostics }: RunResult): Verdict | undefined {
  const doubts = diagnostics.flatMap(({ severity, message }) =>
    severity === "question" ? doubtOf(message) : [],
  );
  return verdict && { ...verdict, sentences: [...doubts, ...verdict.sentences] };
}
