import { Gate } from "../common/gate";
import { mapInTurn, type Views } from "../common/views";
import { Features } from "../data/features";
import type { SplitName } from "../data/views";
import type { Matrix } from "../math/matrix";
import { encode, type Layer } from "../models/encoder";

/** The components of some rows of a split, in each view that has `layers`. */
export function componentsOf(
  layers: Views<Layer[]>,
  features: Features,
  split: SplitName,
  rows: number[],
  gate: Gate,
): Promise<Views<Matrix>> {
  return mapInTurn(layers, (encoder, view) =>
    encode(encoder, rows, (chunk) => features.rows(split, view, chunk), gate),
  );
}
