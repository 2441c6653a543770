import { fixed } from "../../common/format";
import {
  inSentence,
  METHOD_NAMES,
  type MethodName,
  METHODS,
  methodsOf,
  titleOf,
} from "../../methods/registry";
import { withChanges } from "../../run/choices";
import { type Favoured, favouredBy } from "../../run/favoured";
import { choicesMade } from "../../run/run-state";
import type { RunRecord } from "../../worker/session/session-view";
import { lab, mayInterrupt, singleClick } from "../actions";
import { useAnswer } from "../explore/use-answer";
import { restoreChoices } from "../form-store";
import { useCanStart } from "./use-can-start";

/** Once a run has finished, says which method the dev rows favour, and what the methods chose for themselves. */
export default function Favourite({ run }: { run: RunRecord }) {
  const canStart = useCanStart();
  // Asked while the run trains, so that the line comes with the finish and moves the charts only once.
  const devGroups = useAnswer("devGroups");
  const { state, shape, settings, choices, userData, study, lacksRows } = run;
  if (run.status !== "finished" || !state || study || settings["shuffle-pairs"] === "yes") return null;
  const independent = userData ? devGroups : shape.rows.dev;
  const favoured = independent ? favouredBy(state, settings.method, independent) : undefined;
  const other = favoured && favoured.method !== settings.method ? favoured.method : undefined;
  const sentences = [
    ...(favoured && other ? [describeFavoured(favoured)] : []),
    // On a user's data the answer leads, and what the methods chose is in the report.
    ...(userData ? [] : choicesMade(state, methodsOf(settings))),
  ];

  function switchTo(method: MethodName) {
    restoreChoices(withChanges(choices, { method }, settings.method), userData);
    lab.train();
  }

  return (
    sentences.length > 0 && (
      <p className="note favourite">
        {sentences.join(" ")}{" "}
        {other && !lacksRows && (
          <button disabled={!canStart} onClick={singleClick(() => mayInterrupt() && switchTo(other))}>
            Switch to {inSentence(other)}
          </button>
        )}
      </p>
    )
  );
}

function describeFavoured({ method, totals, tied, flattered }: Favoured): string {
  const all = Object.values(totals);
  const digits =
    [2, 3].find((each) => new Set(all.map((total) => fixed(total, each))).size === all.length) ?? 4;
  const figures = METHOD_NAMES.flatMap((each) =>
    totals[each] === undefined
      ? []
      : `${METHODS[each].adjective.toLowerCase()} ${fixed(totals[each], digits)}`,
  );
  const hopeful = flattered
    ? ` ${titleOf(flattered)}'s total is too hopeful, as these rows chose its weights, and the comparison allows for that.`
    : "";
  return `The dev rows favour ${inSentence(method)} (${figures.join(", ")})${tied ? ", since it is simpler and no other leads it by more than chance could" : ""}.${hopeful}`;
}
