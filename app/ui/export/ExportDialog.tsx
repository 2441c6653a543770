import { useState, type ReactNode } from "react";
import { describeFailure } from "../../common/errors";
import { measuredOf } from "../../data/dataset";
import { formatPositions } from "../../data/files/positions";
import { titleOfView, UNNAMED } from "../../data/view-names";
import { inPageWords } from "../../figures/in-page-words";
import { describeFiles } from "../../figures/words";
import { METHODS, methodsOf, titleOf } from "../../methods/registry";
import { cautionsFor } from "../../report/command-cautions";
import { viewKeysOf } from "../../run/choices";
import { commandFor, FOLDER_TO_NAME } from "../../run/command-line";
import { choicesToRepeat } from "../../run/cross-validation";
import { scheduleOf } from "../../run/preflight";
import type { ExportRequest } from "../../worker/session/exports";
import type { RunRecord } from "../../worker/session/session-view";
import { lab } from "../actions";
import { Dialog } from "../Dialog";
import { session, useSession } from "../engine-client";
import { MethodChoice, useExploredMethod } from "../explore/MethodChoice";
import { useAtChance } from "../explore/use-chance";
import { useForm } from "../form-store";
import { Checkbox } from "../parts/Checkbox";
import { FileButton } from "../parts/FileButton";
import { useCopy } from "../use-copy";
import { download } from "./download";
import { ReportButton } from "./ReportButton";
import "./ExportDialog.css";

function Row({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div className="export-row" role="group" aria-label={title}>
      <h3>{title}</h3>
      <div className="row">{children}</div>
      {note && <p className="note">{note}</p>}
    </div>
  );
}

export default function ExportDialog({ onClose }: { onClose(): void }) {
  const run = useSession((state) => state.current);
  const method = useExploredMethod();
  const [outcome, setOutcome] = useState<{ text: string; busy?: boolean; failed?: boolean }>();
  const atChance = useAtChance(method);
  const [withRows, setWithRows] = useState(false);
  const [withSamples, setWithSamples] = useState(true);
  const [metadata, setMetadata] = useState<File>();

  async function save(request: ExportRequest) {
    setOutcome({ text: "Working…", busy: true });
    try {
      const { name, content, notes = [] } = await session.exportFile(run!.id, method, request);
      download(name, content);
      setOutcome({ text: [`Saved ${name}.`, ...notes.map(inPageWords)].join(" ") });
    } catch (error) {
      setOutcome({ text: describeFailure(error).message, failed: true });
    }
  }
  const button = (text: string, request: ExportRequest) => (
    <button key={text} onClick={() => void save(request)}>
      {text}
    </button>
  );
  const includesFiles = withRows && !run?.lacksRows;
  const names = measuredOf(
    run && viewKeysOf(run.settings).join() !== "x,y" ? viewKeysOf(run.settings) : UNNAMED,
    run?.shape ?? {},
  );
  const inFolders = run?.userData?.inFolders;
  const { heldRows } = METHODS[method];

  return (
    <Dialog title="Save and export" onClose={onClose}>
      <Row title="Open" note="Or drop a saved run anywhere on the page.">
        <FileButton
          onFiles={([file]) => {
            void lab.openFile(file);
            onClose();
          }}
        >
          Open a saved run…
        </FileButton>
      </Row>
      <Command run={run} />
      {!run?.state && <p className="note">Train or open a run to export it.</p>}
      <fieldset disabled={!run?.state || outcome?.busy}>
        <Row
          title="Run"
          note={`Settings, weights, curves and scores. ${run ? describePrivacy(run, includesFiles) : ""}`}
        >
          {button("Save run", { what: "run", withRows: includesFiles })}
          {run?.userData && (
            <Checkbox checked={includesFiles} disabled={run.lacksRows} onChange={setWithRows}>
              Include my files
            </Checkbox>
          )}
          {run && scheduleOf(run.settings) && button("Curves CSV", { what: "curves" })}
        </Row>
        <Row title="Method" note="For everything below.">
          <MethodChoice />
        </Row>
        {run && (
          <Row
            title="Report"
            note={`One HTML file that prints well, with the methods, the verdict, the figures and the features. ${withSamples ? "Its plots show a point for each held-out sample." : "It plots no single sample."}`}
          >
            <ReportButton {...{ run, method, withSamples }} />
            <Checkbox checked={withSamples} onChange={setWithSamples}>
              Plot the samples
            </Checkbox>
          </Row>
        )}
        <Row
          title="Components"
          note={
            atChance.length > 0 &&
            `These components are at chance, and are exported all the same: ${formatPositions(atChance)}.`
          }
        >
          {button("CSV", { what: "components" })}
          {names.map((name, view) => button(`${titleOfView(name)} .npy`, { what: "npy", view }))}
          {button("Loadings CSV", { what: "loadings" })}
        </Row>
        <Row
          title="Encoders"
          note={`With scaling and projection, for Python or a cluster.${run?.userData && heldRows ? ` They hold the ${heldRows}, which are rows of your data.` : ""}`}
        >
          {names.map((name, view) => button(`${titleOfView(name)} ONNX`, { what: "onnx", view }))}
          {run?.shape.outcome &&
            run.status === "finished" &&
            button("Predictor ONNX", {
              what: "predictor",
              target: "outcome",
              given: [...names.keys()],
            })}
        </Row>
        <Row
          title="New rows"
          note={`Gives their components as CSV. ${inFolders ? "Choose a folder." : "Columns are matched by name."}`}
        >
          {names.map((name, view) => (
            <FileButton
              key={view}
              folder={inFolders}
              onFiles={(files) => void save({ what: "applied", view, files, metadata })}
            >
              Apply to {name}…
            </FileButton>
          ))}
          {(run?.settings.covariates || Number(run?.settings.context) > 1) && (
            <FileButton onFiles={([file]) => setMetadata(file)}>
              {metadata?.name ?? (run!.settings.covariates ? "Their covariates…" : "Their groups…")}
            </FileButton>
          )}
        </Row>
      </fieldset>
      <p aria-live="polite" className={outcome?.failed ? "problem" : undefined}>
        {outcome?.text}
      </p>
    </Dialog>
  );
}

function describePrivacy(
  { userData, settings, lacksRows, without }: RunRecord,
  includesFiles: boolean,
): string {
  if (!userData) return "";
  const held = methodsOf(settings)
    .filter((method) => METHODS[method].heldRows && !without.includes(method))
    .map((method) => {
      const kept = includesFiles || method === settings.method;
      return ` ${titleOf(method)}'s ${METHODS[method].heldRows} are rows of your data, and ${kept ? "are in the file" : "are left out"}.`;
    });
  const files = lacksRows
    ? `To include your files, drop ${describeFiles(userData)} on the page first.`
    : includesFiles
      ? `The file will hold ${describeFiles(userData)}.`
      : "Your files are left out.";
  return files + held.join("");
}

/** With no run on show, it is the command for the form. */
function Command({ run }: { run?: RunRecord }) {
  const form = useForm((state) => state.choices);
  const loaded = useSession(({ loaded }) => (form.dataset === "own" ? loaded?.origin : undefined));
  const command = run
    ? commandFor(choicesToRepeat(run), run.userData?.slots)
    : commandFor(form, loaded?.slots);
  const subject = !run ? "the form's settings" : run.number ? `run ${run.number}` : "the run on show";
  const [outcome, copy] = useCopy("Select it, and copy");
  return (
    <Row
      title="Command"
      note={
        <>
          <code>{command}</code>
          <br />
          This is the command for {subject}.
          {command.includes(FOLDER_TO_NAME) &&
            ` In place of ${FOLDER_TO_NAME}, name a folder that holds these files and no others.`}{" "}
          {run && cautionsFor(run)}
        </>
      }
    >
      <button onClick={() => void copy(command)}>{outcome ?? "Copy command"}</button>
    </Row>
  );
}
