import { badInput } from "../common/errors";
import type { Pair } from "../common/pair";
import { mention, say } from "../common/wording";
import type { ReadOptions } from "./files/table";

/** The files that a user's data can come in. */
export const SLOTS = ["x", "y", "x-test", "y-test", "metadata"] as const;
export type Slot = (typeof SLOTS)[number];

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
  "x-part": string;
  "y-part": string;
  "metadata-part": string;
  header: Pair<ReadOptions["header"]>;
  decimal: Pair<ReadOptions["decimal"]>;
  transpose: Pair<"no" | "yes">;
  encoding: Pair<string>;
  "skip-rows": Pair<string>;
  "skip-columns": Pair<string>;
  "metadata-skip-rows": string;
  "long-table": Pair<"auto" | "yes" | "no">;
  /** The side of a picture, in pixels. */
  "picture-size": number;
  "id-match": IdMatch;
  /** 0 keeps the view whole. */
  pca: Pair<number | "auto">;
  "x-columns": string;
  "y-columns": string;
  "id-column": string;
  "label-column": string;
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
  missing: Pair<"auto" | "drop" | "mean" | "zero">;
  prevalence: Pair<number>;
  transform: Pair<Transform>;
  /** 0 keeps all. */
  "top-features": Pair<number>;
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
  "id-column",
  "id-match",
  "label-column",
  "group-column",
  "split-column",
  "time-column",
  "covariates",
  "categories",
  "strata",
  "drop-rows",
  "accept",
];
