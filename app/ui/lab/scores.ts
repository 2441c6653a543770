import { builtInOf } from "../../data/sets/registry";
import type { SplitName } from "../../data/views";
import { METHODS } from "../../methods/registry";
import type { Scores } from "../../models/linear";
import { scheduleOf } from "../../run/outlook";
import type { Settings } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session-view";
import type { Series } from "../chart/series";

/** The split that the page leads with. Test rows stay out of sight until a run has finished. */
export function leadingSplit(run: RunRecord | undefined): SplitName {
  if (!run) return "dev";
  const { dev, test } = run.shape.rows;
  if (test > 0 && run.status === "finished") return "test";
  return dev > 0 ? "dev" : "train";
}

export function methodScores({ settings, report }: RunRecord): Scores | undefined {
  return report?.scores[settings.method];
}

/** What an empty chart says. */
export function invitation(settings: Settings): string {
  return `Press Train. ${METHODS[settings.method].summary(builtInOf(settings)?.views?.each ?? "view")}`;
}

const SWEEP_COLOURS = 4;

/** How an earlier run is drawn. The runs of a sweep lie close together, so each has a colour. */
export function overlayStyle({ number, label, settings }: RunRecord): Pick<Series, "label" | "colour"> {
  if (label) return { label, colour: `sweep-${number % SWEEP_COLOURS}` };
  return {
    label: `Run ${number}`,
    colour: scheduleOf(settings) ? "earlier" : METHODS[settings.method].colour,
  };
}
