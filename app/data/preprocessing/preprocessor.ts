/**
 * From a view's columns to its features. It is fitted on training rows, is plain data, and is saved with the model.
 * Training rows, held-out rows and new rows all go through `transform`, and saving/onnx.ts writes the same steps:
 *
 *   (transformed(x) − mean − (terms − their means) · coefficients′) · factor
 */
import { badInput } from "../../common/errors";
import { type Wording, say } from "../../common/wording";
import { type Matrix, matrixOf, zeros } from "../../math/matrix";
import { timesTranspose } from "../../math/products";
import { countBelow } from "../../statistics/ranks";
import type { FeatureColumns, SourceColumn } from "../columns/source-columns";
import type { Transform } from "../options";
import type { Scaling } from "../scaling";
import type { TableName } from "../slots";

/** A covariate that is a number, or whether one that is a category has this `level`. */
export interface CovariateTerm extends SourceColumn {
  level?: string;
  /** The category's one level that has no term. */
  base?: string;
  mean: number;
}

export interface Covariates {
  terms: CovariateTerm[];
  /** A row for each feature. */
  coefficients: Matrix;
  /** Whether a missing cell gets what the covariates predict, in place of the mean. */
  fillsAfter?: boolean;
  /** Whether a level that training never saw counts as the base, in place of the average level. */
  unseenAsBase?: boolean;
}

/** For one feature under `rank-normal`. */
export interface NormalScores {
  /** They rise. */
  quantiles: Float64Array;
  scores: Float64Array;
}

export interface Preprocessor extends Scaling, FeatureColumns {
  /**
   * If more columns are read than become features, as for `clr` and categories: their names, and each feature's place
   * among them. `positions`, `levels` and `window` go by these inputs, and all else goes by the features.
   */
  inputs?: { names: string[]; kept: number[] };
  /** The table that holds the view. */
  table: TableName;
  /** Each table's id column, if the tables were joined. */
  ids: SourceColumn[];
  /** With context windows: each input's column, and how many rows from the middle of its window it lies. */
  window?: {
    columns: string[];
    lags: number[];
    /** No window crosses from one of its values to another. */
    group?: SourceColumn;
    /** The rows are put in its order. */
    time?: SourceColumn;
    /** Whether the view's rows got their order from the other view's file. */
    reordered?: boolean;
  };
  /** Numbers that mean missing, each in some inputs or else in all. */
  missingCodes?: { code: number; inputs?: number[] }[];
  missingIsZero?: boolean;
  transform: Transform;
  /** For `rank-normal`. */
  normalScores?: NormalScores[];
  covariates?: Covariates;
  /** Whether the features come from recordings, and not straight from a table. */
  recordings?: boolean;
  /** For audio: the top of the band that its features cover. */
  topHertz?: number;
}

export function isSeen(
  { terms }: Covariates,
  { table, name, level, base }: CovariateTerm,
  cell?: string,
): boolean {
  if (cell === undefined || level === undefined) return cell !== undefined;
  return (
    cell === base || terms.some((each) => each.table === table && each.name === name && each.level === cell)
  );
}

/** Each term's distance from its mean, for some rows. `cells` has a list for each term. What is not known is average. */
function centredTerms(covariates: Covariates, cells: (string | undefined)[][]): Matrix {
  const { terms, unseenAsBase } = covariates;
  const seen = terms.map(() => new Map<string | undefined, boolean>());
  return matrixOf(cells[0].length, terms.length, (i, t) => {
    const [term, cell] = [terms[t], cells[t][i]];
    if (term.level === undefined) return cell === undefined ? 0 : Number(cell) - term.mean;
    if (!seen[t].has(cell))
      seen[t].set(cell, isSeen(covariates, term, cell) || Boolean(cell && unseenAsBase));
    return seen[t].get(cell) ? Number(cell === term.level) - term.mean : 0;
  });
}

export const inputNames = ({ inputs, names }: Preprocessor) => inputs?.names ?? names;

export const takesLogarithm = (name: Transform) => name === "log1p" || name === "clr";

/** `raw` has a column for each input, with NaN where a cell is missing. */
export function transform(preprocessor: Preprocessor, raw: Matrix, cells?: (string | undefined)[][]): Matrix {
  const { mean, factor, inputs, missingIsZero, normalScores, covariates } = preprocessor;
  const [out, logged] = [zeros(raw.rows, mean.length), takesLogarithm(preprocessor.transform)];
  const explained =
    covariates && cells && timesTranspose(centredTerms(covariates, cells), covariates.coefficients);
  const row = new Float64Array(raw.cols);
  for (let i = 0, at = 0; i < raw.rows; i++) {
    let [total, count] = [0, 0];
    for (let j = 0; j < raw.cols; j++) {
      const value = raw.values[i * raw.cols + j];
      row[j] = missingIsZero && Number.isNaN(value) ? 0 : logged && value !== 0 ? Math.log1p(value) : value;
      if (Number.isNaN(row[j])) continue;
      total += row[j];
      count++;
    }
    const level = preprocessor.transform === "clr" ? total / count : 0;
    for (let j = 0; j < out.cols; j++, at++) {
      const value = row[inputs ? inputs.kept[j] : j] - level;
      const scored = normalScores
        ? interpolate(normalScores[j].quantiles, normalScores[j].scores, value)
        : value;
      const [centred, effect] = [scored - mean[j], explained ? explained.values[at] : 0];
      const filled = covariates?.fillsAfter ? centred - effect || 0 : (centred || 0) - effect;
      out.values[at] = filled * factor[j];
    }
  }
  return out;
}

/** Features back in their file's units. Without their `cells`, covariates stay taken out. Centred log-ratios stay so, since the totals are lost. */
export function untransform(
  { mean, factor, transform, normalScores, covariates }: Preprocessor,
  features: Matrix,
  cells?: (string | undefined)[][],
): Matrix {
  const explained =
    covariates && cells && timesTranspose(centredTerms(covariates, cells), covariates.coefficients);
  const values = features.values.map((feature, at) => {
    const j = at % features.cols;
    const value = feature / factor[j] + mean[j] + (explained ? explained.values[at] : 0);
    if (normalScores) return interpolate(normalScores[j].scores, normalScores[j].quantiles, value);
    return transform === "log1p" ? Math.expm1(value) : value;
  });
  return { ...features, values };
}

export function noLogarithm(place: string, value: number, advice: Wording = ""): Error {
  return badInput(say`${place} is ${value}, and log(1 + x) needs values above −1.${advice}`);
}

/** Takes `value` from one rising list to the other. Beyond the ends it stays at the end. */
export function interpolate(from: Float64Array, to: Float64Array, value: number): number {
  if (Number.isNaN(value) || from.length === 0) return NaN;
  const next = countBelow(from, value, true);
  if (next === 0 || next === from.length) return to[Math.max(0, next - 1)];
  return (
    to[next - 1] + ((to[next] - to[next - 1]) * (value - from[next - 1])) / (from[next] - from[next - 1])
  );
}
