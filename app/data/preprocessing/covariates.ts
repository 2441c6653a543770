/** Regresses covariates out of a feature, by least squares on the training rows. */
import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { bothViews } from "../../common/views";
import { type Matrix, at, matrixOf, plusIdentity, rowOf, scaled, transpose, zeros } from "../../math/matrix";
import { times, timesTranspose, transposeTimes } from "../../math/products";
import { whitener } from "../../math/whiten";
import { type Column, checkNumeric } from "../columns/roles";
import { isCategory } from "../columns/sample-columns";
import { type SourceColumn, sourceColumn } from "../columns/source-columns";
import type { Batch, Samples } from "../samples/samples";
import type { CovariateTerm } from "./preprocessor";

const MOST_TERMS = 500;

export interface CovariateRemover {
  terms: CovariateTerm[];
  /** For each term, the cell of each pair. */
  cells: (string | undefined)[][];
  /** A column for each term, and a row for each pair. */
  design: Matrix;
  /** The covariates that are categories. */
  categorical: Column[];
  /**
   * Changes, in place, a feature that has been centred on the training rows. The `missing` pairs take no part in the
   * fit, and are left at 0. `shift` is then what the fit adds to the mean.
   */
  remove(feature: Float64Array, missing: number[]): { coefficients: Float64Array; shift: number };
}

interface Term {
  term: Omit<CovariateTerm, "mean">;
  cells: (string | undefined)[];
  at(pair: number): number;
}

/** `files` is the batch before any context windows, whose columns are those of the files. */
export function covariateRemover(
  samples: Samples,
  files: Batch,
  train: number[],
  diagnostics: Diagnostic[],
): CovariateRemover {
  const { covariates } = samples.batches[0].roles;
  const each = covariates.map((_, index) =>
    termsOf(samples, index, sourceColumn(files.sources, files.roles.covariates[index]), train, diagnostics),
  );
  const terms = each.flat();
  const categorical = covariates.filter((_, index) => each[index][0]?.term.level !== undefined);
  if (terms.length === 0) {
    const remove = () => ({ coefficients: new Float64Array(), shift: 0 });
    return { terms: [], cells: [], design: zeros(samples.count, 0), categorical, remove };
  }
  const most = Math.min(MOST_TERMS, train.length - 3);
  if (terms.length > most)
    throw badInput(
      `The covariates make ${terms.length} terms, and ${most} is the most for ${train.length} training rows. Leave out any that has a value for each sample.`,
    );

  const means = terms.map((term) => train.reduce((sum, pair) => sum + term.at(pair), 0) / train.length);
  const design = matrixOf(terms.length, samples.count, (t, pair) => terms[t].at(pair) - means[t]);
  const onTrain = matrixOf(terms.length, train.length, (t, i) => design.values[t * samples.count + train[i]]);
  // On the training rows, the rows of `basis` are orthonormal.
  const whiten = whitener(timesTranspose(onTrain, onTrain), 1e-10);
  const basis = times(whiten, design);
  const inTraining = new Set(train);
  const level = train.length ** -0.5;

  function remove(feature: Float64Array, missing: number[]) {
    // The last direction is the constant, along which a centred feature with no gaps has nothing.
    let along = zeros(basis.rows + 1, 1);
    for (let t = 0; t < basis.rows; t++) {
      const direction = rowOf(basis, t);
      for (const pair of train) along.values[t] += direction[pair] * feature[pair];
    }
    const gaps = missing.filter((pair) => inTraining.has(pair));
    if (gaps.length > 0) {
      // Without those rows the directions are no longer orthonormal, so least squares has to solve for them.
      const lost = matrixOf(along.rows, gaps.length, (t, i) =>
        t < basis.rows ? at(basis, t, gaps[i]) : level,
      );
      const gram = plusIdentity(scaled(timesTranspose(lost, lost), -1), 1 + 1e-9);
      const root = whitener(gram, 1e-12);
      along = transposeTimes(root, times(root, along));
    }
    const [coefficients, shift] = [new Float64Array(terms.length), level * along.values[basis.rows]];
    for (let t = 0; t < basis.rows; t++) {
      const direction = rowOf(basis, t);
      for (let pair = 0; pair < feature.length; pair++) feature[pair] -= along.values[t] * direction[pair];
      rowOf(whiten, t).forEach((weight, term) => (coefficients[term] += along.values[t] * weight));
    }
    for (let pair = 0; shift !== 0 && pair < feature.length; pair++) feature[pair] -= shift;
    for (const pair of missing) feature[pair] = 0;
    return { coefficients, shift };
  }
  const described = terms.map(({ term }, t) => ({ ...term, mean: means[t] }));
  return {
    terms: described,
    cells: terms.map(({ cells }) => cells),
    design: transpose(design),
    categorical,
    remove,
  };
}

/** A number is one term, and a category is one for each level but the first. */
function termsOf(
  samples: Samples,
  index: number,
  term: SourceColumn,
  train: number[],
  diagnostics: Diagnostic[],
): Term[] {
  const [[main], column] = [samples.batches, term.name];
  const cells = samples.texts(({ covariates }) => covariates[index]);
  const levels = new Set(train.map((pair) => cells[pair]));
  const isNumber = !isCategory(main, main.roles.covariates[index], levels);
  const kind = isNumber ? "a number" : `${levels.size} categories`;
  diagnostics.push(
    note(
      "covariate",
      { column },
      `"${column}" is regressed out of ${bothViews(samples.views.length, "every view")}, as ${kind}.`,
    ),
  );
  if (isNumber) {
    for (const { sources, roles } of samples.batches)
      checkNumeric(sources[roles.covariates[index].source]!, roles.covariates[index].col);
    return [{ term, cells, at: (pair) => Number(cells[pair]) }];
  }
  const unseen = [...new Set(cells)].filter((level) => !levels.has(level)) as string[];
  if (unseen.length > 0)
    diagnostics.push(
      warning(
        "unseen-levels",
        { column, levels: unseen },
        `No training row has "${column}" equal to ${listed(unseen)}, so that effect stays in the held-out rows.`,
      ),
    );
  const [base, ...others] = levels;
  return others.map((level) => ({
    term: { ...term, level, base },
    cells,
    at: (pair) => Number(cells[pair] === level),
  }));
}
