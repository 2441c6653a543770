import type { Backend } from "../../backend/backend";
import { describeFailure, loadingCode, type Failure } from "../../common/errors";
import { Gate } from "../../common/gate";
import type { Features } from "../../data/features";
import { sum } from "../../math/matrix";
import type { CrossValidation } from "../../run/cross-validation";
import type { Run } from "../../run/run";
import { extendFit, restingStatus, type Fit } from "../../run/run-state";
import type { Settings } from "../../run/settings-table";

export interface JobState {
  status: "running" | "paused" | "finished" | "failed";
  backend?: Pick<Backend, "name" | "device">;
  failure?: Failure;
}

export interface JobNeeds {
  /** Throws for a run that cannot work. */
  check(): void;
  features(): Promise<Features>;
  backend(): Promise<Backend>;
  crossValidation?: CrossValidation;
  /** `urgent` marks a change of status, as against more progress. */
  onChange(urgent: boolean): void;
  /** Called between iterations. `resting` says that no more will follow for now. */
  onStep(resting: boolean): Promise<void>;
}

/** A run under the control of Train, Pause, Step and Reset. */
export class Job {
  jobState: JobState;
  private readonly gate = new Gate();
  private run: Run | undefined;
  private driving: Promise<void> | undefined;
  /** After Step: the count of iterations that has to be passed. */
  private stepFrom: number | undefined;

  /** `from` is a saved run to go on from. */
  constructor(
    private readonly settings: Settings,
    private readonly needs: JobNeeds,
    private readonly from?: Fit,
  ) {
    this.jobState = { status: restingStatus(from?.state) };
  }

  get fit(): Fit | undefined {
    return this.run?.fit ?? this.from;
  }

  /** Starts or resumes, after a failure too. With `singleStep`, pauses again once the count of iterations has risen. */
  play(singleStep: boolean): void {
    if (this.jobState.status === "finished") return;
    const afterFailure = this.jobState.status === "failed";
    this.stepFrom = singleStep ? this.steps : undefined;
    this.gate.resume();
    this.change({ status: "running", failure: undefined });
    this.driving ??= this.drive(afterFailure).then((end) => {
      this.driving = undefined;
      this.change(end);
    });
  }

  /** Holds the run at its next chunk. No work is lost. */
  pause(): void {
    if (this.jobState.status !== "running") return;
    this.gate.pause();
    this.change({ status: "paused" });
  }

  /** Gives a finished run more iterations, and leaves it paused. */
  extend(iterations: number): void {
    extendFit(this.fit!, this.settings, iterations);
    this.jobState = { ...this.jobState, status: "paused" };
  }

  /** Resolves once the run's storage has been freed. */
  async dispose(): Promise<void> {
    this.gate.abort();
    if (!this.run) return;
    await this.driving;
    this.run.dispose();
  }

  private get steps(): number {
    const { iteration = 0, pretraining = [] } = this.fit?.state ?? {};
    return iteration + sum(pretraining.map(({ losses }) => Math.max(0, losses.length - 1)));
  }

  private async drive(afterFailure: boolean): Promise<JobState> {
    try {
      if (afterFailure && this.run) this.run.recover(await this.backend());
      const run = (this.run ??= await this.createRun());
      const resting = () => run.finished || (this.stepFrom !== undefined && this.steps > this.stepFrom);
      do {
        await this.gate.pass();
        await run.advance({ score: () => this.stepFrom !== undefined });
        await this.needs.onStep(resting());
      } while (!resting());
      return { status: restingStatus(run.state) };
    } catch (error) {
      this.run?.dispose();
      return { status: "failed", failure: describeFailure(error) };
    }
  }

  private async createRun(): Promise<Run> {
    this.needs.check();
    const [features, backend, { Run }] = await Promise.all([
      this.needs.features(),
      this.backend(),
      loadingCode(import("../../run/run"), "training"),
    ]);
    const onChange = () => this.change({});
    return new Run(this.settings, features, backend, {
      baselines: true,
      from: this.from,
      crossValidation: this.needs.crossValidation,
      gate: this.gate,
      onChange,
    });
  }

  private async backend(): Promise<Backend> {
    const backend = await this.needs.backend();
    this.change({ backend: { name: backend.name, device: backend.device } });
    return backend;
  }

  private change(changes: Partial<JobState>): void {
    if (this.gate.signal.aborted) return;
    this.jobState = { ...this.jobState, ...changes };
    this.needs.onChange(changes.status !== undefined);
  }
}
