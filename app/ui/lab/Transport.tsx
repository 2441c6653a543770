import { formatDuration } from "../../common/format";
import { lengthSetting } from "../../experiment/methods";
import { describePhase } from "../../experiment/report";
import { sameSettings } from "../../experiment/settings";
import { type RunRecord, lab, useLab } from "../lab-store";
import { useClicker } from "../present/use-clicker";
import { useSettings } from "../settings-store";
import { study, useStudy } from "../study/study-store";
import { useCanStart } from "./use-can-start";

/** Train, Pause, Step and Reset, with the status line. */
export function Transport() {
  const run = useLab((state) => state.current);
  const settings = useSettings((state) => state.settings);
  const studying = useStudy((state) => state.running);
  const canStart = useCanStart();
  const status = run?.status;
  const underWay = status === "running" || status === "paused";
  const go = (singleStep: boolean) => (underWay ? lab.play(singleStep) : study.train(singleStep));
  const press = () => (status === "running" ? lab.pause() : go(false));
  const canPress = underWay ? !run?.lacksRows : canStart;
  useClicker({
    forward: () => canPress && (status !== "finished" || run?.isExample) && press(),
    back: lab.pause,
  });
  const more =
    run &&
    status === "finished" &&
    run.settings.method === "dcca" &&
    !run.report?.converged &&
    !studying &&
    !run.lacksRows &&
    !run.isExample &&
    run.settings.folds === 1 &&
    Math.max(run.settings[lengthSetting(run.settings)], 10);

  return (
    <section className="card transport" aria-label="Run">
      <div className="buttons">
        <button className="primary" disabled={!canPress} onClick={press}>
          {status === "running" ? "Pause" : status === "paused" ? "Resume" : "Train"}
        </button>
        {more ? (
          <button
            title={`Train this run for ${more} more ${lengthSetting(run.settings)}`}
            onClick={() => lab.extend(more)}
          >
            Continue +{more}
          </button>
        ) : (
          <button
            title="Do one iteration, then pause"
            disabled={run && !run.isExample ? status !== "paused" || run.lacksRows : !canStart}
            onClick={() => go(true)}
          >
            Step
          </button>
        )}
        <button
          title="Stop this run and clear the charts. It stays in the table."
          disabled={!run}
          onClick={study.stop}
        >
          Reset
        </button>
        <p role="status">{run ? <RunStatus run={run} /> : canStart ? "Ready" : "Not ready"}</p>
      </div>
      <progress aria-label="Training progress" value={run?.report?.progress ?? 0} />
      {run && underWay && !studying && !sameSettings(run.settings, settings) && (
        <p className="note">Your changes apply to the next run. Press Reset, then Train.</p>
      )}
    </section>
  );
}

function RunStatus({ run: { status, report, isExample } }: { run: RunRecord }) {
  const phase = report ? describePhase(report) : "Loading data";
  const aside = (text: string) => <span className="note"> · {text}</span>;
  if (isExample) return <>A saved run{aside("Train makes your own")}</>;
  if (status === "failed") return <>Stopped{report && aside(phase)}</>;
  if (status === "paused") return <>Paused{aside(phase)}</>;
  if (report && status === "finished") {
    const converged = report.converged ? `converged after ${report.iteration} iterations, in ` : "";
    const best =
      report.bestIteration === undefined ? "" : `; best on dev at ${report.unit} ${report.bestIteration}`;
    return <>Finished{aside(converged + formatDuration(report.seconds) + best)}</>;
  }
  // The last report can arrive a moment before the run is over and its buttons have changed.
  if (report?.phase === "finished") return "Scoring";
  return (
    <>
      {phase}
      {report?.secondsLeft !== undefined && aside(`about ${formatDuration(report.secondsLeft)} left`)}
    </>
  );
}
