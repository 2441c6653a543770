import { ANALYSES } from "../analysis/analyses";
import { planStability } from "../analysis/features/stability";
import { type ListVerdict, judgeLists } from "../analysis/features/stability-words";
import { MOST_LISTED, type StableFeature } from "../analysis/features/tally";
import type { FeatureFindings } from "../analysis/features/which-features";
import type { FittedRun } from "../analysis/fitted-run";
import { knownAtChance, viewsSharing } from "../analysis/verdict/chance";
import type { Verdict } from "../analysis/verdict/verdict";
import { byKey } from "../common/views";
import { spelledOut } from "../common/wording";
import { at, columnOf } from "../math/matrix";
import { largest } from "../math/statistics";
import { METHODS } from "../methods/registry";

/** The lists of features that `--verdict` adds to a result, for a method that can be refitted on a user's tables. */

export type FeatureLists = {
  /** Under each view's key, for each component. */
  loadings?: Record<string, Partial<StableFeature>[][]>;
  stability?: { refits: number; rows: number; components: ListVerdict[] };
  /** Why the loadings have no intervals, and there is no `stability`. */
  unchecked?: string;
};

/** More multiply-adds than this would keep a command waiting for minutes. The page can watch and cancel them. */
const MOST_WORK = 2e11;

/** The lists are finished once there is a verdict, which for folds comes last. */
export async function featureLists(
  run: FittedRun,
  onProgress?: (share: number) => void,
): Promise<(verdict?: Verdict) => FeatureLists> {
  const [{ features, fit }, { method }] = [run, run.settings];
  const meaning =
    METHODS[method].parts && features.data.details?.design && (await ANALYSES.loadings(run, method));
  if (!meaning) return () => ({});
  const affordable = planStability(method, features, meaning.loadings[0].cols).work <= MOST_WORK;
  const { stability, whyNot }: FeatureFindings = (affordable &&
    (await ANALYSES.findings(run, method, onProgress))) || {
    whyNot:
      "The lists of features were not checked by refitting, which would take minutes for tables of this size. The page can do it.",
  };
  const lists =
    stability?.lists ??
    meaning.loadings.map((matrix, view) =>
      Array.from({ length: matrix.cols }, (_, j) =>
        largest(columnOf(matrix, j).map(Math.abs), MOST_LISTED).map((place) => ({
          feature: meaning.names[view][place],
          loading: at(matrix, place, j),
        })),
      ),
    );
  return (verdict) => {
    const evidence = verdict?.methods.find((each) => each.method === method);
    return {
      loadings: byKey<Partial<StableFeature>[][]>(features.keys, lists),
      unchecked: whyNot && spelledOut(whyNot),
      stability: stability && {
        refits: stability.refits,
        rows: stability.rows,
        components: judgeLists(
          stability,
          knownAtChance(evidence, fit.state.details[method]?.wilks),
          viewsSharing(evidence, lists.length),
        ),
      },
    };
  };
}
