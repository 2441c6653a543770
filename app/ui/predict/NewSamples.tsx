import { useEffect, useState } from "react";
import { describeFailure } from "../../common/errors";
import type { ViewIndex } from "../../common/views";
import { FigureTable } from "../../figures/FigureTable";
import { inPageWords } from "../../figures/in-page-words";
import { List } from "../../figures/List";
import { clipped } from "../../figures/words";
import type { MethodName } from "../../methods/registry";
import type { PredictionTarget } from "../../saving/predict";
import type { Exported } from "../../worker/session/exports";
import type { RunRecord } from "../../worker/session/session-view";
import { session } from "../engine-client";
import { useViewNames } from "../explore/use-view-names";
import { download } from "../export/download";
import { FileButton } from "../parts/FileButton";

interface NewSamplesProps {
  run: RunRecord;
  method: MethodName;
  target: PredictionTarget;
  given: ViewIndex[];
}

type Chosen = { views: Map<ViewIndex, File[]>; metadata?: File };

/** Predicts for the files of whichever views the user has, and again whenever they add or remove one. */
export function NewSamples({ run: { id, settings, userData }, method, target, given }: NewSamplesProps) {
  const { names } = useViewNames();
  const [chosen, setChosen] = useState<Chosen>({ views: new Map() });
  const [answer, setAnswer] = useState<{ to: Chosen; result?: Exported; problem?: string }>();
  const { views, metadata } = chosen;

  useEffect(() => {
    if (chosen.views.size === 0) return;
    let wanted = true;
    session
      .exportFile(id, method, {
        what: "predicted",
        target,
        views: [...chosen.views],
        metadata: chosen.metadata,
      })
      .then(
        (result) => wanted && setAnswer({ to: chosen, result }),
        (error) => wanted && setAnswer({ to: chosen, problem: describeFailure(error).message }),
      );
    return () => void (wanted = false);
  }, [id, method, target, chosen]);

  function choose(view: ViewIndex, files?: File[]) {
    const others = [...views].filter(([each]) => each !== view);
    setChosen({ metadata, views: new Map(files ? [...others, [view, files]] : others) });
  }

  function saveOnnx() {
    session
      .exportFile(id, method, {
        what: "predictor",
        target,
        given: given.filter((view) => views.size === 0 || views.has(view)),
      })
      .then(
        ({ name, content }) => download(name, content),
        (error) => setAnswer({ to: chosen, problem: describeFailure(error).message }),
      );
  }

  const { result, problem } = answer?.to === chosen ? answer : ({} as Partial<NonNullable<typeof answer>>);
  const [header = [], ...rows] = result?.preview ?? [];
  return (
    <section className="card new-samples stack" aria-label="New samples">
      <div className="spread">
        <h2>New samples</h2>
        <button
          className="quiet"
          title="Save the predictor for the views chosen here, or else for all of them"
          onClick={saveOnnx}
        >
          ONNX
        </button>
      </div>
      <p className="note">
        Choose a {userData?.inFolders ? "folder" : "file"} for each view that you have.
        {given.length > 1 && " One is enough."} Columns are matched by name.
      </p>
      <div className="wrap">
        {given.map((view) =>
          views.has(view) ? (
            <button key={view} title="Leave this view out" onClick={() => choose(view)}>
              {names[view]}: {clipped(views.get(view)![0].name.split("/")[0], 24)} ×
            </button>
          ) : (
            <FileButton key={view} folder={userData?.inFolders} onFiles={(files) => choose(view, files)}>
              New {names[view]}…
            </FileButton>
          ),
        )}
        {(settings.covariates || Number(settings.context) > 1) && (
          <FileButton onFiles={([file]) => setChosen({ views, metadata: file })}>
            {metadata?.name ?? "Their details…"}
          </FileButton>
        )}
        {result && (
          <button className="primary" onClick={() => download(result.name, result.content)}>
            Save predictions
          </button>
        )}
      </div>
      <div aria-live="polite" className="stack">
        {problem ? (
          <p className="problem">{problem}</p>
        ) : (
          views.size > 0 && !result && <p className="note">Working…</p>
        )}
        {result?.warnings?.map(inPageWords).map((text) => (
          <p key={text} className="card notice">
            {text}
          </p>
        ))}
        <List className="note" items={result?.notes?.map(inPageWords) ?? []} />
      </div>
      {result && (
        <div className="figures" tabIndex={0} role="group" aria-label="The first predictions">
          <FigureTable title="Predictions" {...{ header, rows }} />
        </div>
      )}
    </section>
  );
}
