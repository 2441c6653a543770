import { linearCca, ridgeWithOutcome } from "../../models/linear";
import type { FitContext, Fitted } from "../fitting";
import { componentsFor } from "../method";
import type { LinearDetails, LinearSettings } from "./method";

export async function fit(context: FitContext<LinearSettings>): Promise<Fitted<LinearDetails>> {
  const { settings, features, shape, outcome, backend, gate } = context;
  const options = {
    k: componentsFor(settings, shape),
    ridge: ridgeWithOutcome(settings["linear-ridge"], outcome),
    guided: outcome !== undefined,
  };
  const { scores, layers, classical } = await linearCca(features.inputs, options, backend, gate);
  if (!classical) return { scores, layers };
  // Each covariate term has used up a row's worth of freedom.
  const rows = shape.rows.train - (features.preprocessors[0].covariates?.terms.length ?? 0);
  const { wilksTests } = await import("../../models/wilks");
  const wilks = wilksTests(classical.correlations, classical.ranks, rows)?.slice(0, scores.train.length);
  return { scores, layers, details: { wilks } };
}
