/** Linear CCA, fitted again to some of the rows. */
import type { Gate } from "../../common/gate";
import { mapPair, type Pair, type ViewIndex } from "../../common/pair";
import type { Cells } from "../../data/views";
import { centred, pickRows } from "../../math/matrix";
import { times } from "../../math/products";
import { compactInSteps } from "../../math/residuals";
import { gated } from "../../math/steps";
import { varyingPairs } from "../../models/cca";
import { covariancesOfRows } from "../../models/covariances";
import { type Layer, projection } from "../../models/encoder";
import type { FoldFitter, PartRefitter } from "../fitting";
import type { LinearSettings } from "./method";

export async function fitRows(
  views: Pair<Cells>,
  rows: number[],
  ridge: Pair<number>,
  k: number,
  gate: Gate,
): Promise<Pair<Layer[]>> {
  const covariances = covariancesOfRows(views, rows);
  const { a1, a2 } = await gated(varyingPairs(covariances, ridge, k), gate);
  return mapPair([a1, a2], (a, view) => [projection(a, covariances, view)]);
}

export const fitFold: FoldFitter<LinearSettings, object> = (sample, rows, { settings, k }, gate) =>
  fitRows(sample.compact, rows, settings["linear-ridge"], k, gate);

export const refitPart: PartRefitter<LinearSettings, object> = async (sample, rows, run, gate) => {
  const of = (view: ViewIndex) => gated(compactInSteps(centred(pickRows(sample.compact[view], rows))), gate);
  const views = [await of(0), await of(1)] as const;
  const covariances = covariancesOfRows(views, [...rows.keys()]);
  const { a1, a2 } = await gated(varyingPairs(covariances, run.settings["linear-ridge"], run.k), gate);
  return { scores: [times(views[0], a1), times(views[1], a2)] };
};
