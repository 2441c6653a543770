import type { SplitName } from "../../data/dataset";
import type { Scores } from "../../models/linear";
import type { RunRecord } from "../lab-store";

/** The split that the page leads with. Test rows stay out of sight until a run has finished. */
export function leadingSplit(run: RunRecord | undefined): SplitName {
  if (!run) return "dev";
  const { dev, test } = run.shape.rows;
  if (test > 0 && run.status === "finished") return "test";
  return dev > 0 ? "dev" : "train";
}

export function methodScores({ settings, report }: RunRecord): Scores | undefined {
  return settings.method === "cca" ? report?.linear : report?.deep;
}
