/**
 * Everything that can be asked of a run, finished or not. The page, the command and the library all ask here.
 * What the first screen does not need loads when it is asked for.
 */
import type { Diagnostic } from "../common/diagnostics";
import type { ViewIndex } from "../common/views";
import type { MethodName } from "../methods/registry";
import { shapeFor } from "../run/preflight";
import { cloudToShow, leadingComponents, overTime } from "./clouds";
import { explainedBy } from "./downstream/completion";
import { matchesOf } from "./downstream/matches";
import { fittedMethod, onUnseenRows, type FittedMethod, type FittedRun } from "./fitted-run";
import type { Sample } from "./held-out";
import { pixelsOf } from "./pictures/pixels";
import { componentsAtChance } from "./verdict/chance";
import type { Verdict } from "./verdict/verdict";

/** The answer is undefined while the method has no weights. */
function ofMethod<Args extends unknown[], T>(
  load: () => Promise<(fitted: FittedMethod, ...args: Args) => T>,
) {
  return async (run: FittedRun, method: MethodName, ...args: Args) => {
    const [analyse, fitted] = [await load(), fittedMethod(run, method)];
    return fitted && (await analyse(fitted, ...args));
  };
}

/** The same for a question about held-out rows. */
const ofUnseen: typeof ofMethod =
  (load) =>
  async (run, method, ...args) => {
    const unseen = onUnseenRows(run);
    return unseen && ofMethod(load)(unseen, method, ...args);
  };

const downstream = () => import("./downstream/downstream");
const features = () => import("./features/which-features");
const loadings = () => import("./features/loadings");
const verdict = () => import("./verdict/run-verdict");

export const ANALYSES = {
  pictures: (run: FittedRun) => pixelsOf(run).signed(),
  withPixels: (run: FittedRun, samples: Sample[]) => pixelsOf(run).added(samples),
  cloud: ofUnseen(async () => cloudToShow),
  leading: leadingComponents,
  overTime: ofMethod(async () => overTime),
  async map(run: FittedRun, method: MethodName | undefined, view: ViewIndex | "shared") {
    const unseen = onUnseenRows(run);
    return unseen && (await import("./pictures/space-map")).mapOf(unseen, method, view);
  },
  firstLayer: ofMethod(async () => (await import("./pictures/first-layer")).firstLayerOf),
  convolutions: ofMethod(async () => (await import("./pictures/convolutions")).convolutionsOf),
  explained: ofUnseen(async () => explainedBy),
  matches: ofUnseen(async () => matchesOf),
  retrieval: ofUnseen(async () => (await downstream()).retrievalOf),
  classification: ofUnseen(async () => (await downstream()).classificationOf),
  clustering: ofUnseen(async () => (await import("./downstream/clustering")).clusteringOf),
  clusterMap: ofUnseen(async () => (await import("./downstream/clustering")).clusterMapOf),
  viewPrediction: ofUnseen(async () => (await import("./prediction/view-prediction")).viewPredictionOf),
  guessed: ofUnseen(async () => (await import("./prediction/guessed-rows")).guessedRows),
  links: ofMethod(async () => (await import("./features/links")).linksOf),
  loadings: ofMethod(async () => (await loadings()).loadingsOf),
  variance: ofUnseen(async () => (await import("./features/variance")).varianceOf),
  coefficients: async (run: FittedRun) => (await loadings()).coefficientsOf(run),
  kept: ofMethod(async () => (await features()).keptFeatures),
  findings: ofMethod(async () => (await features()).findingsOf),
  affordableFindings: ofMethod(async () => (await features()).affordableFindings),
  findingsProgress: ofMethod(async () => (await features()).progressOf),
  cancelFindings: ofMethod(async () => (await features()).cancelFindings),
  heatMap: ofMethod(async () => (await features()).leadingHeatMap),
  curve: ofUnseen(async () => (await features()).featureCurve),
  methodsText: ofMethod(async () => (await import("./methods-text")).methodsParagraph),
  associations: ofMethod(async () => (await import("./verdict/associations")).associationsOf),
  verdict: async (run: FittedRun) => (await verdict()).verdictOf(run),
  wantVerdict: async (run: FittedRun, wanted: boolean) => (await verdict()).wantVerdict(run, wanted),
  /** For a run that is one of several folds, `pooled` is the verdict on them all. */
  async answer(
    run: FittedRun,
    method: MethodName,
    diagnostics: Pick<Diagnostic, "code" | "severity">[],
    pooled?: Verdict,
  ) {
    const [found, fitted] = [pooled ?? (await (await verdict()).verdictOf(run)), fittedMethod(run, method)];
    return found && fitted && (await import("./verdict/answer")).answerOf(fitted, found, diagnostics);
  },
  canJudge: async (run: FittedRun) => (await verdict()).canJudge(run),
  atChance: ofMethod(async () => atChance),
  /** A row that is in no group counts as one. */
  devGroups: ({ features }: FittedRun) =>
    new Set(features.data.details?.rows.dev?.groups).size || features.count("dev"),
};

/** So many standard errors above 0, a correlation of independent rows is beyond doubt, and needs no test. */
const BEYOND_DOUBT = 8;

/** The components, counted from 0, that the verdict cannot tell from chance. */
async function atChance(fitted: FittedMethod): Promise<number[] | undefined> {
  const { method, fit, features, settings, split, finished } = fitted;
  const [scores, rows] = [fit.state.scores[method]?.[split], shapeFor(settings)?.rows[split]];
  if (!finished || !scores) return undefined;
  if (!features.data.details?.design && rows && Math.min(...scores) > BEYOND_DOUBT / Math.sqrt(rows))
    return [];
  const evidence = (await (await verdict()).verdictOf(fitted))?.methods.find(
    (each) => each.method === method,
  );
  return evidence && componentsAtChance(evidence);
}

export type Analysis = keyof typeof ANALYSES;
export type ArgumentsOf<Name extends Analysis> = (typeof ANALYSES)[Name] extends (
  run: FittedRun,
  ...args: infer Args
) => unknown
  ? Args
  : never;
export type AnswerTo<Name extends Analysis> = Awaited<ReturnType<(typeof ANALYSES)[Name]>>;

/** Asks about one run, wherever that is held. */
export type Ask = <Name extends Analysis>(
  name: Name,
  ...args: ArgumentsOf<Name>
) => Promise<AnswerTo<Name> | undefined>;
