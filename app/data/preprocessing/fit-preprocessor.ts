/** Fits one view's preprocessor to the training rows, a column at a time and in float64. */
import { type Diagnostic, aside, note, warning } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { formatCount, listed, toTwoDigits } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { mention, say } from "../../common/wording";
import { matrixOf } from "../../math/matrix";
import { missingCodes } from "../columns/missing-values";
import { entriesOf, viewSource } from "../columns/roles";
import { sourceColumn } from "../columns/source-columns";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";
import { type Batch, type Samples, featureSource } from "../samples/samples";
import type { SplitAssignment } from "../samples/splits";
import { contextFor } from "../samples/windows";
import { centre, centred, logInPlace, rowMeans, spreadOf } from "./column-moments";
import type { CovariateRemover } from "./covariates";
import { fitNormalScores } from "./normal-scores";
import {
  interpolate,
  noLogarithm,
  type NormalScores,
  type Preprocessor,
  takesLogarithm,
} from "./preprocessor";

export interface Fitting {
  samples: Samples;
  /** The batch before any context windows, whose columns are those of the files. */
  files: Batch;
  pairs: SplitAssignment["pairs"];
  covariates: CovariateRemover;
}

/** A spread this small beside the values themselves is rounding error. */
const FLAT = 1e-13;
const EXPLAINED = 1e-7;
/** A sparse table has to be cut to this many cells before it is filled out. */
const MOST_FILLED_OUT = 1e8;

/** `read` and `kept` hold the places of the inputs and the features among the view's columns. */
export function fitPreprocessor(
  { samples, files, pairs, covariates }: Fitting,
  view: ViewIndex,
  options: DataOptions,
  diagnostics: Diagnostic[],
) {
  const table = samples.table(view);
  const allNames = samples.featureNames[view];
  const train = Int32Array.from(pairs.train).sort();
  const [transform, missingIsZero] = [options.transform[view], options.missing[view] === "zero"];
  const { fillsFirst, unseenAsBase, plainPictures } = differencesOf(options["data-version"]);
  // A cell filled with the mean would be left with its covariates' effect, in both views alike.
  const fillsAfter = !fillsFirst && covariates.terms.length > 0;
  const context = contextFor(options, files.sources.x);
  if (transform === "clr" && context > 1)
    throw badInput(
      say`clr compares the features of one row, so it cannot be used with ${mention("context")}.`,
    );
  const category = allNames[featureSource(files, view).levels?.findIndex(Boolean) ?? -1];
  if (transform === "clr" && category)
    throw badInput(
      say`clr compares each count with the others in its row, and ${listed([category])} is a category and no count. Leave it out of that view, or ${mention("transform", "set")} to log1p.`,
    );
  const tell = (code: string, particulars: object, said: string, level = note) =>
    diagnostics.push(
      level(code, { view: samples.viewKeys[view], ...particulars }, `${samples.title(view)}: ${said}`),
    );

  const prevalent = prevalentIn(samples, view, train, options.prevalence[view]);
  if (prevalent.length < allNames.length)
    tell(
      "prevalence",
      { count: prevalent.length },
      `${formatCount(prevalent.length)} of ${formatCount(allNames.length)} features are kept, as they are not 0 in at least ${toTwoDigits(100 * options.prevalence[view])}% of the training rows.`,
    );
  const most = Math.min(prevalent.length, options["top-features"][view] || Infinity);
  if (table.sparse && most * samples.count > MOST_FILLED_OUT)
    throw badInput(
      say`${table.source} would have ${formatCount(most * samples.count)} cells once its zeros are filled in, and the limit is ${formatCount(MOST_FILLED_OUT)}. Keep fewer features with ${mention("prevalence")} or ${mention("top-features")}.`,
    );

  /** The prevalent columns, with their zeros filled in and their logarithms taken. */
  function* columns() {
    const advice = say` ${mention("transform", "Set")} to none for view ${view + 1}.`;
    for (const [index, column] of samples.columns(view, prevalent)) {
      for (let pair = 0; missingIsZero && pair < column.length; pair++) column[pair] ||= 0;
      const wrong = takesLogarithm(transform) ? logInPlace(column) : -1;
      if (wrong >= 0) throw noLogarithm(samples.place(view, index, wrong), column[wrong], advice);
      yield [index, column] as const;
    }
  }
  const levels = transform === "clr" ? rowMeans(columns(), samples.count) : undefined;

  const fitted: { mean: number; coefficients: Float64Array; variation: number; scores?: NormalScores }[] = [];
  const [spreads, mostlyMissing] = [new Float64Array(allNames.length), new Set<number>()];
  for (const [index, column] of columns()) {
    for (let pair = 0; levels && pair < column.length; pair++) column[pair] -= levels[pair];
    const scores =
      transform === "rank-normal"
        ? fitNormalScores(Float64Array.from(train, (pair) => column[pair]))
        : undefined;
    // Normal scores all vary alike, so the most variable features are chosen before them.
    const rawSpread = scores && spreadOf(centred(column, train), train);
    if (scores) column.set(column.map((value) => interpolate(scores.quantiles, scores.scores, value)));
    const missing: number[] = [];
    for (let pair = 0; pair < column.length; pair++) if (Number.isNaN(column[pair])) missing.push(pair);
    if (missing.length > column.length / 2) mostlyMissing.add(index);
    const mean = centre(column, train);
    const before = spreadOf(column, train);
    if (!Number.isFinite(before))
      throw badInput(
        `${table.source}: the values of "${allNames[index]}" are too large to square. Rescale them.`,
      );
    const { coefficients, shift } = covariates.remove(column, fillsAfter ? missing : []);
    const after = coefficients.length > 0 ? spreadOf(column, train) : before;
    spreads[index] = before > FLAT * Math.abs(mean) && after > EXPLAINED * before ? after : 0;
    fitted[index] = { mean: mean + shift, coefficients, scores, variation: rawSpread ?? after };
  }

  const constant = prevalent.flatMap((index) => (spreads[index] === 0 ? allNames[index] : []));
  if (constant.length === prevalent.length)
    throw badInput(
      `View ${view + 1} (${table.source}) does not vary on the training rows${options.covariates ? ", once the covariates are taken out" : ""}.`,
    );
  // A convolution needs every pixel in its place.
  const keepsGrid = Boolean(table.image) && !plainPictures;
  if (constant.length > 0 && !keepsGrid)
    tell(
      "constant-columns",
      { columns: constant },
      `columns that are constant on the training rows are left out: ${listed(constant)}.`,
      aside,
    );

  // A category's first level is known from the others.
  const { columns: positions, levels: indicated } = featureSource(files, view);
  const levelOf = (index: number) => indicated?.[index % positions.length];
  const categoryOf = (index: number) =>
    `${positions[index % positions.length]} ${Math.floor(index / positions.length)}`;
  const varying = prevalent
    .filter((index) => spreads[index] > 0 || keepsGrid)
    .filter(
      (index, place, all) =>
        !levelOf(index) || (place > 0 && categoryOf(all[place - 1]) === categoryOf(index)),
    );
  const kept = varying
    .toSorted((a, b) => fitted[b].variation - fitted[a].variation)
    .slice(0, most)
    .sort((a, b) => a - b);
  if (kept.length < varying.length)
    tell(
      "top-features",
      { count: kept.length },
      `the ${formatCount(kept.length)} most variable of ${formatCount(varying.length)} features are kept.`,
    );
  const guessed = kept.flatMap((index) => (mostlyMissing.has(index) ? allNames[index] : []));
  if (guessed.length > 0)
    tell(
      "mostly-filled",
      { columns: guessed },
      `more than half of the cells are missing, and are filled in, in ${listed(guessed)}. Such a column says little, and which rows have it can pass for a link. Consider leaving it out.`,
      warning,
    );

  const [keptSet, categories] = [new Set(kept), new Set(kept.filter(levelOf).map(categoryOf))];
  const read = levels
    ? prevalent
    : [...allNames.keys()].filter(
        (index) => keptSet.has(index) || (levelOf(index) && categories.has(categoryOf(index))),
      );
  const scaled =
    (options.scale === "auto" ? (table.image ? "none" : "columns") : options.scale) === "columns";
  const white = table.image && (table.image.white ?? (table.values instanceof Uint8Array ? 255 : 1));
  const unit = white && transform === "none" ? 1 / white : 1;
  const { terms } = covariates;
  const coefficients = matrixOf(kept.length, terms.length, (j, t) => fitted[kept[j]].coefficients[t]);
  const preprocessor: Preprocessor = {
    ...columnsOf(files, view, read, context, options),
    names: kept.map((index) => allNames[index]),
    ...(read.length > kept.length && {
      inputs: {
        names: read.map((index) => allNames[index]),
        kept: read.flatMap((index, place) => (keptSet.has(index) ? place : [])),
      },
    }),
    ...(missingIsZero && { missingIsZero }),
    transform,
    ...(transform === "rank-normal" && { normalScores: kept.map((index) => fitted[index].scores!) }),
    mean: Float64Array.from(kept, (index) => fitted[index].mean),
    factor: Float64Array.from(kept, (index) => (scaled && spreads[index] > 0 ? 1 / spreads[index] : unit)),
    ...(terms.length > 0 && { covariates: { terms, coefficients, fillsAfter, unseenAsBase } }),
  };
  return { preprocessor, read, kept, spreads };
}

function prevalentIn(samples: Samples, view: ViewIndex, train: Int32Array, least: number): number[] {
  const all = [...samples.featureNames[view].keys()];
  if (least === 0) return all;
  const prevalent: number[] = [];
  for (const [index, column] of samples.columns(view, all)) {
    let count = 0;
    for (let i = 0; i < train.length; i++) if (column[train[i]]) count++;
    if (count / train.length >= least) prevalent.push(index);
  }
  if (prevalent.length === 0)
    throw badInput(say`No feature of view ${view + 1} is that prevalent. Lower ${mention("prevalence")}.`);
  return prevalent;
}

/** Where the inputs come from. A window holds all the view's columns for one row after another. */
function columnsOf(files: Batch, view: ViewIndex, read: number[], context: number, options: DataOptions) {
  const [{ sources, roles, rows }, table] = [files, viewSource(files.sources, view)];
  const { table: held, columns, levels: all } = featureSource(files, view);
  const { names, cols, topHertz, utterances } = held;
  const positions = read.map((index) => columns[index % columns.length]);
  const levels = read.map((index) => all?.[index % columns.length] ?? null);
  const ids = entriesOf(sources).flatMap(
    ([source]) => roles.id[source]?.map((col) => sourceColumn(sources, { source, col })) ?? [],
  );
  const window = context > 1 && {
    columns: positions.map((col) => names[col]),
    lags: read.map((index) => Math.floor(index / columns.length) - (context >> 1)),
    group: roles.group && sourceColumn(sources, roles.group),
    time: roles.time && sourceColumn(sources, roles.time),
    reordered: !roles.time && rows[table].some((row, pair) => row < rows[table][pair - 1]),
  };
  const codes = missingCodes(held, table, options).flatMap(({ code, columns: scope }) => {
    const inputs = scope && positions.flatMap((col, input) => (scope.includes(col) ? input : []));
    return inputs?.length === 0 ? [] : { code, inputs };
  });
  return {
    table,
    positions,
    tableCols: cols,
    ids,
    topHertz,
    ...(levels.some(Boolean) && { levels }),
    ...(codes.length > 0 && { missingCodes: codes }),
    ...(window && { window }),
    ...(utterances && { recordings: true }),
  };
}
