import { fixed } from "../../common/format";
import { builtInOf } from "../../data/sets/registry";
import type { SplitName } from "../../data/views";
import type { Series } from "../../figures/series";
import { sum } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import type { Scores } from "../../models/scores";
import { viewKeysOf } from "../../run/choices";
import { scoredRows } from "../../run/cross-validation";
import type { Settings } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session/session-view";

/** The split that the page leads with. Test rows stay out of sight until a run has finished. */
export function leadingSplit(run: RunRecord | undefined): SplitName {
  if (!run) return "dev";
  const { dev, test } = run.status === "finished" ? scoredRows(run) : run.shape.rows;
  if (test > 0 && run.status === "finished") return "test";
  return dev > 0 ? "dev" : "train";
}

export function methodScores({ settings, state }: RunRecord): Scores | undefined {
  return state?.scores[settings.method];
}

/** The sum of the components' correlations, or a dash while there are none. */
export function totalText(correlations: number[] | null | undefined, digits = 2): string {
  return correlations ? fixed(sum(correlations), digits) : "–";
}

/** What an empty chart says. */
export function invitation(settings: Settings): string {
  return builtInOf(settings)
    ? "Press Train."
    : `Press Train. ${METHODS[settings.method].summary("view", viewKeysOf(settings).length)}`;
}

const OVERLAY_COLOURS = 8;

/** How an earlier run is drawn. Its colour goes by its number, so it keeps that for good. */ export function overlayStyle(
  run: RunRecord,
): Pick<Series, "label" | "colour"> {
  const place = Math.max(0, run.number - 1);
  return { label: run.label ?? `Run ${run.number}`, colour: `sweep-${place % OVERLAY_COLOURS}` };
}
