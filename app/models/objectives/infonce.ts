/**
 *   Sᵢⱼ = cos(h₁ᵢ, h₂ⱼ) / τ        loss = −(1 / 2m) Σᵢ [log softmaxⱼ(Sᵢⱼ)ᵢ + log softmaxⱼ(Sⱼᵢ)ᵢ]        (CLIP; Radford and others, 2021)
 *
 * Each row has to pick its partner out of the batch, in both directions. More views give the mean over their pairs.
 */

import { mapPair, type Pair } from "../../common/pair";
import { eachPair, pairsOf, type ViewIndex } from "../../common/views";
import {
  at,
  columnDots,
  matrixOf,
  scaled,
  squaredLengths,
  sum,
  sumOfMatrices,
  transpose,
  zeros,
  type Matrix,
} from "../../math/matrix";
import { times, timesTranspose, transposeTimes } from "../../math/products";
import { designOfPairs } from "../guidance";
import type { OutputLoss } from "./loss";

/** An output shorter than this has no direction to speak of. */
const SHORTEST = 1e-8;

export const infonce: OutputLoss = (outputs, { temperature, guided }) => {
  const design = designOfPairs(outputs.length, guided);
  const [pairs, terms] = [
    pairsOf(outputs.length),
    eachPair(outputs).map((pair) => ofPair(pair, temperature)),
  ];
  const ofView = (view: ViewIndex) =>
    terms.flatMap(({ gradients }, pair) =>
      pairs[pair].includes(view) ? scaled(gradients[pairs[pair].indexOf(view)], design[pair]) : [],
    );
  return {
    loss: sum(terms.map(({ loss }, pair) => design[pair] * loss)) / sum(design),
    gradients: outputs.map((_, view) => scaled(sumOfMatrices(ofView(view)), 1 / sum(design))),
  };
};

function ofPair(outputs: Pair<Matrix>, temperature: number) {
  const m = outputs[0].rows;
  const lengths = mapPair(outputs, (output) =>
    squaredLengths(output).map((square) => Math.max(SHORTEST, Math.sqrt(square))),
  );
  const units = mapPair(outputs, (output, view) =>
    matrixOf(m, output.cols, (i, j) => at(output, i, j) / lengths[view][i]),
  );
  const cosines = timesTranspose(...units).values;

  // No cosine passes 1, so this shift keeps every power in range.
  const powers = zeros(m, m);
  const [rowSums, columnSums] = [new Float64Array(m), new Float64Array(m)];
  for (let i = 0; i < m; i++)
    for (let j = 0; j < m; j++) {
      const power = (powers.values[i * m + j] = Math.exp((cosines[i * m + j] - 1) / temperature));
      rowSums[i] += power;
      columnSums[j] += power;
    }
  const terms = rowSums.map(
    (total, i) => Math.log(total) + Math.log(columnSums[i]) - (2 * (cosines[i * m + i] - 1)) / temperature,
  );
  const loss = sum(terms) / (2 * m);

  const softmaxes = (i: number, j: number) => at(powers, i, j) * (1 / rowSums[i] + 1 / columnSums[j]);
  const byCosine = matrixOf(m, m, (i, j) => (softmaxes(i, j) - (i === j ? 2 : 0)) / (2 * m * temperature));
  const byUnit = [times(byCosine, units[1]), transposeTimes(byCosine, units[0])];
  // Making an output longer changes no cosine, so that part of its gradient goes.
  const gradients = mapPair(units, (unit, view) => {
    const along = columnDots(transpose(unit), transpose(byUnit[view]));
    const across = (i: number, j: number) => at(byUnit[view], i, j) - along[i] * at(unit, i, j);
    return matrixOf(m, unit.cols, (i, j) => across(i, j) / lengths[view][i]);
  });
  return { loss, gradients };
}
