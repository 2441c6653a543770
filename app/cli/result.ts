import type { Backend } from "../backend/backend";
import { counted, formatCount } from "../common/format";
import { SPLITS, mapSplits } from "../data/dataset";
import type { OwnSummary } from "../experiment/own-data";
import type { Report } from "../experiment/report";
import { formatSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import { sum } from "../math/matrix";

export type Result = ReturnType<typeof resultOf>;

/** What `--json` prints. It holds no timing, so identical runs print identical text. */
export function resultOf(
  report: Report,
  settings: Settings,
  data: Pick<OwnSummary, "shape" | "warnings"> & Partial<OwnSummary>,
  backend: Backend["name"],
) {
  const { shape, features = shape.features, dropped = 0, notes = [] } = data;
  const correlations = settings.method === "cca" ? report.linear : report.deep;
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
    warnings: [...data.warnings, ...report.warnings],
    notes,
  };
}

export function describeResult({ method, k, rows, total }: Result): string {
  const lines = SPLITS.flatMap((split) => {
    const value = total[split];
    return value === null
      ? []
      : `  ${split.padEnd(5)} ${value.toFixed(3).padStart(8)}   ${formatCount(rows[split])} rows\n`;
  });
  return `${method === "cca" ? "Linear" : "Deep"} CCA, total correlation of ${counted(k, "component")}\n${lines.join("")}`;
}
