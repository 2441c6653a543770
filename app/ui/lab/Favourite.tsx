import { fixed } from "../../common/format";
import { inSentence, METHOD_NAMES, type MethodName, METHODS, methodsOf } from "../../methods/registry";
import { withChanges } from "../../run/choices";
import { type Favoured, favouredBy } from "../../run/favoured";
import { choicesMade } from "../../run/report";
import type { RunRecord } from "../../worker/session-view";
import { lab, singleClick } from "../actions";
import { restoreChoices } from "../form-store";
import { useCanStart } from "./use-can-start";

/** Says which method the dev rows favour, and what the methods chose for themselves. */
export default function Favourite({ run }: { run: RunRecord }) {
  const canStart = useCanStart();
  const { report, shape, settings, choices, own, study, lacksRows } = run;
  if (!report || study || settings["shuffle-pairs"] === "yes") return null;
  const favoured = favouredBy(report, shape.rows.dev);
  const other = favoured && favoured.method !== settings.method ? favoured.method : undefined;
  const sentences = [
    ...(favoured && (own || other) ? [describeFavoured(favoured)] : []),
    ...choicesMade(report, methodsOf(settings)),
  ];

  function switchTo(method: MethodName) {
    restoreChoices(withChanges(choices, { method }, settings.method), own);
    lab.train();
  }

  return (
    sentences.length > 0 && (
      <p className="note favourite">
        {sentences.join(" ")}{" "}
        {other && !lacksRows && (
          <button disabled={!canStart} onClick={singleClick(() => switchTo(other))}>
            Switch to {inSentence(other)}
          </button>
        )}
      </p>
    )
  );
}

function describeFavoured({ method, totals, tied }: Favoured): string {
  const figures = METHOD_NAMES.flatMap((each) =>
    totals[each] === undefined ? [] : `${METHODS[each].adjective.toLowerCase()} ${fixed(totals[each], 2)}`,
  );
  return `The dev rows favour ${inSentence(method)} (${figures.join(", ")})${tied ? ", since the simpler method wins a near tie" : ""}.`;
}
