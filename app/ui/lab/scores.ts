import type { SplitName } from "../../data/dataset";
import { METHODS } from "../../experiment/methods";
import type { Scores } from "../../models/linear";
import type { Series } from "../chart/series";
import type { RunRecord } from "../lab-store";

/** The split that the page leads with. Test rows stay out of sight until a run has finished. */
export function leadingSplit(run: RunRecord | undefined): SplitName {
  if (!run) return "dev";
  const { dev, test } = run.shape.rows;
  if (test > 0 && run.status === "finished") return "test";
  return dev > 0 ? "dev" : "train";
}

export function methodScores({ settings, report }: RunRecord): Scores | undefined {
  return report?.[METHODS[settings.method].kind];
}

const SWEEP_COLOURS = 4;

/** How an earlier run is drawn. The runs of a sweep lie close together, so each has a colour. */
export function overlayStyle({
  number,
  label,
  settings: { method },
}: RunRecord): Pick<Series, "label" | "colour"> {
  if (label) return { label, colour: `sweep-${number % SWEEP_COLOURS}` };
  return { label: `Run ${number}`, colour: method === "dcca" ? "earlier" : METHODS[method].kind };
}
