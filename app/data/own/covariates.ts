/** Regresses covariates out of a feature, by least squares on the training rows. */
import { matrixOf, rowOf, times, timesTranspose } from "../../math/matrix";
import { whitener } from "../../math/whiten";
import type { CovariateTerm } from "../details";
import { columnKinds } from "../files/table";
import { type Remarks, badData, listed } from "./options";
import { checkNumeric } from "./roles";
import type { Samples } from "./samples";

/** Whole numbers with no more values than this are taken for codes, such as batches 1 to 4. */
const MOST_CODES = 12;
const MOST_TERMS = 500;

export interface CovariateRemover {
  terms: CovariateTerm[];
  /** Changes, in place, a feature that has been centred on the training rows. Returns each term's coefficient. */
  remove(feature: Float64Array): Float64Array;
}

interface Term extends Omit<CovariateTerm, "mean"> {
  at(pair: number): number;
}

export function covariateRemover(samples: Samples, train: number[], remarks: Remarks): CovariateRemover {
  const terms = samples.batches[0].roles.covariates.flatMap((_, index) =>
    termsOf(samples, index, train, remarks),
  );
  if (terms.length === 0) return { terms: [], remove: () => new Float64Array() };
  const most = Math.min(MOST_TERMS, train.length - 3);
  if (terms.length > most)
    throw badData(
      `The covariates make ${terms.length} terms, and ${most} is the most for ${train.length} training rows. Leave out any that has a value for each sample.`,
    );

  const means = terms.map((term) => train.reduce((sum, pair) => sum + term.at(pair), 0) / train.length);
  const design = matrixOf(terms.length, samples.count, (t, pair) => terms[t].at(pair) - means[t]);
  const onTrain = matrixOf(terms.length, train.length, (t, i) => design.values[t * samples.count + train[i]]);
  // On the training rows, the rows of `basis` are orthonormal.
  const whiten = whitener(timesTranspose(onTrain, onTrain), 1e-10);
  const basis = times(whiten, design);
  function remove(feature: Float64Array): Float64Array {
    const coefficients = new Float64Array(terms.length);
    for (let t = 0; t < basis.rows; t++) {
      const direction = basis.values.subarray(t * samples.count);
      let along = 0;
      for (const pair of train) along += direction[pair] * feature[pair];
      for (let pair = 0; pair < feature.length; pair++) feature[pair] -= along * direction[pair];
      rowOf(whiten, t).forEach((weight, term) => (coefficients[term] += along * weight));
    }
    return coefficients;
  }
  return { terms: terms.map(({ name, level, base }, t) => ({ name, level, base, mean: means[t] })), remove };
}

/** A number is one term, and a category is one for each level but the first. */
function termsOf(samples: Samples, index: number, train: number[], { notes, warnings }: Remarks): Term[] {
  const { sources, roles } = samples.batches[0];
  const { source, col } = roles.covariates[index];
  const [table, cells] = [sources[source]!, samples.texts(({ covariates }) => covariates[index])];
  const levels = new Set(train.map((pair) => cells[pair]));
  const isCode = levels.size <= MOST_CODES && [...levels].every((level) => Number.isInteger(Number(level)));
  if (columnKinds(table)[col] === "numbers" && !isCode) {
    for (const batch of samples.batches)
      checkNumeric(batch.sources[batch.roles.covariates[index].source]!, batch.roles.covariates[index].col);
    notes.push(`"${table.names[col]}" is regressed out of both views, as a number.`);
    const numbers = cells.map(Number);
    return [{ name: table.names[col], at: (pair) => numbers[pair] }];
  }
  notes.push(`"${table.names[col]}" is regressed out of both views, as ${levels.size} categories.`);
  const unseen = [...new Set(cells)].filter((level) => !levels.has(level)) as string[];
  if (unseen.length > 0)
    warnings.push(
      `No training row has "${table.names[col]}" equal to ${listed(unseen)}, so that effect stays in the held-out rows.`,
    );
  return [...levels].slice(1).map((level) => ({
    name: table.names[col],
    level,
    base: [...levels][0],
    at: (pair) => Number(cells[pair] === level),
  }));
}
