import { FoldsTable } from "./FoldsTable";
import "./Study.css";
import { study, useStudy } from "./study-store";
import { SweepForm, TuningForm } from "./StudyForms";
import { Trials } from "./Trials";

const TITLES = { folds: "Folds", tuning: "Tuning", sweep: "Sweep", comparison: "Comparison" };

export default function StudyCard() {
  const { kind, running, place, problem } = useStudy();
  if (!kind) return null;
  return (
    <section className="card study" aria-label={TITLES[kind]}>
      <div className="study-bar">
        <h2>{TITLES[kind]}</h2>
        {kind === "tuning" && <TuningForm />}
        {kind === "sweep" && <SweepForm />}
        {running && <button onClick={study.stop}>Stop</button>}
        <p aria-live="polite">{place}</p>
        <button className="quiet" onClick={study.close}>
          Close
        </button>
      </div>
      {problem && <p className="problem">{problem}</p>}
      <Trials />
      <FoldsTable />
    </section>
  );
}
