import { useState, type ReactNode } from "react";
import { bySeverity } from "../../common/diagnostics";
import { formatCount, joinedByAnd } from "../../common/format";
import { wordsOf, wordsOfFailure } from "../../figures/in-page-words";
import { List } from "../../figures/List";
import { CLASSICAL, CLASSICAL_SPLIT } from "../../figures/words";
import { onlyChoices, textOf, withoutChoices } from "../../run/choices";
import { diagnosticsFor } from "../../run/data-summary";
import { session, useSession } from "../engine-client";
import { chooseData, OF_THE_FILES, useDataIsReady, useForm } from "../form-store";
import { withDraft } from "../import/with-draft";
import { Checkbox } from "../parts/Checkbox";

/** The user's loaded data, in the sidebar. `children` are its row counts. */
export default function UserDataCard({ children }: { children: ReactNode }) {
  const loaded = useSession((state) => state.loaded);
  const { settings, summary, choices } = useForm();
  const keepsFiles = useSession((state) => state.keepsFiles);
  // The box shows what storage holds. Only while a change is on its way does it show what was asked for.
  const [asked, setAsked] = useState<boolean>();
  async function keep(wanted: boolean) {
    setAsked(wanted);
    await session.keepFiles(wanted);
    setAsked((now) => (now === wanted ? undefined : now));
  }
  const ready = useDataIsReady();
  if (!loaded || !summary)
    return (
      <p className="note">
        Files are never uploaded, so a link cannot hold them. Drop them anywhere on the page.
      </p>
    );

  const { failure } = loaded;
  const classical = textOf(settings, "split") === CLASSICAL_SPLIT;
  const notes = wordsOf(bySeverity(diagnosticsFor(summary, choices)).notes.filter(({ aside }) => !aside));
  return (
    <div className="own-data">
      <p className="spread">
        {loaded.origin.name}
        <button className="quiet" onClick={() => withDraft((draft) => draft.edit())}>
          Edit…
        </button>
      </p>
      {failure ? (
        <p className="problem">{wordsOfFailure(failure)}</p>
      ) : (
        <>
          <p className="note">
            {ready ? `${joinedByAnd(summary.features.map(formatCount))} features` : "Preparing…"}
          </p>
          {children}
          {!loaded.origin.slots["x-test"] && !settings["split-column"] && (
            <Checkbox className="note" title={CLASSICAL.help} checked={classical} onChange={chooseClassical}>
              {CLASSICAL.label}
            </Checkbox>
          )}
          <Checkbox
            className="note"
            title="Otherwise, opening a stored run asks for the files again"
            aria-busy={asked !== undefined}
            checked={asked ?? keepsFiles}
            onChange={keep}
          >
            Keep these files with my runs, in this browser
          </Checkbox>
          {notes.length > 0 && (
            <details>
              <summary>Notes on this data ({notes.length})</summary>
              <List className="note" items={notes} />
            </details>
          )}
        </>
      )}
    </div>
  );
}

/** The defaults then give linear CCA with no ridge and every component, so the model's settings start afresh. */
function chooseClassical(wanted: boolean): void {
  const data = withoutChoices(onlyChoices(useForm.getState().choices, OF_THE_FILES), ["split"]);
  chooseData({ ...data, dataset: "own", ...(wanted && { split: CLASSICAL_SPLIT }) });
}
