import { useEffect, useRef } from "react";
import { VIEW_SLOTS } from "../../data/slots";
import { Utterance } from "../speech/Utterance";
import { titlesIn } from "./Choice";
import { FileList } from "./FileList";
import { Outcome } from "./Outcome";
import { PictureCard } from "./PictureCard";
import { Preparation } from "./Preparation";
import { TableCard } from "./TableCard";
import { ViewList } from "./ViewList";
import { Welcome } from "./Welcome";
import { draft, useDraft } from "./draft-store";
import "./ImportDialog.css";

export default function ImportDialog() {
  return useDraft((state) => state.open) && <OpenDialog />;
}

function OpenDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    // The first control removes a file, which is no place for a stray Enter.
    dialog.current?.querySelector("h2")?.focus();
  }, []);
  const { files, slots, choices, summary, progress, utterances, pictures } = useDraft();
  const placed = slots.x !== undefined;

  return (
    <dialog
      ref={dialog}
      className={`card import ${placed ? "wide" : ""}`}
      aria-labelledby="import-title"
      onClose={draft.cancel}
    >
      <header className="row">
        <h2 id="import-title" tabIndex={-1}>
          Your data
        </h2>
        <FileList />
      </header>
      {files.length === 0 ? (
        <Welcome />
      ) : (
        <div className="import-body">
          {placed && (
            <div className="tables column">
              {utterances ? (
                <Utterance key={files.length} load={draft.utterance} />
              ) : pictures ? (
                <>
                  <PictureCard {...pictures} />
                  {(["y", "metadata"] as const).map(
                    (slot) =>
                      files.some(({ name }) => name === slots[slot]) && <TableCard key={slot} slot={slot} />,
                  )}
                </>
              ) : (
                <>
                  {choices.view && <ViewList />}
                  {titlesIn(choices).map((title, view) => (
                    <TableCard key={choices.view ? title : view} slot={VIEW_SLOTS[view]} />
                  ))}
                  <TableCard slot="metadata" />
                </>
              )}
              <Preparation />
            </div>
          )}
          <div className="side column">
            <Outcome />
          </div>
        </div>
      )}
      <footer className="row">
        <div className="note" aria-live="polite">
          {progress ? `${progress.doing}…` : "Nothing is uploaded. Your files stay on this computer."}
          {progress && <progress aria-label="Import progress" value={progress.share} />}
        </div>
        <button onClick={draft.cancel}>Cancel</button>
        <button
          className="primary"
          disabled={!summary && !(progress && placed)}
          onClick={() => void draft.accept()}
        >
          Use this data
        </button>
      </footer>
    </dialog>
  );
}
