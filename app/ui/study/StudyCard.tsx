import { useEffect, useRef, type ReactNode } from "react";
import { formatCount } from "../../common/format";
import type { SplitName } from "../../data/views";
import { FigureTable } from "../../figures/FigureTable";
import { doubtsOf } from "../../figures/in-page-words";
import { hasFolds, type Outcome, type Study } from "../../study/study";
import { USES } from "../../study/uses";
import type { StudyRecord } from "../../worker/session/session-view";
import { mayInterrupt, singleClick } from "../actions";
import { session, useSession } from "../engine-client";
import { totalText } from "../lab/scores";
import { useView } from "../lab/view-store";
import { FoldsTable } from "./FoldsTable";
import { describeExtent, STUDY_TITLES } from "./study-words";
import { SweepForm, TuningForm } from "./StudyForms";
import { Trials } from "./Trials";
import "./Study.css";

/** The form for a new study, and the table of the one on show. Opening the form leaves the table as it is. */
export default function StudyCard() {
  const record = useSession((state) => state.study);
  const refusal = useSession(({ problem }) => problem?.about === "study" && problem.message);
  const form = useView((state) => state.studyForm);
  const card = useRef<HTMLElement>(null);
  const asked = useView((state) => state.studyAsks);
  // The buttons that open the form can be a screen or more away from it.
  useEffect(() => {
    if (!useView.getState().studyForm) return;
    card.current?.scrollIntoView({ block: "center" });
    card.current?.querySelector("select")?.focus({ preventScroll: true });
  }, [asked]);
  const kind = form ?? record?.study.plan.kind;
  if (!kind) return null;
  function close() {
    useView.setState({ studyForm: undefined });
    if (!record?.running || mayInterrupt()) void session.closeStudy();
  }
  const closer = (
    <button className="quiet" onClick={close}>
      Close
    </button>
  );
  return (
    <section ref={card} className="card study stack" aria-label={STUDY_TITLES[kind]}>
      {form && (
        <div className="study-bar row" hidden={record?.running}>
          <h2>{form === "tuning" ? "Tune" : "Sweep"}</h2>
          {form === "tuning" ? <TuningForm /> : <SweepForm />}
          {closer}
        </div>
      )}
      {refusal && (
        <p className="problem" role="alert">
          {refusal}
        </p>
      )}
      {record && <Findings record={record}>{(!form || record.running) && closer}</Findings>}
    </section>
  );
}

function Findings({ record, children }: { record: StudyRecord; children: ReactNode }) {
  const { key, number, study, running, place, problem } = record;
  const elsewhere = useSession((view) => view.elsewhere.includes(key));
  const resting = elsewhere ? "Under way in another tab." : !study.complete && `${describeExtent(study)}.`;
  const failures = study.outcomes.filter(({ role, failure }) => failure && role !== "trial");
  return (
    <>
      <div className="study-bar row">
        <h2>
          Study {number}: {STUDY_TITLES[study.plan.kind]}
        </h2>
        {running ? (
          <button onClick={singleClick(() => session.reset())}>Stop</button>
        ) : (
          !study.complete &&
          !elsewhere && (
            <button onClick={singleClick(() => mayInterrupt() && session.resumeStudy(key))}>
              Resume study
            </button>
          )
        )}
        <p aria-live="polite">{running ? place : resting}</p>
        {children}
      </div>
      {problem && <p className="problem">{problem}</p>}
      {failures.map(({ label, failure }) => (
        <p key={label} className="problem">
          {label}: {failure}
        </p>
      ))}
      {study.plan.kind === "tuning" && <Trials record={record} />}
      {hasFolds(study.plan) && <FoldsTable study={study} />}
      {"variations" in study.plan && <SweepTable study={study} />}
      {study.verdict && (
        <details open={!record.userData}>
          <summary>
            All folds together, on {formatCount(study.verdict.rows)} {study.verdict.on} rows.
          </summary>{" "}
          {[...doubtsOf(record.userData), ...study.verdict.sentences].join(" ")}
        </details>
      )}
    </>
  );
}

function SweepTable({ study }: { study: Study }) {
  const done = study.outcomes.filter(({ failure }) => !failure);
  if (done.length === 0) return null;
  const total = ({ scores, method }: Outcome, split: SplitName) => totalText(scores[method]?.[split]);
  const uses = USES.map(({ title, of }) => ({
    title,
    cells: done.map((each) => each.uses && of(each.uses)),
  }));
  const on = done[0].scores[done[0].method]?.dev ? "dev" : "test";
  return (
    <div className="figures" tabIndex={0}>
      <FigureTable
        title="Each value"
        header={["Value", ...done.map(({ label }) => label!)]}
        rows={[
          ...(["dev", "test"] as const).map((split) => [
            `Total, ${split}`,
            ...done.map((each) => total(each, split)),
          ]),
          ...uses
            .filter(({ cells }) => cells.some(Boolean))
            .map(({ title, cells }) => [`${title}, ${on}`, ...cells.map((cell) => cell ?? "–")]),
        ]}
      />
    </div>
  );
}
