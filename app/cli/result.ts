import type { Coefficients } from "../analysis/meaning";
import type { Classification, Retrieval } from "../analysis/uses";
import type { Backend } from "../backend/backend";
import type { Pair } from "../common/pair";
import { mapSplits } from "../data/dataset";
import { trueTotal } from "../data/synthetic";
import { METHODS } from "../experiment/methods";
import type { OwnSummary } from "../experiment/own-data";
import type { Report } from "../experiment/report";
import { formatSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import { sum } from "../math/matrix";

export type Result = ReturnType<typeof resultOf> & { retrieval?: Retrieval; classification?: Classification };

/** What `--json` prints. It holds no timing, so identical runs print identical text. */
export function resultOf(
  report: Report,
  settings: Settings,
  data: Pick<OwnSummary, "shape" | "warnings"> & Partial<OwnSummary>,
  backend: Backend["name"],
  coefficients?: Pair<Coefficients>,
) {
  const { shape, features = shape.features, dropped = 0, notes = [] } = data;
  const correlations = report[METHODS[settings.method].kind];
  if (!correlations) throw new Error("The run has not finished.");
  return {
    method: settings.method,
    backend,
    k: correlations.train.length,
    settings: formatSettings(settings),
    rows: { ...shape.rows, dropped },
    features: { x: features[0], y: features[1] },
    correlations,
    total: mapSplits(correlations, sum),
    ...(settings.method === "dcca" && {
      iterations: report.iteration,
      converged: report.converged,
      bestIteration: report.bestIteration,
    }),
    ...(coefficients && { wilks: report.wilks, coefficients: { x: coefficients[0], y: coefficients[1] } }),
    ...(report.kernelChoice && { kernel: report.kernelChoice }),
    ...(settings.dataset === "synthetic" && {
      trueTotal: trueTotal(settings["data-noise"], correlations.train.length),
    }),
    warnings: [...data.warnings, ...report.warnings],
    notes,
  };
}
