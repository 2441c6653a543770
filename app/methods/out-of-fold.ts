/** Each row's components by a fit that left its fold out. */
import { grouped } from "../common/grouped";
import type { ViewIndex, Views } from "../common/views";
import { type Matrix, at, pickRows, stacked, zeros } from "../math/matrix";
import type { Random } from "../math/random";
import { type Layer, applyLayer } from "../models/encoder";
import { signingViews, signsFollowing } from "../models/signs";
import type { Standing } from "../statistics/re-pairing";
import { FOLDS } from "./fitting";

/** Scores each of the `versions` of the rows. The signs follow `reference`, which holds every row's components by another fit. */
export async function outOfFold(
  versions: Views<Matrix>[],
  rows: Standing[],
  reference: Views<Matrix>,
  random: Random,
  fit: (fitted: number[], share: number) => Promise<Views<Layer[]>>,
): Promise<{ scores: Views<Matrix>[]; foldOf: number[] }> {
  const groups = grouped(rows.keys(), (row) => rows[row].group);
  const folds = grouped(random.permutation(groups.length).entries(), ([place]) => place % FOLDS);
  const results = versions.map((views) => views.map(() => zeros(rows.length, reference[0].cols)));
  const foldOf: number[] = [];
  for (const [index, fold] of folds.entries()) {
    const held = fold.flatMap(([, group]) => groups[group]);
    for (const row of held) foldOf[row] = index;
    const isHeld = new Set(held);
    const fitted = [...rows.keys()].filter((row) => !isHeld.has(row));
    if (fitted.length < 3) continue;
    const layers = await fit(fitted, index / folds.length);
    const scoresOf = (view: ViewIndex, given: Matrix) =>
      layers[view].reduce((x, layer) => applyLayer(layer, x), given);
    const signs = signsFollowing(
      stacked(signingViews(reference).map((scores) => pickRows(scores, fitted))),
      stacked(signingViews(versions[0]).map((given, view) => scoresOf(view, pickRows(given, fitted)))),
    );
    versions.forEach((views, version) => {
      for (const view of views.keys()) {
        const [scores, { cols, values }] = [
          scoresOf(view, pickRows(views[view], held)),
          results[version][view],
        ];
        held.forEach((row, i) =>
          signs.forEach((sign, j) => (values[row * cols + j] = sign * at(scores, i, j))),
        );
      }
    });
  }
  return { scores: results, foldOf };
}
