import { lazy, Suspense } from "react";
import { bySeverity } from "../../common/diagnostics";
import type { Failure } from "../../common/errors";
import { MNIST_ROWS } from "../../data/mnist/format";
import { wordsOf, wordsOfFailure } from "../../figures/in-page-words";
import { describeFiles, FAILURE_TITLES } from "../../figures/words";
import { METHODS } from "../../methods/registry";
import { GUIDED_AGREEMENT } from "../../run/cautions";
import { diagnosticsOf } from "../../run/run-spec";
import { SETTINGS, type SettingName } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session/session-view";
import { lab, mayInterrupt, singleClick } from "../actions";
import { session, useMachine, useSession } from "../engine-client";
import {
  choose,
  dismissLinkProblems,
  isSpeech,
  restoreChoices,
  useDataIsReady,
  useForm,
} from "../form-store";
import { openImportDialog } from "../import/with-draft";
import { Alert, LinkProblems } from "../LinkProblems";
import { Queries } from "../Queries";
import { useCanStart } from "./use-can-start";
import { useView } from "./view-store";

const BesidePaper = lazy(() => import("../paper/BesidePaper"));

const Favourite = lazy(() => import("./Favourite"));

export function Notices() {
  const { current: run, study, problem, storageProblem } = useSession();
  const backend = useMachine((state) => state.backend);
  const backendFailure = backend && "failure" in backend && backend.failure;
  const backendNote = backend && "note" in backend && backend.note;
  const { linkProblems, invalid, choices, settings, summary } = useForm();
  const comparing = study && isSpeech({ settings, summary });
  const mayBeInPaper = comparing || (run && !run.userData && run.settings["train-rows"] === MNIST_ROWS.train);
  const invalidLabels = Object.keys(invalid).map((name) => SETTINGS[name as SettingName].label);
  const warnings = run ? diagnosticsOf(run, run.passing === "trial" ? undefined : run.state).warnings : [];
  const inStudyCard = useView(({ studyForm }) => studyForm) || study;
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
      {backendNote && <p className="card notice">{backendNote}</p>}
      {storageProblem && <p className="card notice">{storageProblem}</p>}
      {run?.lacksRows && (
        <p className="card notice">
          This run was kept without your rows. To explore it or train it further, drop{" "}
          {describeFiles(run.userData!)} on the page again.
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
      {run?.shape.outcome && !run.shape.outcome.isView && <p className="note">{GUIDED_AGREEMENT}</p>}
      <LinkProblems problems={linkProblems} onDismiss={dismissLinkProblems} />
      {settings.dataset === "own" && !summary && !run && (
        <p className="card notice">
          This link is for your own files, which a link cannot hold. Drop them anywhere on the page.
          <button onClick={openImportDialog}>Choose files…</button>
        </p>
      )}
      <Suspense>{mayBeInPaper && <BesidePaper />}</Suspense>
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
      {/* Its code loads while the run trains. If it came after the finish, it would move the charts a second time. */}
      <Suspense>{run && !run.passing && <Favourite run={run} />}</Suspense>
      {wordsOf(warnings.filter(({ aside }) => !aside)).map((warning) => (
        <p key={warning} className="card notice">
          {warning}
        </p>
      ))}
    </>
  );
}

/** An answer changes the form, and so counts from the next run on. */
function DataQueries() {
  const { summary, choices } = useForm();
  const [ready, canStart] = [useDataIsReady(), useCanStart()];
  const run = useSession(({ current, loaded }) =>
    current?.userData?.filesKey === loaded?.origin.filesKey ? current : undefined,
  );
  if (!summary) return null;
  const { questions } = bySeverity(summary.diagnostics);
  const answered = bySeverity(run?.userData?.diagnostics).questions.some(
    ({ question }) => !questions.some((open) => open.question === question),
  );
  function runAgain() {
    // One fold of a study stands for all of them.
    if (run?.study) choose("fold", "0");
    lab.train();
  }
  return (
    <>
      <Queries
        queries={questions}
        disabled={!ready}
        onAnswer={(answer) => restoreChoices({ ...choices, ...answer })}
      />
      {ready && answered && (
        <p className="card notice">
          The run on show began before you answered a question about this data.
          <button disabled={!canStart} onClick={singleClick(() => mayInterrupt() && runAgain())}>
            Run again with my answers
          </button>
        </p>
      )}
    </>
  );
}

function RunFailure({ run: { state }, failure }: { run: RunRecord; failure: Failure }) {
  const kept = state?.keptIteration;
  // The same starting weights would only overflow again.
  const canRetry =
    failure.kind === "non-finite" ? Boolean(kept) : state !== undefined || failure.kind === "download";
  const retry = (
    <button onClick={() => void session.play(false)}>
      {kept ? `Resume from iteration ${kept}` : "Try again"}
    </button>
  );
  return (
    <Alert title={FAILURE_TITLES[failure.kind]} action={canRetry && retry}>
      {wordsOfFailure(failure)} {kept ? `The curves, and the weights from iteration ${kept}, are kept.` : ""}
    </Alert>
  );
}
