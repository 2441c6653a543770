/** What there is to know about a data set beyond its numbers. */
import type { Pair } from "../common/pair";
import type { Matrix } from "../math/matrix";
import type { Scaling } from "./scaling";
import type { BySplit } from "./views";

/** A number, or whether a category has this `level`. */
export interface CovariateTerm {
  name: string;
  level?: string;
  /** The category's one level that has no term. */
  base?: string;
  mean: number;
}

/** From a file's columns to features: (log1p(x) − mean − (terms − their means) · coefficients′) · factor. */
export interface Preparation extends Scaling {
  names: string[];
  /** Where the features stood, in a table of `tableCols` columns. A table with no header is matched by these. */
  positions: number[];
  tableCols: number;
  log1p: boolean;
  /** The id column of the view's file, which had `tableCols` columns. */
  id?: { name: string; position: number; tableCols: number };
  /** For audio: the top of the band that its features cover. */
  topHertz?: number;
  /** Whether the features come from recordings, and not straight from a table. */
  recordings?: boolean;
  /** The coefficients have a row for each feature. */
  covariates?: { terms: CovariateTerm[]; coefficients: Matrix };
}

/** For an image: the cell, counted by rows, that each feature colours. */
export interface Picture {
  height: number;
  width: number;
  cells: number[];
}

export interface ViewDetails {
  /** For a user's data, whose values have been through it already. */
  preparation?: Preparation;
  /** Orthonormal rows. The view holds coordinates along these, in place of its features. */
  basis?: Matrix;
  picture?: Picture;
}

export interface RowDetails {
  /** A number for each row that stays the same from fold to fold. */
  keys: number[];
  ids?: string[];
  labels?: (string | undefined)[];
  /** Rows with the same number are not independent. */
  groups?: number[];
}

export interface Details {
  views: Pair<ViewDetails>;
  rows: BySplit<RowDetails>;
  /** Whether the test rows are the same in every fold. */
  fixedTest: boolean;
}

export function wholePicture(height: number, width: number): Picture {
  return { height, width, cells: [...Array(height * width).keys()] };
}

/** The part of an image that the features at these positions cover. */
export function pictureOf(
  image: { height: number; width: number; channels: number },
  all: number[],
  kept: number[],
): Picture {
  const across = (position: number) => Math.floor(position / image.channels) % image.width;
  const left = all.reduce((least, position) => Math.min(least, across(position)), Infinity);
  const width = all.reduce((most, position) => Math.max(most, across(position)), 0) - left + 1;
  const down = (position: number) => Math.floor(position / image.channels / image.width);
  return {
    height: image.height,
    width,
    cells: kept.map((position) => down(position) * width + across(position) - left),
  };
}
