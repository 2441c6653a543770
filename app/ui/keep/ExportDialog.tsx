import { type ReactNode, useRef, useState } from "react";
import { describeFailure } from "../../common/errors";
import { VIEWS } from "../../common/pair";
import { commandFor } from "../../experiment/command-line";
import type { ExportRequest } from "../../worker/exports";
import { Dialog } from "../Dialog";
import { engine } from "../engine-client";
import { MethodChoice, useExploredMethod } from "../explore/MethodChoice";
import { useLab } from "../lab-store";
import { useOwnData } from "../own-store";
import { useSettings } from "../settings-store";
import { useCopy } from "../use-copy";
import { download } from "./download";
import "./ExportDialog.css";
import { kept } from "./stored-runs";

function Row({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div className="export-row" role="group" aria-label={title}>
      <h3>{title}</h3>
      <div className="choices">{children}</div>
      {note && <p className="note">{note}</p>}
    </div>
  );
}

function FileButton({ onFile, children }: { onFile(file: File): void; children: ReactNode }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>{children}</button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = "";
        }}
      />
    </>
  );
}

export default function ExportDialog({ onClose }: { onClose(): void }) {
  const run = useLab((state) => state.current);
  const method = useExploredMethod();
  const [outcome, setOutcome] = useState<{ text: string; busy?: boolean; failed?: boolean }>();
  const [withRows, setWithRows] = useState(false);
  const [metadata, setMetadata] = useState<File>();

  async function save(request: ExportRequest) {
    setOutcome({ text: "Working…", busy: true });
    try {
      const { name, content, notes = [] } = await engine.exportFile(method, request);
      download(name, content);
      setOutcome({ text: [`Saved ${name}.`, ...notes].join(" ") });
    } catch (error) {
      setOutcome({ text: describeFailure(error).message, failed: true });
    }
  }
  const button = (text: string, request: ExportRequest) => (
    <button key={text} onClick={() => void save(request)}>
      {text}
    </button>
  );
  const holdsLandmarks = run?.own && (withRows || run.settings.method === "kcca");

  return (
    <Dialog title="Save and export" onClose={onClose}>
      <Row title="Open" note="Or drop a saved run anywhere on the page.">
        <FileButton
          onFile={(file) => {
            kept.openFile(file);
            onClose();
          }}
        >
          Open a saved run…
        </FileButton>
      </Row>
      <Command />
      {!run?.report && <p className="note">Train or open a run to export it.</p>}
      <fieldset disabled={!run?.report || outcome?.busy}>
        <Row
          title="Run"
          note={`Settings, weights, curves and scores. ${holdsLandmarks ? "Kernel CCA's landmarks are rows of your data, and are in the file." : run?.own ? "Your rows are left out, and so are kernel CCA's landmarks, which are rows." : ""}`}
        >
          {button("Save run", { what: "run", withRows })}
          {run?.own && (
            <label>
              <input
                type="checkbox"
                checked={withRows}
                onChange={({ target }) => setWithRows(target.checked)}
              />{" "}
              Include my files
            </label>
          )}
          {run?.settings.method === "dcca" && button("Curves CSV", { what: "curves" })}
        </Row>
        <Row title="Method" note="For everything below.">
          <MethodChoice />
        </Row>
        <Row title="Components">
          {button("CSV", { what: "components" })}
          {VIEWS.map((view) => button(`View ${view + 1} .npy`, { what: "npy", view }))}
          {button("Loadings CSV", { what: "loadings" })}
        </Row>
        <Row
          title="Encoders"
          note={`With scaling and projection, for Python or a cluster.${run?.own && method === "kcca" ? " They hold the landmarks, which are rows of your data." : ""}`}
        >
          {VIEWS.map((view) => button(`View ${view + 1} ONNX`, { what: "onnx", view }))}
        </Row>
        <Row title="New rows" note="Gives their components as CSV. Columns are matched by name.">
          {VIEWS.map((view) => (
            <FileButton key={view} onFile={(rows) => void save({ what: "applied", view, rows, metadata })}>
              Apply to view {view + 1}…
            </FileButton>
          ))}
          {run?.settings.covariates && (
            <FileButton onFile={setMetadata}>{metadata?.name ?? "Their covariates…"}</FileButton>
          )}
        </Row>
      </fieldset>
      <p aria-live="polite" className={outcome?.failed ? "problem" : undefined}>
        {outcome?.text}
      </p>
    </Dialog>
  );
}

function Command() {
  const choices = useSettings((state) => state.choices);
  const slots = useOwnData(({ loaded }) => loaded?.review.slots);
  const command = commandFor(choices, choices.dataset === "own" ? slots : undefined);
  const [outcome, copy] = useCopy("Select it, and copy");
  return (
    <Row title="Command" note={<code>{command}</code>}>
      <button onClick={() => void copy(command)}>{outcome ?? "Copy command"}</button>
    </Row>
  );
}
