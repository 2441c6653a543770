import { counted } from "../../common/format";
import { plannedRuns, type Study } from "../../study/study";

export const STUDY_TITLES = { folds: "Folds", tuning: "Tuning", sweep: "Sweep", comparison: "Comparison" };

export function describeExtent({ plan, outcomes, complete }: Study): string {
  const noun = plan.kind === "tuning" && !plan.runsBest ? "trial" : "run";
  return complete
    ? counted(outcomes.length, noun)
    : `Partial: ${outcomes.length} of ${counted(plannedRuns(plan), noun)}`;
}
