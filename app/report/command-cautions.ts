import { PASTED } from "../figures/words";
import type { ReportedRun } from "./gather";

/** Why the command may not give this run's figures, or those of the other `folds` of its study. */
export function cautionsFor({ state, settings, userData }: ReportedRun, folds: ReportedRun[] = []): string {
  return [
    state?.interrupted &&
      "This run was resumed or continued part of the way, so the command will not repeat it exactly.",
    folds.some((fold) => fold.state?.interrupted) &&
      "One of the folds was resumed part of the way, so the command will not repeat the study exactly.",
    state?.phase !== "finished" && "The run has not finished, and the command will take it to its end.",
    userData &&
      !userData.slots.x &&
      `The run does not know its files' names, so add them with ${settings.view.length > 0 ? "--view" : "--x and --y"}.`,
    userData?.files.includes(PASTED) && `First save the pasted cells as a file called "${PASTED}".`,
  ]
    .filter(Boolean)
    .join(" ");
}
