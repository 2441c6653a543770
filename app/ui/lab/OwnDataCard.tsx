import type { ReactNode } from "react";
import { formatCount } from "../../common/format";
import { remarksFor } from "../../experiment/own-data";
import { draft } from "../import/draft-store";
import { kept, useKept } from "../keep/stored-runs";
import { useDataIsReady, useOwnData } from "../own-store";
import { useSettings } from "../settings-store";

/** The user's loaded data, in the sidebar. `children` are its row counts. */
export function OwnDataCard({ children }: { children: ReactNode }) {
  const loaded = useOwnData((state) => state.loaded);
  const { settings, own } = useSettings();
  const storesRows = useKept((state) => state.storesRows);
  const ready = useDataIsReady();
  if (!loaded || !own)
    return (
      <p className="note">
        Files are never uploaded, so a link cannot hold them. Drop them anywhere on the page.
      </p>
    );

  const { failure } = loaded.review;
  const { notes } = remarksFor(own, settings);
  return (
    <div className="own-data">
      <p className="spread">
        {loaded.name}
        <button className="quiet" onClick={draft.edit}>
          Edit…
        </button>
      </p>
      {failure ? (
        <p className="problem">{failure.message}</p>
      ) : (
        <>
          <p className="note">
            {ready ? `${own.features.map(formatCount).join(" and ")} features` : "Preparing…"}
          </p>
          {children}
          <label className="note" title="Otherwise, opening a stored run asks for the files again">
            <input
              type="checkbox"
              checked={storesRows}
              onChange={({ target }) =>
                target.checked ? kept.storeRows(true) : kept.withdrawRows(loaded.name)
              }
            />{" "}
            Keep these files with my runs, in this browser
          </label>
          {notes.length > 0 && (
            <details>
              <summary>Notes on this data ({notes.length})</summary>
              <ul className="note">
                {notes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
            </details>
          )}
        </>
      )}
    </div>
  );
}
