/** Answers "which features carry it?" for one method of a finished run. The slow part can be watched and cancelled. */
import { Gate } from "../../common/gate";
import type { Pair } from "../../common/pair";
import type { ViewIndex, Views } from "../../common/views";
import type { Wording } from "../../common/wording";
import { columnOf } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { GALLERY_ROWS, heldOutCloud } from "../clouds";
import { cached, fittedMethod, onUnseenRows, type FittedMethod } from "../fitted-run";
import type { HeatMap } from "./heat-map";
import { curveOfFeature, importanceOf, type Importance } from "./importance";
import { loadingsOf } from "./loadings";
import { planStability, stabilityOf, type Stability } from "./stability";

export interface FeatureFindings {
  stability?: Stability;
  importance?: Importance;
  /** Why there is neither. */
  whyNot?: Wording;
}

const searchOf = cached(
  (): { share?: number; gate?: Gate; pending?: Promise<FeatureFindings>; found?: FeatureFindings } => ({}),
);

async function search(fitted: FittedMethod, onProgress: (share: number) => void): Promise<FeatureFindings> {
  const { method } = fitted;
  if (METHODS[method].parts) return stabilityOf(fitted, (await loadingsOf(fitted)).loadings, onProgress);
  const run = onUnseenRows(fitted);
  const unseen = run && fittedMethod(run, method);
  return !unseen || unseen.split === "train"
    ? { whyNot: "Importance is measured on held-out rows, and this run has none." }
    : { importance: await importanceOf(unseen, unseen.split, onProgress) };
}

/** Stability for a method that can be refitted, and importance for any other. Undefined if it is cancelled. */
export async function findingsOf(
  fitted: FittedMethod,
  onProgress?: (share: number) => void,
): Promise<FeatureFindings | undefined> {
  if (!fitted.finished) return undefined;
  const state = searchOf(fitted);
  // The loadings outlast a search that is cancelled, so they must not share its gate.
  await loadingsOf(fitted);
  if (!state.pending) {
    const gate = fitted.gate.inner();
    const tell = (share: number) => {
      state.share = share;
      onProgress?.(share);
    };
    Object.assign(state, { gate, share: 0, pending: search({ ...fitted, gate }, tell) });
  }
  const { gate, pending } = state;
  try {
    return (state.found = await pending);
  } catch (error) {
    if (state.gate === gate) state.pending = undefined;
    if (!gate!.signal.aborted || fitted.gate.signal.aborted) throw error;
  }
}

/** More multiply-adds than this would keep a command waiting for minutes. The page can watch and cancel them. */
const MOST_WORK = 2e11;

/** The same, unless the refits would take too long. */
export async function affordableFindings(
  fitted: FittedMethod,
  onProgress?: (share: number) => void,
): Promise<FeatureFindings | undefined> {
  const { method, features, fit } = fitted;
  if (
    !METHODS[method].parts ||
    planStability(method, features, fit.state.scores[method]!.train.length).work <= MOST_WORK
  )
    return findingsOf(fitted, onProgress);
  return {
    whyNot:
      "The lists of features were not checked by refitting, which would take minutes for tables of this size. The page can do it.",
  };
}

export const findingsSoFar = (fitted: FittedMethod) => searchOf(fitted).found;

/** From 0 to 1. */
export const progressOf = (fitted: FittedMethod) => searchOf(fitted).share ?? 0;

export function cancelFindings(fitted: FittedMethod): void {
  const state = searchOf(fitted);
  if (state.found) return;
  state.gate?.abort();
  state.pending = undefined;
}

/** For each view and component, the features that the method kept, if it selects any. */
export function keptFeatures({ method, layers }: FittedMethod): Views<number[][]> | undefined {
  const { selection } = METHODS[method];
  return selection && layers.map(selection);
}

/** The features are led by their importance once that is known, and otherwise by being kept, and then by their loadings. */
export async function leadingHeatMap(
  fitted: FittedMethod,
  components: number[],
  views: Pair<ViewIndex> = [0, 1],
): Promise<HeatMap> {
  const strengths =
    searchOf(fitted).found?.importance?.falls ??
    (await loadingsOf(fitted)).loadings.map(({ rows, cols, values }, view) => {
      const sizes = { rows, cols, values: values.map(Math.abs) };
      keptFeatures(fitted)?.[view].forEach((places, j) =>
        places.forEach((place) => sizes.values[place * cols + j]++),
      );
      return sizes;
    });
  return (await import("./heat-map")).heatMapOf(fitted.features, strengths, components, views);
}

/** A component against one feature, on held-out rows. */
export async function featureCurve(
  fitted: FittedMethod,
  view: ViewIndex,
  feature: number,
  component: number,
) {
  const { features, split } = fitted;
  const values = Float64Array.from(
    features.sample(split, GALLERY_ROWS),
    (row) => features.rows(split, view, [row]).values[feature],
  );
  return curveOfFeature(values, columnOf((await heldOutCloud(fitted)).components[view], component));
}
