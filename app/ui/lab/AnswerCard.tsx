import { diagnosticsOf } from "../../run/run-spec";
import type { RunRecord } from "../../worker/session/session-view";
import { lab, mayInterrupt, singleClick } from "../actions";
import { useExplore } from "../explore/explore-store";
import { Judging } from "../explore/Judging";
import { useAnswer } from "../explore/use-answer";
import { usePooledVerdict } from "../explore/use-chance";
import { restoreChoices } from "../form-store";
import { useCanStart } from "./use-can-start";

/** What a finished run on the user's data found, in a few plain sentences. */
export default function AnswerCard({ run }: { run: RunRecord }) {
  const [pooled, canStart] = [usePooledVerdict(), useCanStart()];
  const { questions, warnings } = diagnosticsOf(run, run.state);
  const doubts = [...questions, ...warnings].map(({ code, severity }) => ({ code, severity }));
  const answer = useAnswer("answer", run.settings.method, doubts, pooled);
  const possible = useAnswer("canJudge");
  if (!answer) return possible && <Judging />;

  function showEvidence() {
    useExplore.setState({ tab: run.shape.outcome ? "predict" : "evidence", method: undefined });
    document.querySelector(".explore")?.scrollIntoView({ behavior: "smooth" });
  }
  function runFolds() {
    restoreChoices({ ...run.choices, folds: "5" }, run.userData);
    lab.train();
  }
  return (
    <section className="card answer" aria-label="Answer" aria-live="polite">
      <p>
        <strong>{answer.headline}</strong> {answer.sentences.join(" ")}
        {!pooled && run.settings.folds > 1 && ` This is fold ${run.settings.fold} alone.`}
      </p>
      <div className="wrap">
        <button onClick={showEvidence}>See the evidence</button>
        {answer.offersFolds && (
          <button disabled={!canStart} onClick={singleClick(() => mayInterrupt() && runFolds())}>
            Run 5 folds
          </button>
        )}
      </div>
    </section>
  );
}
