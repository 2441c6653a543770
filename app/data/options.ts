import { badInput } from "../common/errors";
import { type ViewIndex, type Views, withViewValue } from "../common/views";
import { mention, say } from "../common/wording";
import type { ReadOptions } from "./files/table";
import type { NamedView } from "./named-views";
import { type Slot, viewIn } from "./slots";

/**
 * The present rules for reading, splitting and preparing files. A change that would give any file other rows or
 * features raises this, and keeps the old rule for options that name an earlier version.
 */
export const DATA_VERSION = 3;

export const TRANSFORMS = ["none", "log1p", "clr", "rank-normal"] as const;
export type Transform = (typeof TRANSFORMS)[number];

/** A number compares only so many leading characters. */
export type IdMatch = "exact" | "loose" | number;

/** The settings that turn files into a data set. Empty text means none. */
export interface DataOptions {
  "data-version": number;
  /** Empty for the two views of x and y. */
  view: NamedView[];
  "view-test": NamedView[];
  "x-part": string;
  "y-part": string;
  "metadata-part": string;
  header: Views<ReadOptions["header"]>;
  decimal: Views<ReadOptions["decimal"]>;
  transpose: Views<"no" | "yes">;
  encoding: Views<string>;
  "skip-rows": Views<string>;
  "skip-columns": Views<string>;
  "metadata-skip-rows": string;
  "long-table": Views<"auto" | "yes" | "no">;
  /** The side of a picture, in pixels. */
  "picture-size": number;
  colour: "auto" | "yes" | "no";
  "id-match": IdMatch;
  /** 0 keeps the view whole. */
  pca: Views<number | "auto">;
  "x-columns": string;
  "y-columns": string;
  columns: Views<string>;
  "id-column": string;
  "label-column": string;
  outcome: string;
  "group-column": string;
  "split-column": string;
  "time-column": string;
  covariates: string;
  categories: string;
  strata: string;
  order: "auto" | "time" | "none";
  duplicates: "auto" | "keep" | "drop";
  "drop-rows": string;
  "missing-values": string;
  accept: string;
  /** The rows in a window. */
  context: number | "auto";
  missing: Views<"auto" | "drop" | "mean" | "zero">;
  prevalence: Views<number>;
  transform: Views<Transform>;
  /** 0 keeps all. */
  "top-features": Views<number>;
  scale: "auto" | "columns" | "none";
  /** Percentages for train, dev and test. */
  split: number[] | "auto";
  "train-rows": number;
  folds: number;
  /** Counted from 1. With 0, the rows are the first fold's. */
  fold: number;
  seed: number;
}

export type DataChoices = Partial<Record<keyof DataOptions, string>>;

/** It holds for as long as the setting that it is `about` keeps the guessed value. */
export interface Reason {
  text: string;
  about?: keyof DataOptions;
  value?: string;
}

/** Settings that the import dialog proposes, and each one's reason in words. */
export interface Guess {
  choices: DataChoices;
  reasons: Reason[];
}

/** How far this fold turns the splits round the rows, from 0 to 1. */
export function rotationOf({ fold, folds }: Pick<DataOptions, "fold" | "folds">): number {
  if (fold > folds)
    throw badInput(
      say`There is no fold ${fold} among ${folds}. Raise folds, or ${mention("fold", "set")} to 0.`,
    );
  return Math.max(0, fold - 1) / folds;
}

/** The settings that hold for particular columns, and so are guessed again when those may have changed. */
export const ROLE_SETTINGS: (keyof DataOptions)[] = [
  "x-columns",
  "y-columns",
  "columns",
  "id-column",
  "id-match",
  "label-column",
  "outcome",
  "group-column",
  "split-column",
  "time-column",
  "covariates",
  "categories",
  "strata",
  "drop-rows",
  "accept",
];

/** The sheet, array or variable that a slot's table is in, or "" if none is named. */
export function partFor(slot: Slot, options: DataOptions): string {
  const view = viewIn(slot);
  if (view < 0) return options["metadata-part"];
  if (options.view.length === 0) return options[view === 0 ? "x-part" : "y-part"];
  return (slot.endsWith("-test") && options["view-test"][view]?.part) || (options.view[view]?.part ?? "");
}

/** The setting that lists a view's features. */
export function columnsSetting(options: DataOptions, view: ViewIndex): "x-columns" | "y-columns" | "columns" {
  const own = (["x-columns", "y-columns"] as const).at(view);
  return own && (options[own] || (options.view.length === 0 && !options.columns[view])) ? own : "columns";
}

/** Empty where the user has not said which columns are the view's features. */
export function listedColumns(options: DataOptions, view: ViewIndex): string {
  const setting = columnsSetting(options, view);
  return setting === "columns" ? options.columns[view] : options[setting];
}

export function columnsChoice(options: DataOptions, view: ViewIndex, list: string): DataChoices {
  const setting = columnsSetting(options, view);
  return { [setting]: setting === "columns" ? withViewValue(options.columns, view, list) : list };
}
