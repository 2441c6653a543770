import { VIEWS } from "../../common/pair";
import { SETTINGS } from "../../run/settings-table";
import { Choice, FileChoice } from "./Choice";
import { draft, useDraft } from "./draft-store";

/** The rarer choices, folded away. */
export function Preparation() {
  const twoTables = useDraft(({ parts }) => parts.y !== undefined);
  const recordings = useDraft(({ utterances }) => utterances !== undefined);
  const inFolders = useDraft(({ pictures }) => pictures !== undefined) || recordings;
  return (
    <div className="card preparation">
      <details>
        <summary>Transform, filter, windows, scaling and missing cells</summary>
        {VIEWS.map((view) => (
          <fieldset key={view}>
            <legend>View {view + 1} features</legend>
            {(["missing", "prevalence", "transform", "top-features", "pca"] as const).map((name) => (
              <Choice key={name} name={name} views={[view]} />
            ))}
          </fieldset>
        ))}
        <Choice name="context" />
        {recordings && <Choice name="y-columns" />}
        <Choice name="scale" />
        <Choice name="missing-values" />
        <p className="note">Each step is fitted on the training rows alone.</p>
      </details>
      <details>
        <summary>Order, ids, strata, copies and rows to leave out</summary>
        {(
          [
            "order",
            "id-column",
            "id-match",
            "categories",
            "strata",
            "duplicates",
            "drop-rows",
            "accept",
          ] as const
        ).map((name) => (
          <Choice key={name} name={name} />
        ))}
        <p className="note">These say how the rows hang together, which decides the test against chance.</p>
      </details>
      <details>
        <summary>Split and test files</summary>
        <Choice name="split" />
        <p className="note">{SETTINGS.split.help}</p>
        {(inFolders ? [] : twoTables ? (["x-test", "y-test"] as const) : (["x-test"] as const)).map(
          (slot) => (
            <div key={slot} className="choice">
              {SETTINGS[slot].label}
              <FileChoice
                slot={slot}
                none="None"
                onChoose={(name) => draft.change({}, "nothing", { [slot]: name })}
              />
            </div>
          ),
        )}
      </details>
    </div>
  );
}
