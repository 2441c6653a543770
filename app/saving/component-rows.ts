/** Every row's components, for a file. */
import type { FittedMethod } from "../analysis/fitted-run";
import { acrossSplits, type Sample } from "../analysis/held-out";
import type { Views } from "../common/views";
import { pickRows, type Matrix } from "../math/matrix";
import { componentNames, csvOf, figures } from "./tables";

export interface ComponentRows {
  samples: Sample[];
  /** Each row's split, or its fold. */
  places: string[];
  components: Views<Matrix>;
}

/** After folds they are out of fold, since the last run has seen every row. Test rows stay out of sight until a run has finished. */
export async function componentRowsOf(fitted: FittedMethod): Promise<ComponentRows> {
  const { method, features, fit, folds, crossValidation, finished, gate } = fitted;
  const count = features.measured.length;
  if (crossValidation && folds?.on === "out-of-fold") {
    const { samples, components } = (
      await folds.withEveryRow({ fit, features: async () => features }, gate)
    ).pooled();
    const order = [...samples.keys()].sort((a, b) => samples[a].key - samples[b].key);
    if (components[method])
      return {
        samples: order.map((row) => samples[row]),
        places: order.map((row) => `fold ${samples[row].fold + 1}`),
        components: components[method].slice(0, count).map((scores) => pickRows(scores, order)),
      };
  }
  const { splits, samples, components } = await acrossSplits(fitted, (split) =>
    split !== "test" || finished ? Infinity : 0,
  );
  return {
    samples,
    places: splits.flatMap(({ split, rows }) => rows.map(() => split)),
    components: components.slice(0, count),
  };
}

export function componentsCsv({ samples, places, components }: ComponentRows, keys: Views<string>): string {
  return csvOf([
    ["id", "split", "label", ...components.flatMap((scores, view) => componentNames(scores, keys, view))],
    ...samples.map(({ name, label }, row) => [
      name,
      places[row],
      label,
      ...components.flatMap((scores) => figures(scores, row)),
    ]),
  ]);
}
