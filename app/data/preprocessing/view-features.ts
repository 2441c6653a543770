/** Fits one view's preprocessor to the training rows, in float64, and takes every split through it. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { formatCount, listed } from "../../common/format";
import type { ViewIndex } from "../../common/pair";
import { mention, say } from "../../common/wording";
import { at, matrixOf, plus, zeros } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { missingCodes } from "../columns/missing-values";
import { entriesOf, viewSource } from "../columns/roles";
import { sourceColumn } from "../columns/source-columns";
import { pictureOf, type ViewDetails } from "../details";
import type { DataOptions } from "../options";
import type { Batch, Samples } from "../samples/samples";
import type { SplitAssignment } from "../samples/splits";
import { contextFor } from "../samples/windows";
import { type SplitName, SPLITS, type View } from "../views";
import type { CovariateRemover } from "./covariates";
import { checkLogarithm, type Preprocessor, transform } from "./preprocessor";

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
const CHUNK_CELLS = 2 ** 18;

export interface Fitting {
  samples: Samples;
  /** The batch before any context windows, whose columns are those of the files. */
  files: Batch;
  pairs: SplitAssignment["pairs"];
  covariates: CovariateRemover;
}

export function buildFeatures(
  fitting: Fitting,
  view: ViewIndex,
  options: DataOptions,
  diagnostics: Diagnostic[],
): ViewFeatures {
  const { samples, pairs, covariates } = fitting;
  const { preprocessor, kept, spreads } = fitPreprocessor(fitting, view, options, diagnostics);
  const [table, { names, factor }, cols] = [samples.table(view), preprocessor, kept.length];
  const Values = samples.count * cols > MOST_FLOAT64_CELLS ? Float32Array : Float64Array;
  const [random, probed] = [new Random(0), zeros(2, cols)];
  const [train, dev, test] = SPLITS.map((split): View => {
    const values = new Values(pairs[split].length * cols);
    const step = Math.ceil(CHUNK_CELLS / cols);
    for (let first = 0; first < pairs[split].length; first += step) {
      const chunk = pairs[split].slice(first, first + step);
      const cells = covariates.cells.map((all) => chunk.map((pair) => all[pair]));
      const features = transform(preprocessor, samples.matrix(view, kept, chunk), cells);
      values.set(features.values, first * cols);
      if (split !== "train") continue;
      const probes = matrixOf(chunk.length, 2, () => random.normal() / Math.sqrt(pairs.train.length));
      probed.values.set(plus(probed, transposeTimes(probes, features)).values);
    }
    return { rows: pairs[split].length, cols, values, unit: 1 };
  });
  const signatures = kept.map((index, j) =>
    [0, 1].map((probe) => Math.abs(at(probed, probe, j) / factor[j] / spreads[index]).toFixed(6)).join(),
  );
  const all = samples.batches[0].roles.features[view];
  const positions = kept.map((index) => all[index]);
  const describe = (j: number) =>
    `${listed([names[j]])} (${table.transposed ? "in" : `column ${positions[j] + 1} of`} ${table.source})`;
  const picture = table.image && pictureOf(table.image, all, positions);
  return { names, describe, signatures, views: { train, dev, test }, details: { preprocessor, picture } };
}

/** `kept` holds each feature's place among the view's columns, and `spreads` each column's standard deviation. */
function fitPreprocessor(
  { samples, files, pairs, covariates }: Fitting,
  view: ViewIndex,
  options: DataOptions,
  diagnostics: Diagnostic[],
) {
  const { train } = pairs;
  const table = samples.table(view);
  const allNames = samples.featureNames[view];
  const logged = options.transform[view] === "log1p";
  // A cell filled with the mean would be left with its covariates' effect, in both views alike.
  const fillsAfter = options["data-version"] > 1 && covariates.terms.length > 0;
  const advice = say` ${mention("transform", "Set")} to none for view ${view + 1}.`;
  const inOrder = Int32Array.from(train).sort();
  const columns = Array.from({ length: BLOCK_FEATURES }, () => new Float64Array(samples.count));
  const fitted: { mean: number; coefficients: Float64Array }[] = [];

  /** Changes a feature in place, and returns its standard deviation, or 0 if it is constant. */
  function adjust(index: number, column: Float64Array): number {
    for (let pair = 0; logged && pair < column.length; pair++) {
      checkLogarithm(column[pair], () => samples.place(view, index, pair), advice);
      column[pair] = Math.log1p(column[pair]);
    }
    const missing: number[] = [];
    for (let pair = 0; fillsAfter && pair < column.length; pair++)
      if (Number.isNaN(column[pair])) missing.push(pair);
    const mean = centre(column, inOrder);
    const before = spreadOf(column, inOrder);
    if (!Number.isFinite(before))
      throw badInput(
        `${table.source}: the values of "${allNames[index]}" are too large to square. Rescale them.`,
      );
    const { coefficients, shift } = covariates.remove(column, missing);
    fitted[index] = { mean: mean + shift, coefficients };
    const after = spreadOf(column, inOrder);
    return before > FLAT * Math.abs(mean) && after > EXPLAINED * before ? after : 0;
  }

  const spreads = blocksOf([...allNames.keys()]).flatMap((indices) => {
    samples.features(view, indices, columns);
    return indices.map((index, j) => adjust(index, columns[j]));
  });
  const constant = allNames.filter((_, index) => spreads[index] === 0);
  if (constant.length === allNames.length)
    throw badInput(
      `View ${view + 1} (${table.source}) does not vary on the training rows${options.covariates ? ", once the covariates are taken out" : ""}.`,
    );
  if (constant.length > 0)
    diagnostics.push(
      note(
        "constant-columns",
        { view: "xy"[view], columns: constant },
        `View ${view + 1}: columns that are constant on the training rows are left out: ${listed(constant)}.`,
      ),
    );
  const varying = [...spreads.keys()].filter((index) => spreads[index] > 0);
  const kept = varying
    .toSorted((a, b) => spreads[b] - spreads[a])
    .slice(0, options["top-features"][view] || Infinity)
    .sort((a, b) => a - b);
  if (kept.length < varying.length)
    diagnostics.push(
      note(
        "top-features",
        { view: "xy"[view], count: kept.length },
        `View ${view + 1}: the ${formatCount(kept.length)} most variable of ${formatCount(varying.length)} features are kept.`,
      ),
    );

  const scale = options.scale === "auto" ? (table.image ? "none" : "columns") : options.scale;
  const unit = table.image && table.values instanceof Uint8Array && !logged ? 1 / 255 : 1;
  const { terms } = covariates;
  const coefficients = matrixOf(kept.length, terms.length, (j, t) => fitted[kept[j]].coefficients[t]);
  const unseenAsBase = options["data-version"] < 3;
  const preprocessor: Preprocessor = {
    ...columnsOf(files, view, kept, contextFor(options, files.sources.x)),
    names: kept.map((index) => allNames[index]),
    log1p: logged,
    mean: Float64Array.from(kept, (index) => fitted[index].mean),
    factor: Float64Array.from(kept, (index) => (scale === "columns" ? 1 / spreads[index] : unit)),
    ...(terms.length > 0 && { covariates: { terms, coefficients, fillsAfter, unseenAsBase } }),
    ...(missingCodes(options).length > 0 && { missingCodes: missingCodes(options) }),
  };
  return { preprocessor, kept, spreads };
}

/** Where the kept features come from. A window holds all the view's columns for one row after another. */
function columnsOf({ sources, roles, rows }: Batch, view: ViewIndex, kept: number[], context: number) {
  const [table, columns] = [viewSource(sources, view), roles.features[view]];
  const { names, cols, topHertz, utterances } = sources[table]!;
  const positions = kept.map((index) => columns[index % columns.length]);
  const ids = entriesOf(sources).flatMap(([source]) =>
    roles.id[source] === undefined ? [] : sourceColumn(sources, { source, col: roles.id[source] }),
  );
  const window = context > 1 && {
    columns: positions.map((col) => names[col]),
    lags: kept.map((index) => Math.floor(index / columns.length) - (context >> 1)),
    group: roles.group && sourceColumn(sources, roles.group),
    reordered: rows[table].some((row, pair) => row < rows[table][pair - 1]),
  };
  return {
    table,
    positions,
    tableCols: cols,
    ids,
    topHertz,
    ...(window && { window }),
    ...(utterances && { recordings: true }),
  };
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
