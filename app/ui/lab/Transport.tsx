import { formatDuration } from "../../common/format";
import { MOST_ITERATIONS } from "../../methods/progress";
import { scheduleOf } from "../../run/preflight";
import { describePhase } from "../../run/run-state";
import { canExtend, type RunRecord } from "../../worker/session/session-view";
import { describes, lab, singleClick } from "../actions";
import { session, useSession } from "../engine-client";
import { show, useForm } from "../form-store";
import { useClicker } from "../present/use-clicker";
import { SteadyButton } from "../SteadyButton";
import { useCanStart } from "./use-can-start";

/** Train, Pause, Step and Reset, with the status line. */
export function Transport() {
  const run = useSession((state) => state.current);
  const settings = useForm((state) => state.settings);
  const studying = useSession(({ studies }) => studies.some(({ running }) => running));
  const busy = useSession((state) => state.busy);
  const canStart = useCanStart();
  const presenting = useForm(({ display }) => display.present === "yes");
  // Between two of its runs, a study is still running.
  const status = studying && run?.status !== "paused" ? "running" : run?.status;
  const underWay = status === "running" || status === "paused";
  const go = (singleStep: boolean) => (underWay ? void session.play(singleStep) : lab.train({ singleStep }));
  const press = () => (status === "running" ? void session.pause() : go(false));
  const canPress = underWay ? !run?.lacksRows : canStart;
  const isExample = run?.passing === "example";
  const shuffled = run?.settings["shuffle-pairs"] === "yes";
  const label = status === "running" ? "Pause" : status === "paused" ? "Resume" : "Train";
  const shuffle = () => lab.train({}, { "shuffle-pairs": "yes" });
  useClicker({
    next:
      status !== "finished" || isExample || (run && !describes(settings, run))
        ? { label, action: () => canPress && press() }
        : shuffled || !canStart
          ? { label: "The paper", action: () => show({ page: "paper" }) }
          : { label: "Shuffle pairs", action: shuffle },
    back: () => (status === "running" ? void session.pause() : show({ page: "playground" })),
  });
  const schedule = run && scheduleOf(run.settings);
  const more =
    schedule &&
    !studying &&
    canExtend(run) &&
    !run.state?.converged &&
    run.settings.folds === 1 &&
    Math.min(Math.max(Number(run.settings[schedule.length]), 10), MOST_ITERATIONS - run.state!.iteration);

  return (
    <section className="card transport" aria-label="Run">
      <div className="row">
        <SteadyButton className="primary" disabled={!canPress} onClick={singleClick(press)}>
          {label}
        </SteadyButton>
        {more ? (
          <SteadyButton
            title={`Go on for ${more} more ${schedule.unit}s, as a new run. This one keeps its scores.`}
            onClick={singleClick(() => lab.extend(run, more))}
          >
            Continue +{more}
          </SteadyButton>
        ) : (
          <SteadyButton
            title="Do one iteration, then pause"
            disabled={run && !isExample ? status !== "paused" || run.lacksRows : !canStart}
            onClick={() => go(true)}
          >
            Step
          </SteadyButton>
        )}
        <SteadyButton
          title="Stop this run and clear the charts. If it has a score, it stays in the table."
          disabled={!run && !busy && !studying}
          onClick={() => void session.reset()}
        >
          Reset
        </SteadyButton>
        {presenting && (
          <SteadyButton disabled={underWay || !canStart} onClick={singleClick(shuffle)}>
            Shuffle pairs
          </SteadyButton>
        )}
        <p role="status">
          {busy ? `${busy}…` : run ? <RunStatus run={run} /> : canStart ? "Ready" : "Not ready"}
        </p>
      </div>
      <progress aria-label="Training progress" value={run?.state?.progress ?? 0} />
      {run && underWay && !studying && !run.study && !run.lacksRows && !describes(settings, run) && (
        <p className="note">Your changes apply to the next run. Press Reset, then Train.</p>
      )}
    </section>
  );
}

function RunStatus({ run: { status, state, passing } }: { run: RunRecord }) {
  const phase = state ? describePhase(state) : "Loading data";
  const aside = (text: string) => <span className="note"> · {text}</span>;
  if (passing === "example") return <>A saved run{aside("Press Train to make your own")}</>;
  if (status === "failed") return <>Stopped{state && aside(phase)}</>;
  if (status === "paused") return <>Paused{aside(phase)}</>;
  if (state && status === "finished") {
    const converged = state.converged ? `converged after ${state.iteration} iterations, in ` : "";
    const best =
      state.bestIteration === undefined ? "" : `; best on dev at ${state.unit} ${state.bestIteration}`;
    return <>Finished{aside(converged + formatDuration(state.seconds) + best)}</>;
  }
  // The last report can arrive a moment before the run is over and its buttons have changed.
  if (state?.phase === "finished") return "Scoring";
  return (
    <>
      {phase}
      {state?.secondsLeft !== undefined && aside(`about ${formatDuration(state.secondsLeft)} left`)}
    </>
  );
}
