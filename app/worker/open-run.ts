import { Explorer } from "../analysis/explorer";
import type { OutOfFold } from "../analysis/held-out";
import type { Backend } from "../backend/backend";
import { Gate } from "../common/gate";
import type { Dataset } from "../data/dataset";
import { Features } from "../data/features";
import { badData } from "../data/own/options";
import { featuresFor } from "../experiment/features-for";
import type { Settings } from "../experiment/settings-table";
import { type RunHeading, type SavedRun, type StoredFiles, savedRun } from "../saving/saved-run";
import type { Checkpoints } from "./checkpoints";
import { Job, type JobState } from "./job";

export interface OpenRunNeeds {
  heading: Omit<RunHeading, "settings">;
  settings: Settings;
  from?: SavedRun;
  data(): Promise<Dataset>;
  /** A few of the rows, which serve every question but the verdict. */
  glimpse?(): Promise<Dataset>;
  backend(): Promise<Backend>;
  /** The user's files, while they are loaded. */
  files?(): Promise<StoredFiles>;
  /** Whether the user has agreed to the browser keeping their rows. */
  storesRows(): boolean;
  checkpoints?: Checkpoints;
  folds?: OutOfFold;
  onChange(state: JobState, urgent: boolean): void;
}

/** The run that the page shows: its job, its rows, and what can be asked of it. */
export class OpenRun {
  readonly job: Job;
  /** Pausing the training must not hold up a plot, so questions have a gate of their own. */
  readonly gate = new Gate();
  private loading: Promise<Features> | undefined;
  /** Read once, and not at every checkpoint. */
  private files: StoredFiles | undefined;
  private glimpsing: Explorer | undefined;
  private exploring: Explorer | undefined;

  constructor(readonly needs: OpenRunNeeds) {
    this.job = new Job(needs.settings, {
      ...needs,
      features: () => this.features(),
      from: needs.from?.state,
      onStep: (resting) => this.afterStep(resting),
    });
  }

  features(): Promise<Features> {
    return (this.loading ??= this.needs.data().then(
      (data) => featuresFor(data, this.needs.settings),
      (error) => {
        this.loading = undefined;
        throw error;
      },
    ));
  }

  async explorer(question?: keyof Explorer): Promise<Explorer | undefined> {
    const { glimpse, from } = this.needs;
    if (!this.job.runState) return undefined;
    if (glimpse && question && question !== "verdict") {
      if (this.glimpsing) return this.glimpsing;
      const data = await glimpse();
      return (this.glimpsing ??= new Explorer(
        new Features(data, from!.preparations),
        () => from!.state,
        this.gate,
      ));
    }
    const features = await this.features();
    return (this.exploring ??= new Explorer(features, () => this.job.runState!, this.gate, this.needs.folds));
  }

  async saved({
    withRows = false,
    withLandmarks = withRows,
  }: {
    withRows?: boolean;
    withLandmarks?: boolean;
  }): Promise<SavedRun> {
    const { heading, settings, from, files } = this.needs;
    const preparations = from?.preparations ?? (await this.features()).preparations;
    const data = withRows && heading.own ? (from?.data ?? (this.files ??= await files?.())) : undefined;
    const state = this.job.runState;
    if (!state) throw badData("The run has nothing to save yet.");
    return { ...savedRun(heading, settings, preparations, state, withLandmarks), data };
  }

  async store(): Promise<void> {
    const { checkpoints, storesRows } = this.needs;
    const report = this.job.runState?.report;
    if (report?.linear ?? report?.kernel ?? report?.deep)
      await checkpoints?.store(() => this.saved({ withRows: storesRows() }));
  }

  dispose(): Promise<void> {
    this.gate.abort();
    return this.job.dispose();
  }

  private async afterStep(resting: boolean): Promise<void> {
    const { checkpoints, folds } = this.needs;
    const { report, encoders } = this.job.runState!;
    if (resting || checkpoints?.due) await this.store();
    if (report.phase === "finished") await folds?.add(encoders, await this.features(), this.gate);
  }
}
