/** The components of the rows that a plot shows. */
import type { Views } from "../common/views";
import { timeIn } from "../data/speech/frames";
import { SPLITS } from "../data/views";
import type { Matrix } from "../math/matrix";
import { largest } from "../math/statistics";
import type { MethodName } from "../methods/registry";
import { componentsOf } from "../run/components";
import { distinctRows } from "./downstream/neighbours";
import { cached, isFinished, remember, type FittedMethod, type FittedRun } from "./fitted-run";
import { samplesOf, type RowKind } from "./held-out";
import type { Shown } from "./pictures/pixels";
import { wholePlanOf } from "./verdict/whole-plan";

export const GALLERY_ROWS = 1000;

export interface Cloud {
  rows: RowKind;
  samples: Shown[];
  components: Views<Matrix>;
}

export const heldOutCloud = cached(async ({ layers, features, split, gate }): Promise<Cloud> => {
  const rows = features.sample(split, GALLERY_ROWS);
  const components = await componentsOf(layers, features, split, rows, gate);
  return { rows: split, samples: samplesOf(features, split, rows), components };
});

/** Every row out of fold, if there is such a thing. The classical analysis holds no rows out, and plots its own fit, as textbooks do. */
export async function pooledCloud(fitted: FittedMethod): Promise<Cloud | undefined> {
  const { method, folds, finished, split } = fitted;
  if (finished && split !== "train" && wholePlanOf(fitted, method)?.plotted) {
    const { samples, components } = await (await import("./verdict/whole-sample")).scoredWhole(fitted);
    return { rows: "out-of-fold", samples, components };
  }
  if (!folds) return undefined;
  const { samples, components } = remember(fitted, folds, "pooled", () => folds.pooled());
  return components[method] && { rows: folds.on, samples, components: components[method] };
}

export async function cloudToShow(fitted: FittedMethod): Promise<Cloud> {
  return (await pooledCloud(fitted)) ?? heldOutCloud(fitted);
}

/** The two components to look at first: those that are strongest on dev rows, unless every row has a say. */
export function leadingComponents(run: FittedRun, method: MethodName): number[] {
  const dev = run.fit.state.scores[method]?.dev;
  return dev && isFinished(run) && !wholePlanOf(run, method) ? largest(Float64Array.from(dev), 2) : [0, 1];
}

/** An utterance's frames, with the split that it fell in. */
export const overTime = cached(async ({ layers, features, finished, gate }, utterance: string) => {
  for (const split of SPLITS) {
    const times = features.data.details?.rows[split]?.ids?.map((id) => timeIn(utterance, id)) ?? [];
    const all = [...times.keys()].filter((row) => times[row] !== undefined);
    if (all.length === 0) continue;
    const rows = split === "test" && !finished ? [] : all;
    const components = await componentsOf(layers, features, split, rows, gate);
    return { split, seconds: rows.map((row) => times[row]!), components };
  }
});

/** Held-out rows of which none repeats, so that each has one right partner. */
export const galleryOf = cached(async (fitted) => {
  const { layers, features, split, gate } = fitted;
  const rows = remember(fitted, features, `gallery ${split}`, () => {
    const some = features.sample(split, GALLERY_ROWS);
    return distinctRows(features.views.map((view) => features.rows(split, view, some))).map(
      (place) => some[place],
    );
  });
  const cloud = await heldOutCloud(fitted);
  // Unless some rows repeat, the cloud has done the work.
  const components =
    cloud.samples.length === rows.length
      ? cloud.components
      : await componentsOf(layers, features, split, rows, gate);
  return { rows, components, samples: samplesOf(features, split, rows) };
});
