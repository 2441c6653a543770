import { type ReactNode, useState } from "react";
import { formatCount } from "../../common/format";
import { remarksFor } from "../../run/own-data";
import { session, useSession } from "../engine-client";
import { useDataIsReady, useForm } from "../form-store";
import { draft } from "../import/draft-store";

/** The user's loaded data, in the sidebar. `children` are its row counts. */
export function OwnDataCard({ children }: { children: ReactNode }) {
  const loaded = useSession((state) => state.loaded);
  const { settings, own } = useForm();
  const keepsFiles = useSession((state) => state.keepsFiles);
  // The box shows what storage holds. Only while a change is on its way does it show what was asked for.
  const [asked, setAsked] = useState<boolean>();
  async function keep(wanted: boolean) {
    setAsked(wanted);
    await session.keepFiles(wanted);
    setAsked((now) => (now === wanted ? undefined : now));
  }
  const ready = useDataIsReady();
  if (!loaded || !own)
    return (
      <p className="note">
        Files are never uploaded, so a link cannot hold them. Drop them anywhere on the page.
      </p>
    );

  const { failure } = loaded;
  const { notes } = remarksFor(own, settings);
  return (
    <div className="own-data">
      <p className="spread">
        {loaded.origin.name}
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
              checked={asked ?? keepsFiles}
              onChange={({ target }) => void keep(target.checked)}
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
