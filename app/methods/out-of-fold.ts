/** Each row's components by a fit that left its fold out. */
import { grouped } from "../common/grouped";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import { at, type Matrix, pickRows, sum, zeros } from "../math/matrix";
import type { Random } from "../math/random";
import { applyLayer, type Layer } from "../models/encoder";
import type { Standing } from "../statistics/re-pairing";
import { FOLDS } from "./fitting";

/** Scores each of the `versions` of the rows. The signs follow `reference`, which holds components of view 1 alone. */
export async function outOfFold(
  versions: Pair<Matrix>[],
  rows: Standing[],
  reference: Matrix,
  random: Random,
  fit: (fitted: number[], share: number) => Promise<Pair<Layer[]>>,
): Promise<{ scores: Pair<Matrix>[]; foldOf: number[] }> {
  const groups = grouped(rows.keys(), (row) => rows[row].group);
  const folds = grouped(random.permutation(groups.length).entries(), ([place]) => place % FOLDS);
  const results = versions.map(() => mapPair(VIEWS, () => zeros(rows.length, reference.cols)));
  const foldOf: number[] = [];
  for (const [index, fold] of folds.entries()) {
    const held = fold.flatMap(([, group]) => groups[group]);
    for (const row of held) foldOf[row] = index;
    const isHeld = new Set(held);
    const fitted = [...rows.keys()].filter((row) => !isHeld.has(row));
    if (fitted.length < 3) continue;
    const layers = await fit(fitted, index / folds.length);
    const scoresOf = (view: 0 | 1, given: Matrix) =>
      layers[view].reduce((x, layer) => applyLayer(layer, x), given);
    const seen = scoresOf(0, versions[0][0]);
    const signs = Array.from({ length: seen.cols }, (_, j) =>
      sum(fitted.map((row) => at(seen, row, j) * at(reference, row, j))) < 0 ? -1 : 1,
    );
    versions.forEach((views, version) => {
      for (const view of VIEWS) {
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
