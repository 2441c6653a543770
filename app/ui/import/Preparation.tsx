import { VIEW_SLOTS, testSlotOf } from "../../data/slots";
import { SETTINGS } from "../../run/settings-table";
import { Choice, FileChoice, titlesIn } from "./Choice";
import { draft, useDraft } from "./draft-store";

/** The rarer choices, folded away. */
export function Preparation() {
  const twoTables = useDraft(({ parts }) => parts.y !== undefined);
  const choices = useDraft((state) => state.choices);
  const titles = titlesIn(choices);
  const recordings = useDraft(({ utterances }) => utterances !== undefined);
  const inFolders = useDraft(({ pictures }) => pictures !== undefined) || recordings;
  return (
    <div className="card preparation">
      <details>
        <summary>Transform, filter, windows, scaling and missing cells</summary>
        {titles.map((title, view) => (
          <fieldset key={view}>
            {" "}
            <legend>{title} features</legend>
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
        {titles.slice(0, inFolders ? 0 : twoTables ? undefined : 1).map((title, view) => {
          const [slot, label] = [testSlotOf(VIEW_SLOTS[view]), `${title} test file`];
          return (
            <div key={slot} className="choice">
              {" "}
              {label}
              <FileChoice
                {...{ slot, label }}
                help="A fixed test set. Dev rows then come out of the training rows."
                none="None"
                onChoose={(name) => draft.change({}, "nothing", { [slot]: name })}
              />{" "}
            </div>
          );
        })}
      </details>
    </div>
  );
}
