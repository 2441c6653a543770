import type { Backend } from "../backend/backend";
import { type Failure, describeFailure } from "../common/errors";
import { Gate } from "../common/gate";
import type { Features } from "../data/features";
import type { Report } from "../experiment/report";
import { Run } from "../experiment/run";
import type { RunState } from "../experiment/run-state";
import type { Settings } from "../experiment/settings-table";

export interface JobState {
  status: "running" | "paused" | "finished" | "failed";
  /** Undefined while the data loads. */
  report?: Report;
  backend?: Pick<Backend, "name" | "device">;
  failure?: Failure;
}

export interface JobNeeds {
  features(): Promise<Features>;
  backend(): Promise<Backend>;
  /** A saved run to go on from. */
  from?: RunState;
  /** `urgent` marks a change of status, as against more progress. */
  onChange(state: JobState, urgent: boolean): void;
  /** Called between iterations, when the run's state is whole. `resting` says that no more will follow for now. */
  onStep(resting: boolean): Promise<void>;
}

/** A run under the control of Train, Pause, Step and Reset. */
export class Job {
  private readonly gate = new Gate();
  private state: JobState = { status: "paused" };
  private run: Run | undefined;
  private driving: Promise<void> | undefined;
  private singleStep = false;
  private extension = 0;

  constructor(
    private readonly settings: Settings,
    private readonly needs: JobNeeds,
  ) {
    const report = needs.from?.report;
    if (report) this.change({ status: report.phase === "finished" ? "finished" : "paused", report });
  }

  get runState(): RunState | undefined {
    return this.run?.state ?? this.needs.from;
  }

  /** Starts or resumes, after a failure too. With `singleStep`, pauses again at the end of an iteration. */
  play(singleStep: boolean): void {
    const afterFailure = this.state.status === "failed";
    this.singleStep = singleStep;
    this.gate.resume();
    this.change({ status: "running", failure: undefined });
    this.driving ??= this.drive(afterFailure).then((end) => {
      this.driving = undefined;
      this.change(end);
    });
  }

  /** Holds the run at its next chunk. No work is lost. */
  pause(): void {
    if (this.state.status !== "running") return;
    this.gate.pause();
    this.change({ status: "paused" });
  }

  extend(iterations: number): void {
    if (this.state.status !== "finished") return;
    this.extension = iterations;
    this.play(false);
  }

  /** Resolves once the run's storage has been freed. */
  async dispose(): Promise<void> {
    this.gate.abort();
    if (!this.run) return;
    await this.driving;
    this.run.dispose();
  }

  private async drive(afterFailure: boolean): Promise<JobState> {
    try {
      if (afterFailure && this.run) this.run.recover(await this.backend());
      const run = (this.run ??= await this.createRun());
      if (this.extension > 0) run.extend(this.extension);
      this.extension = 0;
      do {
        await this.gate.pass();
        await run.advance({ score: () => this.singleStep });
        await this.needs.onStep(run.finished || this.singleStep);
      } while (!run.finished && !this.singleStep);
      return { status: run.finished ? "finished" : "paused" };
    } catch (error) {
      this.run?.dispose();
      return { status: "failed", failure: describeFailure(error) };
    }
  }

  private async createRun(): Promise<Run> {
    const [features, backend] = await Promise.all([this.needs.features(), this.backend()]);
    const onChange = (report: Report) => this.change({ report });
    return new Run(this.settings, features, backend, {
      baselines: true,
      from: this.needs.from,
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
    this.state = { ...this.state, ...changes };
    this.needs.onChange(this.state, changes.status !== undefined);
  }
}
