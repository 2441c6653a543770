/** What there is to know about a data set beyond its numbers. */
import type { Pair } from "../common/pair";
import type { Views } from "../common/views";
import type { Matrix } from "../math/matrix";
import type { PixelGrid } from "../math/patches";
import type { OutcomeDetails } from "./outcome";
import type { Preprocessor } from "./preprocessing/preprocessor";
import type { BySplit, View } from "./views";

export interface Picture extends PixelGrid {
  /** Each feature's place in the grid. */
  cells: number[];
  /** Whether every value of the grid is at hand as a feature, in order. A convolution needs that. */
  isWhole: boolean;
  /** If the views are the parts of one picture: how many lie down it, and how many across. */
  tiling?: Pair<number>;
  /** −1 if it is drawn with its dark parts as ink. */
  inkSign?: number;
}

export interface ViewDetails {
  /** For a user's data, whose values have been through it already. */
  preprocessor?: Preprocessor;
  /** Orthonormal rows. The view holds coordinates along these, in place of its features. */
  basis?: Matrix;
  /** If the basis is principal components: the share of each feature's standard deviation that lies along them. */
  retained?: Float64Array;
  picture?: Picture;
}

export interface RowDetails {
  /** A number for each row that stays the same from fold to fold. */
  keys: number[];
  ids?: string[];
  labels?: (string | undefined)[];
  /** Rows with the same number are not independent. */
  groups?: number[];
  /** As in statistics/re-pairing.ts. */
  strata?: number[];
  blocks?: number[];
}

/** A column that describes the samples. It has a value for each key: a number, or the number of a level. NaN is missing. */
export interface DetailColumn {
  name: string;
  kind: "number" | "category";
  values: Float64Array;
}

/** How a user's rows hang together, which decides how a result on them is tested. */
export interface Design {
  /** Whether the rows are in time order, which is that of their keys. */
  time: boolean;
  /** For rows in time order: the periods, in rows, of any seasons that two views share. */
  seasons: number[];
  /** Whether the groups are subjects or the like, each of which may be a series of its own. */
  grouped: boolean;
  /** What the strata are, in words. */
  strata: string[];
  columns: DetailColumn[];
  /** If two views are counts or intensities: each such view's total, for each key. */
  totals?: Views<number[] | undefined>;
  /** The covariates' terms, with a row for each key. */
  terms: Matrix;
  /** For series that share their dates, and are split by them: a number for each key's date. */
  dates?: number[];
  /** Whether the held-out rows could be others, as they are in folds. */
  rotates: boolean;
  /** Present if a test may use every row, whatever its split. */
  whole?: { splitsDiffer: boolean };
}

export interface Details {
  views: Views<ViewDetails>;
  /** If a view is held in the directions that its rows span, or is a picture and held along any basis: the views before that. */
  whole?: BySplit<Views<View>>;
  /** If a view was reduced to principal components: those of its rows that refits take, as they were before that. */
  unreduced?: BySplit<Views<Matrix | undefined>>;
  /** What the views are called, if they have files or parts of their own. */
  names?: Views<string>;
  /** What the JSON and CSV headers call them, if not x and y. */
  keys?: Views<string>;
  rows: BySplit<RowDetails>;
  /** Whether the test rows are the same in every fold. */
  fixedTest: boolean;
  design?: Design;
  outcome?: OutcomeDetails;
}

const MOST_REFIT_CELLS = 3e7;

/** How many of all the rows are halved to check the lists of features, given all the views' features together. */
export function rowsToRefit(rows: number, features: number): number {
  return Math.min(
    rows,
    Math.max(2000, 20 * features),
    Math.max(200, Math.floor(MOST_REFIT_CELLS / features)),
  );
}

export function wholePicture(height: number, width: number, channels = 1): Picture {
  return { height, width, channels, cells: [...Array(height * width * channels).keys()], isWhole: true };
}

/** The part of an image that the features at these positions cover. */
export function pictureOf(image: PixelGrid, all: number[], kept: number[]): Picture {
  const { height, channels } = image;
  const across = (position: number) => Math.floor(position / channels) % image.width;
  const left = all.reduce((least, position) => Math.min(least, across(position)), Infinity);
  const width = all.reduce((most, position) => Math.max(most, across(position)), 0) - left + 1;
  const down = (position: number) => Math.floor(position / channels / image.width);
  const cells = kept.map(
    (position) => (down(position) * width + across(position) - left) * channels + (position % channels),
  );
  return {
    height,
    width,
    channels,
    cells,
    isWhole: cells.length === height * width * channels && cells.every((cell, j) => cell === j),
  };
}

/** The cells of one of the equal tiles that cover a picture. Both are counted by rows. */
export function tileOf(
  { height, width }: Pick<PixelGrid, "height" | "width">,
  [down, across]: Pair<number>,
  tile: number,
): number[] {
  const [tall, wide] = [height / down, width / across];
  const corner = Math.floor(tile / across) * tall * width + (tile % across) * wide;
  return Array.from(
    { length: tall * wide },
    (_, cell) => corner + Math.floor(cell / wide) * width + (cell % wide),
  );
}
