/** Linear CCA, fitted again to some of the rows. */
import type { Gate } from "../../common/gate";
import { mapInTurn, type Views } from "../../common/views";
import type { Cells } from "../../data/views";
import { centred, pickRows } from "../../math/matrix";
import { times } from "../../math/products";
import { compactInSteps } from "../../math/residuals";
import { gated } from "../../math/steps";
import { covariancesOfRows } from "../../models/covariances";
import { projection, type Layer } from "../../models/encoder";
import { ridgeWithOutcome } from "../../models/linear";
import { varyingComponents } from "../../models/multiset";
import type { FoldFitter, PartRefitter } from "../fitting";
import type { LinearSettings } from "./method";

export async function fitRows(
  views: Views<Cells>,
  rows: number[],
  ridge: Views<number>,
  k: number,
  gate: Gate,
): Promise<Views<Layer[]>> {
  const covariances = covariancesOfRows(views, rows);
  const { weights } = await gated(varyingComponents(covariances, ridge, k), gate);
  return weights.map((a, view) => [projection(a, covariances, view)]);
}

export const fitFold: FoldFitter<LinearSettings, object> = (sample, rows, { settings, k }, gate) =>
  fitRows(sample.compact, rows, settings["linear-ridge"], k, gate);

export const refitPart: PartRefitter<LinearSettings, object> = async (sample, rows, run, gate) => {
  const views = await mapInTurn(sample.compact, (view) =>
    gated(compactInSteps(centred(pickRows(view, rows))), gate),
  );
  const covariances = covariancesOfRows(views, [...rows.keys()]);
  const ridge = ridgeWithOutcome(run.settings["linear-ridge"], sample.outcome);
  const guided = sample.outcome !== undefined;
  const { weights } = await gated(varyingComponents(covariances, ridge, run.k, guided), gate);
  return { scores: views.map((view, each) => times(view, weights[each])) };
};
