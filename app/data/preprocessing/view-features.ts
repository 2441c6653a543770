/** Turns one view's columns into model inputs. Every step is fitted on the training rows, in float64. */
import { formatCount } from "../../common/format";
import type { ViewIndex } from "../../common/pair";
import { matrixOf } from "../../math/matrix";
import { Random } from "../../math/random";
import { pictureOf, type ViewDetails } from "../details";
import { type SplitName, SPLITS, type View } from "../views";
import type { CovariateRemover } from "./covariates";
import { missingCodes } from "../columns/missing-values";
import { badData, type DataOptions, listed, type Remarks } from "../options";
import type { Samples } from "../samples/samples";
import type { SplitAssignment } from "../samples/splits";

export interface ViewFeatures {
  names: string[];
  /** A feature's name, and where it is in its file. */
  describe(feature: number): string;
  /** Alike for two features that are the same, up to units and sign, on the training rows. */
  signatures: string[];
  views: Record<SplitName, View>;
  details: ViewDetails;
}

/** Larger views are rounded to float32 once they are centred and scaled, as a back end would round them. */
const MOST_FLOAT64_CELLS = 2e7;
/** A spread this small beside the values themselves is rounding error. */
const FLAT = 1e-13;
const EXPLAINED = 1e-7;
/** Tables are stored by rows, so neighbouring features come from memory together. */
const BLOCK_FEATURES = 8;

export function buildFeatures(
  {
    samples,
    pairs,
    covariates,
  }: { samples: Samples; pairs: SplitAssignment["pairs"]; covariates: CovariateRemover },
  view: ViewIndex,
  options: DataOptions,
  { notes }: Remarks,
): ViewFeatures {
  const { train } = pairs;
  const table = samples.table(view);
  const allNames = samples.featureNames[view];
  const logged = options.transform[view] === "log1p";
  // A cell filled with the mean would be left with its covariates' effect, in both views alike.
  const fillsAfter = options["data-version"] > 1 && covariates.terms.length > 0;
  const inOrder = Int32Array.from(train).sort();
  const columns = Array.from({ length: BLOCK_FEATURES }, () => new Float64Array(samples.count));
  const fitted: { mean: number; coefficients: Float64Array }[] = [];

  /** Changes a feature in place, and returns its standard deviation, or 0 if it is constant. */
  function adjust(index: number, column: Float64Array): number {
    for (let pair = 0; logged && pair < column.length; pair++) {
      if (column[pair] <= -1)
        throw badData(
          `${samples.place(view, index, pair)} is ${column[pair]}, and log1p needs values above −1. Set transform to none for view ${view + 1}.`,
        );
      column[pair] = Math.log1p(column[pair]);
    }
    const missing: number[] = [];
    for (let pair = 0; fillsAfter && pair < column.length; pair++)
      if (Number.isNaN(column[pair])) missing.push(pair);
    const mean = centre(column, inOrder);
    const before = spreadOf(column, inOrder);
    if (!Number.isFinite(before))
      throw badData(
        `${table.source}: the values of "${allNames[index]}" are too large to square. Rescale them.`,
      );
    const { coefficients, shift } = covariates.remove(column, missing);
    fitted[index] = { mean: mean + shift, coefficients };
    const after = spreadOf(column, inOrder);
    return before > FLAT * Math.abs(mean) && after > EXPLAINED * before ? after : 0;
  }

  /** Leaves the features in `columns`, and returns their standard deviations. */
  function load(indices: number[]): number[] {
    samples.features(view, indices, columns);
    return indices.map((index, j) => adjust(index, columns[j]));
  }

  const spreads = blocksOf([...allNames.keys()]).flatMap(load);
  const constant = allNames.filter((_, index) => spreads[index] === 0);
  if (constant.length === allNames.length)
    throw badData(
      `View ${view + 1} (${table.source}) does not vary on the training rows${options.covariates ? ", once the covariates are taken out" : ""}.`,
    );
  if (constant.length > 0)
    notes.push(
      `View ${view + 1}: columns that are constant on the training rows are left out: ${listed(constant)}.`,
    );
  const varying = [...spreads.keys()].filter((index) => spreads[index] > 0);
  const kept = varying
    .toSorted((a, b) => spreads[b] - spreads[a])
    .slice(0, options["top-features"][view] || Infinity)
    .sort((a, b) => a - b);
  if (kept.length < varying.length)
    notes.push(
      `View ${view + 1}: the ${formatCount(kept.length)} most variable of ${formatCount(varying.length)} features are kept.`,
    );

  const scale = options.scale === "auto" ? (table.image ? "none" : "columns") : options.scale;
  const unit = table.image && table.values instanceof Uint8Array && !logged ? 1 / 255 : 1;
  const cols = kept.length;
  const Values = samples.count * cols > MOST_FLOAT64_CELLS ? Float32Array : Float64Array;
  const [onTrain, dev, test] = SPLITS.map((split): View => ({
    rows: pairs[split].length,
    cols,
    values: new Values(pairs[split].length * cols),
    unit: 1,
  }));
  const views = { train: onTrain, dev, test };
  const random = new Random(0);
  const probes = [0, 1].map(() => Float64Array.from(train, () => random.normal() / Math.sqrt(train.length)));

  const factorOf = (index: number) => (scale === "columns" ? 1 / spreads[index] : unit);
  const signatures = blocksOf(kept).flatMap((indices, block) => {
    const loaded = load(indices);
    const factors = indices.map(factorOf);
    for (const split of SPLITS) scatter(columns, factors, pairs[split], views[split], block * BLOCK_FEATURES);
    return loaded.map((spread, j) =>
      probes.map((probe) => Math.abs(along(probe, columns[j], inOrder) / spread).toFixed(6)).join(),
    );
  });
  const names = kept.map((index) => allNames[index]);
  const allPositions = samples.batches[0].roles.features[view];
  const positions = kept.map((index) => allPositions[index]);
  function describe(j: number): string {
    const position = positions[j] + 1;
    return `${listed([names[j]])} (${table.transposed ? "in" : `column ${position} of`} ${table.source})`;
  }
  const { terms } = covariates;
  const coefficients = matrixOf(cols, terms.length, (j, t) => fitted[kept[j]].coefficients[t]);
  const preparation = {
    names,
    positions,
    tableCols: table.cols,
    log1p: logged,
    ...(table.utterances && { recordings: true }),
    mean: Float64Array.from(kept, (index) => fitted[index].mean),
    factor: Float64Array.from(kept, factorOf),
    ...(terms.length > 0 && { covariates: { terms, coefficients, ...(fillsAfter && { fillsAfter }) } }),
    ...(missingCodes(options).length > 0 && { missingCodes: missingCodes(options) }),
  };
  const picture = table.image && pictureOf(table.image, allPositions, positions);
  return { names, describe, signatures, views, details: { preparation, picture } };
}

function blocksOf(indices: number[]): number[][] {
  return Array.from({ length: Math.ceil(indices.length / BLOCK_FEATURES) }, (_, block) =>
    indices.slice(block * BLOCK_FEATURES, (block + 1) * BLOCK_FEATURES),
  );
}

/** Takes out the training mean, which it returns. Missing cells become 0. */
function centre(column: Float64Array, train: Int32Array): number {
  // Sums are taken about one of the values, so that a huge offset costs no digits.
  const origin = column[train.find((pair) => !Number.isNaN(column[pair])) ?? train[0]];
  let [total, count] = [0, 0];
  for (let i = 0; i < train.length; i++) {
    if (Number.isNaN(column[train[i]])) continue;
    total += column[train[i]] - origin;
    count++;
  }
  const shift = total / count;
  for (let pair = 0; pair < column.length; pair++) column[pair] = column[pair] - origin - shift || 0;
  return origin + shift;
}

function spreadOf(column: Float64Array, train: Int32Array): number {
  let squares = 0;
  for (let i = 0; i < train.length; i++) squares += column[train[i]] * column[train[i]];
  return Math.sqrt(squares / (train.length - 1));
}

function along(probe: Float64Array, column: Float64Array, train: Int32Array): number {
  let total = 0;
  for (let i = 0; i < train.length; i++) total += probe[i] * column[train[i]];
  return total;
}

/** Writes the scaled columns, for some pairs, into a view from its column `first` on. */
function scatter(
  columns: Float64Array[],
  factors: number[],
  pairs: number[],
  { values, cols }: View,
  first: number,
): void {
  for (let i = 0; i < pairs.length; i++)
    for (let j = 0; j < factors.length; j++) values[i * cols + first + j] = columns[j][pairs[i]] * factors[j];
}
