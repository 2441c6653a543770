/** The part of the settings table that turns a user's files into a data set. */
import type { SettingsPart } from "../settings/setting";
import {
  type ValueType,
  choice,
  decimal,
  odd,
  orAuto,
  perView,
  percentages,
  text,
  whole,
} from "../settings/value-types";
import { NAMED_VIEWS } from "./named-views";
import { type DataOptions, TRANSFORMS } from "./options";
import type { FILE_SETTINGS } from "./slots";

const ROW_SETTING_NAMES = ["data-version", "train-rows", "folds", "fold", "seed"] as const;

export type DataSettings = Record<(typeof FILE_SETTINGS)[number], string> &
  Omit<DataOptions, (typeof ROW_SETTING_NAMES)[number]>;

const none = { rule: "none", value: () => "" };
const file = (label: string, help: string) => ({
  label,
  help,
  type: text("a path"),
  fallback: none,
  commandOnly: true,
});
const part = (label: string, of: string) => ({
  label,
  help: `The sheet, array or variable that holds ${of}, such as Sheet2, X1 or X{5}.`,
  type: text("a name"),
  fallback: { ...none, rule: "the file's only part" },
});
const COLUMNS = text("header names, or positions and ranges from 1, separated by commas");
const SKIPPED: ValueType<string> = {
  expects: "auto, none, or names, positions and ranges separated by commas",
  parse: (given) => given || undefined,
  format: String,
};
const ENCODING: ValueType<string> = {
  expects: "the name of an encoding, such as utf-8 or windows-1252",
  parse(given) {
    try {
      return new TextDecoder(given).encoding;
    } catch {
      return undefined;
    }
  },
  format: String,
};
const columns = (view: number) => ({
  label: `View ${view} columns`,
  help: `The features of view ${view}.`,
  type: COLUMNS,
  fallback: { ...none, rule: "every column of numbers with no other role" },
});
const column = (label: string, help: string) => ({
  label,
  help,
  type: text("a header name or a position"),
  fallback: none,
});

/** Those that say which files to read, and how. */
export const READING_SETTINGS = {
  x: file(
    "View 1 file",
    "The file of view 1, or a WAV file, or a folder of recordings or pictures. Without y, both views are in it.",
  ),
  y: file("View 2 file", "The file of view 2, the recordings' tracks, or a second folder of pictures."),
  "x-test": file(
    "View 1 test file",
    "A fixed test set for view 1. Dev rows then come out of the training rows.",
  ),
  "y-test": file("View 2 test file", "A fixed test set for view 2."),
  view: {
    label: "Views",
    help: "From two to eight views, or one with an outcome, in place of x and y. The name is the part, or else the file's stem, unless you give one.",
    type: NAMED_VIEWS,
    fallback: { ...none, value: () => [] },
    optional: true,
  },
  "view-test": {
    label: "Views' test files",
    help: "A fixed test set for each view. They are matched to the views by name, or else by their order.",
    type: NAMED_VIEWS,
    fallback: { ...none, value: () => [] },
    optional: true,
  },
  metadata: file("Sample details file", "A further table, of ids, labels, groups and covariates."),
  "x-part": part("View 1 part", "view 1"),
  "y-part": part("View 2 part", "view 2"),
  "metadata-part": part("Sample details part", "the sample details"),
  header: {
    label: "Header row",
    help: "Whether a table's first row names its columns.",
    type: perView(choice(["auto", "yes", "no"])),
    fallback: "auto",
  },
  decimal: {
    label: "Decimal mark",
    help: "Whether a half is written 0.5 or 0,5.",
    type: perView(choice(["auto", "point", "comma"])),
    fallback: "auto",
  },
  transpose: {
    label: "Samples are in columns",
    help: "For tables with a row for each feature, as in omics.",
    type: perView(choice(["no", "yes"])),
    fallback: "no",
  },
  encoding: {
    label: "Encoding",
    help: "The character set of a text file, such as windows-1252, shift_jis or utf-16le.",
    type: perView(ENCODING),
    fallback: "utf-8",
  },
  "skip-rows": {
    label: "Rows to skip",
    help: "Rows of the file, as it lies, that are not data: their line numbers or first cells. A list replaces the whole guess.",
    type: perView(SKIPPED),
    fallback: "auto",
  },
  "skip-columns": {
    label: "Columns to skip",
    help: "Columns of the file, as it lies, that are not data. A list replaces the whole guess.",
    type: perView(SKIPPED),
    fallback: "auto",
  },
  "metadata-skip-rows": {
    label: "Rows to skip in the details",
    help: "Rows of the sample details' file that are not data.",
    type: SKIPPED,
    fallback: "auto",
  },
  "long-table": {
    label: "Long table",
    help: "Whether each row gives one sample, one feature and its value. Automatic reshapes a table whose values and names both say so, and asks if only its values do.",
    type: perView(choice(["auto", "yes", "no"])),
    fallback: "auto",
  },
  "picture-size": {
    label: "Picture size",
    help: "Each picture of a folder is scaled to a square of this many pixels a side.",
    type: whole(4, 128),
    fallback: "28",
  },
  colour: {
    label: "Colour",
    help: "Whether pictures keep their red, green and blue, or are made grey. Automatic keeps colour if they have any.",
    type: choice(["auto", "yes", "no"]),
    fallback: "auto",
  },
} satisfies Partial<SettingsPart<DataSettings>>;

export const DATA_SETTINGS: SettingsPart<DataSettings> = {
  ...READING_SETTINGS,
  "x-columns": columns(1),
  "y-columns": columns(2),
  columns: {
    label: "Each view's columns",
    help: "The features of each view. Put quotes round a name that holds a slash.",
    type: perView(COLUMNS),
    fallback: { rule: "every column of numbers with no other role", value: () => [""] },
    optional: true,
  },
  "id-column": column(
    "Id column",
    "Join the tables on it, not by row order. If its name differs between them, list the names. If it takes several columns to name a row, list those.",
  ),
  "id-match": {
    label: "Id matching",
    help: "Loose ignores case, punctuation, leading zeros and the X that R puts before a digit. A number compares that many leading characters, loosely.",
    type: {
      expects: "exact, loose or a number of characters",
      parse: (given) => (given === "exact" || given === "loose" ? given : whole(1, 1000).parse(given)),
      format: String,
    },
    fallback: "exact",
  },
  "label-column": column(
    "Label column",
    "Classes or values that colour the plots. The model never sees them.",
  ),
  outcome: {
    ...column(
      "Outcome",
      "A column of classes or numbers that guides the fit, and is predicted. With it, one view is enough.",
    ),
    optional: true,
  },
  "group-column": column(
    "Group column",
    "Rows that share its value, such as one subject's, stay in one split.",
  ),
  "split-column": column("Split column", "Names each row's split: train, dev or test."),
  "time-column": column(
    "Time column",
    "Dates or numbers. The rows are put in its order, and tested as a series. With a group column, each group is a series.",
  ),
  covariates: {
    label: "Covariates",
    help: "Columns, such as batch or age, that are regressed out of every view.",
    type: COLUMNS,
    fallback: none,
  },
  categories: {
    label: "Categories",
    help: "Covariates or features that are categories although they are numbers, such as batches 1 to 16. A feature becomes a column of 0 and 1 for each level but one.",
    type: COLUMNS,
    fallback: none,
  },
  strata: {
    label: "Strata",
    help: "The test against chance re-pairs rows only within the levels of these columns. Give none to re-pair all rows.",
    type: COLUMNS,
    fallback: { ...none, rule: "the covariates that are categories" },
  },
  order: {
    label: "Row order",
    help: "With time, the rows are consecutive, so they are split into blocks and tested as a series. With none, their order means nothing. Automatic is time with context windows, and otherwise none, with a warning if neighbouring rows are alike.",
    type: choice(["auto", "time", "none"]),
    fallback: "auto",
  },
  duplicates: {
    label: "Duplicated rows",
    help: "Keep a row's copies with it in one split, or drop them. Automatic keeps them, with a warning.",
    type: choice(["auto", "keep", "drop"]),
    fallback: "auto",
  },
  "drop-rows": {
    label: "Rows to leave out",
    help: "Pairs that are not to be used. Without ids, the first pair is called row 1.",
    type: text("ids, separated by commas"),
    fallback: none,
  },
  "missing-values": {
    label: "Codes for missing",
    help: "More cell values that mean missing, such as -999. To hold a code to some columns, write age=99 or x:3-12=99.",
    type: text("cell values, separated by commas"),
    fallback: none,
  },
  accept: {
    label: "Checked and accepted",
    help: "Warnings that you have looked into, and that need no change: a column's name, codes, zeros, outliers, or pairing.",
    type: text("names, separated by commas"),
    fallback: none,
  },
  context: {
    label: "Context window",
    help: "For rows in time order: join each to its neighbours, this many in all. Automatic is 7 for recordings, and otherwise 1.",
    type: orAuto(odd(101)),
    fallback: "auto",
  },
  missing: {
    label: "Missing cells",
    help: "Drop the pair, fill in the training mean, as any covariates adjust it, or take the cell for zero. Automatic drops, unless that loses over a tenth of the pairs.",
    type: perView(choice(["auto", "drop", "mean", "zero"])),
    fallback: "auto",
  },
  prevalence: {
    label: "Least prevalence",
    help: "Keep the features that are not 0 in at least this share of the training rows. It comes before the transform.",
    type: perView(decimal(0, 1)),
    fallback: "0",
  },
  transform: {
    label: "Transform",
    help: "log1p takes log(1 + x), which suits intensities. clr also takes off the row's mean, which suits counts whose totals mean nothing. rank-normal gives normal scores, by the ranks of the training rows.",
    type: perView(choice(TRANSFORMS)),
    fallback: "none",
  },
  "top-features": {
    label: "Most variable features",
    help: "Keep only this many, by their variance on training rows. 0 keeps all.",
    type: perView(whole(0, 1_000_000)),
    fallback: "0",
  },
  pca: {
    label: "Principal components",
    help: "Reduce the view to this many principal components of its training rows. 0 keeps it whole. Automatic keeps 256 of a view that is too large to use whole.",
    type: perView(orAuto(whole(0, 4096))),
    fallback: "auto",
  },
  scale: {
    label: "Scaling",
    help: "Columns gives each feature unit variance, and none only centres. Automatic scales tables but not images.",
    type: choice(["auto", "columns", "none"]),
    fallback: "auto",
  },
  split: {
    label: "Train/dev/test split",
    help: "Percentages, shuffled by the seed unless the rows are in time order. Automatic is 60/20/20, or 80/20/0 with test files. With folds, it holds each row out once. 100/0/0 is the classical analysis.",
    type: percentages(),
    fallback: "auto",
  },
};

export const DATA_SETTING_NAMES = Object.keys(DATA_SETTINGS) as (keyof DataSettings)[];

/** The settings that decide which rows and features a user's files give. */
export const SHAPING_NAMES = [...DATA_SETTING_NAMES, ...ROW_SETTING_NAMES] as const;
