import type { Backend } from "../backend/backend";
import { formatDuration, printable } from "../common/format";
import { flagsOf } from "../run/command-line";
import { scheduleOf } from "../run/preflight";
import { diagnosticsOf } from "../run/run-spec";
import { describePhase, type RunState } from "../run/run-state";
import type { SavedRun } from "../saving/saved-run";
import { bestTrial, describeStep, hasFolds, type Step, type Study, trialOf, trialsOf } from "../study/study";
import { tell } from "./output";

const SECONDS_BETWEEN_LINES = 2;

/** What a command says on standard error as it works. */
export class Commentary {
  private readonly said = new Set<string>();
  private nextLine = 0;
  private nextJudging: number | undefined;

  onStep = (study: Study, step: Step, index: number): void => {
    if ("variations" in study.plan || step.role === "final") this.sayOnce(describeStep(study, step, index));
    else if (hasFolds(study.plan)) this.sayOnce(`Fold ${step.fold + 1} of ${study.plan.folds.length}`);
  };

  onStart(backend: Backend, run: SavedRun): void {
    this.nextLine = 0;
    this.sayOnce(`Back end: ${backend.name} (${backend.device})`);
    if (backend.note) this.sayOnce(`Warning: ${backend.note}`);
    tell(Object.values(diagnosticsOf(run)).flat(), this.sayOnce);
  }

  onProgress = ({ role }: Step, state: RunState): void => {
    if (role === "trial" || state.phase === "finished" || state.seconds < this.nextLine) return;
    this.nextLine = state.seconds + SECONDS_BETWEEN_LINES;
    const scored = state.curve.findLast(({ dev }) => dev !== undefined);
    const parts = [
      describePhase(state),
      scored && `dev ${scored.dev?.toFixed(2)} at ${state.unit} ${scored.iteration}`,
      state.secondsLeft && `about ${formatDuration(state.secondsLeft)} left`,
    ];
    console.error(parts.filter(Boolean).join(", "));
  };

  onRun(run: SavedRun): void {
    const [{ settings }, { state }] = [run, run.fit];
    const scoring = scheduleOf(settings)
      ? `, of which live scoring took ${state.scoringSeconds.toFixed(1)} s`
      : "";
    console.error(`Finished in ${state.seconds.toFixed(1)} s${scoring}`);
    tell(Object.values(diagnosticsOf(run, state)).flat(), this.sayOnce);
  }

  onShare =
    (doing: string) =>
    (share: number): void => {
      const now = performance.now() / 1000;
      if (now < (this.nextJudging ??= now + SECONDS_BETWEEN_LINES / 4)) return;
      this.nextJudging = now + SECONDS_BETWEEN_LINES;
      console.error(`${doing}: ${Math.round(100 * share)}%`);
    };

  onOutcome = (study: Study): void => {
    const [{ plan }, last] = [study, study.outcomes[study.outcomes.length - 1]];
    if (plan.kind !== "tuning" || last.role !== "trial") return;
    const [trials, { settings, dev, failure }] = [trialsOf(study, last.fold), trialOf(last)];
    const outcome =
      dev === null
        ? `failed: ${failure}`
        : `dev ${dev.toFixed(3)}, best ${bestTrial(trials)?.dev?.toFixed(3)}`;
    console.error(printable(`Trial ${trials.length} of ${plan.trials}: ${flagsOf(settings)}: ${outcome}`));
  };

  private readonly sayOnce = (line: string): void => {
    if (!this.said.has(line)) console.error(printable(line));
    this.said.add(line);
  };
}
