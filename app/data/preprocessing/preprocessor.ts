/**
 * From a view's columns to its features. It is fitted on training rows, is plain data, and is saved with the model.
 * Training rows, held-out rows and new rows all go through `transform`, and saving/onnx.ts writes the same steps:
 *
 *   (log1p(x) − mean − (terms − their means) · coefficients′) · factor
 */
import { badInput } from "../../common/errors";
import { say, type Wording } from "../../common/wording";
import { type Matrix, matrixOf, zeros } from "../../math/matrix";
import { timesTranspose } from "../../math/products";
import type { TableName } from "../columns/roles";
import type { FeatureColumns, SourceColumn } from "../columns/source-columns";
import type { Scaling } from "../scaling";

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

export interface Preprocessor extends Scaling, FeatureColumns {
  /** The table that holds the view. */
  table: TableName;
  /** Each table's id column, if the tables were joined. */
  ids: SourceColumn[];
  /** With context windows: each feature's column, and how many rows from the middle of its window it lies. */
  window?: {
    columns: string[];
    lags: number[];
    /** No window crosses from one of its values to another. */
    group?: SourceColumn;
    /** Whether the view's rows got their order from the other view's file. */
    reordered?: boolean;
  };
  /** Numbers that mean missing. */
  missingCodes?: number[];
  log1p: boolean;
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

/** `raw` has a column for each feature, with NaN where a cell is missing. */
export function transform(
  { mean, factor, log1p, covariates }: Preprocessor,
  raw: Matrix,
  cells?: (string | undefined)[][],
): Matrix {
  const out = zeros(raw.rows, raw.cols);
  const explained =
    covariates && cells && timesTranspose(centredTerms(covariates, cells), covariates.coefficients);
  for (let i = 0, at = 0; i < raw.rows; i++)
    for (let j = 0; j < raw.cols; j++, at++) {
      const centred = (log1p ? Math.log1p(raw.values[at]) : raw.values[at]) - mean[j];
      const effect = explained ? explained.values[at] : 0;
      const filled = covariates?.fillsAfter ? centred - effect || 0 : (centred || 0) - effect;
      out.values[at] = filled * factor[j];
    }
  return out;
}

export function checkLogarithm(value: number, place: () => string, advice: Wording = ""): void {
  if (value <= -1) throw badInput(say`${place()} is ${value}, and log1p needs values above −1.${advice}`);
}
