/** The first hidden layer of a network. */

import { type Pair, mapPair } from "../../common/pair";
import type { ViewIndex } from "../../common/views";
import { type Matrix, pickRows, scaled, zeros } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { encode, fused } from "../../models/encoder";
import { GALLERY_ROWS } from "../clouds";
import type { FittedMethod } from "../fitted-run";
import { type Sample, samplesOf } from "../held-out";

export const UNITS_SHOWN = 24;
const EXCITERS = 8;

export interface Inside {
  units: number;
  /** A row for each unit that is shown, and a column for each feature. */
  weights: Matrix;
  names: string[];
  /** The rows that give the chosen unit its highest values, and its lowest. */
  ends: Pair<Sample[]>;
}

/** Shows the page of units that holds `unit`. */
export async function firstLayerOf(
  { layers, features, split, gate }: FittedMethod,
  view: ViewIndex,
  unit: number,
): Promise<Inside> {
  // Where inputs are clipped along a basis, the rotation onto it stands before the network.
  const layer = layers[view][1]?.limits ? fused(layers[view][0], layers[view][1]) : layers[view][0];
  const [units, rows] = [layer.weights.rows, features.sample(split, GALLERY_ROWS)];
  const chosen = Math.min(unit, units - 1);
  const first = chosen - (chosen % UNITS_SHOWN);
  const shown = Array.from({ length: Math.min(UNITS_SHOWN, units - first) }, (_, i) => first + i);
  // Every activation rises with its input, so the input alone puts the rows in order.
  const unitLayer = { weights: pickRows(layer.weights, [chosen]), bias: zeros(1, 1), limits: layer.limits };
  const drive = await encode([unitLayer], rows, (chunk) => features.rows(split, view, chunk), gate);
  const strongest = (sign: number) => largest(scaled(drive, sign).values, EXCITERS).map((i) => rows[i]);
  const ends = mapPair([1, -1], (sign) => samplesOf(features, split, strongest(sign)));
  return { units, weights: pickRows(layer.weights, shown), names: features.preprocessors[view].names, ends };
}
