import type { ReactNode } from "react";
import type { Failure } from "../../common/errors";
import { METHODS } from "../../methods/registry";
import { type SettingName, SETTINGS } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session-view";
import { lab, mayInterrupt, singleClick } from "../actions";
import { session, useMachine, useSession } from "../engine-client";
import { choose, dismissLinkProblems, restoreChoices, useDataIsReady, useForm } from "../form-store";
import { Queries } from "../Queries";
import { describeFiles, FAILURE_TITLES } from "../words";
import { useCanStart } from "./use-can-start";
import { useView } from "./view-store";

export function Notices() {
  const run = useSession((state) => state.current);
  const backendFailure = useMachine(({ backend }) =>
    backend && "failure" in backend ? backend.failure : undefined,
  );
  const { linkProblems, invalid, choices, settings } = useForm();
  const invalidLabels = Object.keys(invalid).map((name) => SETTINGS[name as SettingName].label);
  const storageProblem = useSession((state) => state.storageProblem);
  const problem = useSession((state) => state.problem);
  const inStudyCard = [useSession(({ study }) => study), useView(({ studyForm }) => studyForm)].some(Boolean);
  return (
    <>
      {problem && !(problem.about === "study" && inStudyCard) && (
        <Alert
          title={problem.about === "saved run" ? "The saved run cannot be used" : FAILURE_TITLES["bad-input"]}
          action={<button onClick={() => void session.dismiss()}>Dismiss</button>}
        >
          {problem.message}
        </Alert>
      )}
      {storageProblem && <p className="card notice">{storageProblem}</p>}
      {run?.lacksRows && (
        <p className="card notice">
          This run was kept without your rows. To explore it or train it further, drop{" "}
          {describeFiles(run.own!)} on the page again.
        </p>
      )}
      {run?.without.includes(run.settings.method) && (
        <p className="card notice">
          The browser kept this run's scores but not its {METHODS[run.settings.method].heldRows}, which are
          rows of your data. Train it again to use it.
        </p>
      )}
      {run?.settings["shuffle-pairs"] === "yes" && (
        <p className="card notice">
          The pairs are shuffled, so there is nothing to find. Whatever the training rows score is
          overfitting.
        </p>
      )}
      {linkProblems.length > 0 && (
        <Alert
          title="Part of the link was left out"
          action={<button onClick={dismissLinkProblems}>Dismiss</button>}
        >
          {linkProblems.join(" ")}
        </Alert>
      )}
      {invalidLabels.length > 0 && (
        <p className="card notice">
          To train, correct {invalidLabels.join(" and ")}.
          <button className="quiet" onClick={() => restoreChoices(choices)}>
            Use the last valid value
          </button>
        </p>
      )}
      {run?.failure && run.passing !== "trial" ? (
        <RunFailure run={run} failure={run.failure} />
      ) : (
        backendFailure && (
          <Alert
            title={FAILURE_TITLES[backendFailure.kind]}
            action={
              settings.backend === "webgpu" && (
                <button onClick={() => choose("backend", "cpu")}>Use the CPU</button>
              )
            }
          >
            {backendFailure.message}
          </Alert>
        )
      )}
      <DataQueries />
      {[
        ...(run?.own?.warnings ?? []),
        ...(run?.passing === "trial" ? [] : (run?.report?.warnings ?? [])),
      ].map((warning) => (
        <p key={warning} className="card notice">
          {warning}
        </p>
      ))}
    </>
  );
}

/** An answer changes the form, and so counts from the next run on. */
function DataQueries() {
  const { own, choices } = useForm();
  const [ready, canStart] = [useDataIsReady(), useCanStart()];
  const unanswered = useSession(({ current, loaded }) =>
    current?.own?.filesKey === loaded?.origin.filesKey ? (current?.own?.queries?.length ?? 0) : 0,
  );
  if (!own) return null;
  return (
    <>
      <Queries
        queries={own.queries}
        disabled={!ready}
        onAnswer={(answer) => restoreChoices({ ...choices, ...answer })}
      />
      {ready && unanswered > 0 && own.queries.length === 0 && (
        <p className="card notice">
          The run on show began before you answered the questions about this data.
          <button disabled={!canStart} onClick={singleClick(() => mayInterrupt() && lab.train())}>
            Run again with my answers
          </button>
        </p>
      )}
    </>
  );
}

function RunFailure({ run: { report }, failure }: { run: RunRecord; failure: Failure }) {
  const kept = report?.keptIteration;
  // The same starting weights would only overflow again.
  const canRetry =
    failure.kind === "non-finite" ? Boolean(kept) : report !== undefined || failure.kind === "download";
  const retry = (
    <button onClick={() => void session.play(false)}>
      {kept ? `Resume from iteration ${kept}` : "Try again"}
    </button>
  );
  return (
    <Alert title={FAILURE_TITLES[failure.kind]} action={canRetry && retry}>
      {failure.message} {kept ? `The curves, and the weights from iteration ${kept}, are kept.` : ""}
    </Alert>
  );
}

function Alert({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <div className="card notice" role="alert">
      <div>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
      {action}
    </div>
  );
}
