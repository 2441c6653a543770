/** The lists of features that `--verdict` adds to a result, for a method that can be refitted on a user's tables. */
import { ANALYSES } from "../analysis/analyses";
import { featureRows } from "../analysis/features/feature-rows";
import { judgeLists, type ListVerdict } from "../analysis/features/stability-words";
import { MOST_LISTED, type StableFeature } from "../analysis/features/tally";
import type { FittedRun } from "../analysis/fitted-run";
import { knownAtChance, viewsSharing } from "../analysis/verdict/chance";
import type { Verdict } from "../analysis/verdict/verdict";
import { byKey } from "../common/views";
import { spelledOut } from "../common/wording";
import { at } from "../math/matrix";
import { METHODS } from "../methods/registry";

type Listed = Partial<StableFeature> & { weight?: number; kept?: boolean };

/** Under each view's key, for each component. */
export type Signature = Record<string, { feature: string; weight: number }[][]>;

export type FeatureLists = {
  /** Under each view's key, for each component. */
  loadings?: Record<string, Listed[][]>;
  stability?: { refits: number; rows: number; components: ListVerdict[] };
  /** Why the loadings have no intervals, and there is no `stability`. */
  unchecked?: string;
};

export async function featureLists(
  run: FittedRun,
  verdict?: Verdict,
  onProgress?: (share: number) => void,
): Promise<FeatureLists> {
  const [{ features, fit }, { method }] = [run, run.settings];
  const meaning =
    METHODS[method].parts && features.data.details?.design && (await ANALYSES.loadings(run, method));
  if (!meaning) return {};
  const { stability, whyNot } = (await ANALYSES.affordableFindings(run, method, onProgress)) ?? {};
  const kept = await ANALYSES.kept(run, method);
  const components = Array.from({ length: meaning.loadings[0].cols }, (_, j) =>
    featureRows({ meaning, kept, stability }, j),
  );
  const lists = features.measured.map((view) =>
    components.map((rows): Listed[] =>
      rows[view]
        .filter((row, place) => place < MOST_LISTED || row.kept)
        .sort((a, b) => Math.abs(b.loading) - Math.abs(a.loading))
        .map(({ name, loading, low, high, selected, weight, kept }) => ({
          feature: name,
          loading,
          low,
          high,
          selected,
          weight,
          kept,
        })),
    ),
  );
  const evidence = verdict?.methods.find((each) => each.method === method);
  return {
    loadings: byKey(features.keys.slice(0, lists.length), lists),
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
}

/** The features that each component keeps, by the size of their weights. */
export async function signatureOf(run: FittedRun): Promise<Signature | undefined> {
  const [{ features, fit }, { method }] = [run, run.settings];
  const kept = await ANALYSES.kept(run, method);
  if (!kept) return undefined;
  const lists = features.measured.map((view) => {
    const { names } = features.preprocessors[view];
    const [{ weights }] = fit.encoders[method]![view];
    return kept[view].map((places, j) =>
      places
        .map((place) => ({ feature: names[place], weight: at(weights, j, place) }))
        .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)),
    );
  });
  return byKey(features.keys.slice(0, lists.length), lists);
}
