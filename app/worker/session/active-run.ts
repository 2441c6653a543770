import { OutOfFold } from "../../analysis/out-of-fold";
import { badInput } from "../../common/errors";
import { Gate } from "../../common/gate";
import { Features } from "../../data/features";
import type { Mnist } from "../../data/mnist/mnist";
import { builtInOf } from "../../data/sets/registry";
import type { Backends } from "../../run/backends";
import { featuresFor } from "../../run/features-for";
import type { Host } from "../../run/host";
import { backendFor } from "../../run/preflight";
import { specIn, type RunSpec } from "../../run/run-spec";
import type { SavedRun } from "../../saving/saved-run";
import type { Finished } from "../../study/run-study";
import { hasFolds, type Outcome } from "../../study/study";
import type { RunStore } from "../storage/run-store";
import type { DataSource } from "./data-source";
import { OpenRun } from "./open-run";

export interface ActiveRunNeeds {
  host: Host;
  backends: Backends;
  mnist: Mnist;
}

/** The one run that is open. Opening another closes it, which stores it. */
export class ActiveRun {
  current: OpenRun | undefined;
  /** The pooled rows of the last study of folds to have ended or been opened in this tab. */
  pool: { study: string; folds: Promise<OutOfFold | undefined> } | undefined;
  /** A new run waits for the memory of those before it. */
  private freed: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly needs: ActiveRunNeeds,
    private readonly store: RunStore,
    private readonly source: DataSource,
  ) {}

  /** Opens the run with this record. `from` holds what it has found so far, if it is not new. */
  show(id: string, from?: SavedRun, lacksRows = false): OpenRun {
    this.close();
    const { host, backends, mnist } = this.needs;
    const { freed, store } = this;
    if (from) store.change(id, { ...specIn(from), lacksRows });
    const record = store.runs.get(id)!;
    const glimpse = record.passing === "example" ? builtInOf(record.settings)?.glimpse : undefined;
    const data = async () => {
      if (lacksRows)
        throw badInput(`This needs the run's rows. Drop ${record.userData?.name} on the page again.`);
      const rows = await this.source.rows(record);
      return record.passing === "trial" ? { ...rows, test: null } : rows;
    };
    const run = new OpenRun(
      id,
      {
        store,
        data,
        memoryLimit: host.memoryLimit,
        glimpse: glimpse && (() => glimpse(mnist)),
        backend: () => freed.then(() => backends.get(backendFor(record.settings, record.shape))),
        folds: () =>
          record.study && !record.label && !lacksRows ? this.foldsOf(record.study.key) : undefined,
      },
      from,
    );
    this.current = run;
    run.publish();
    return run;
  }

  close(): void {
    const { current } = this;
    this.current = undefined;
    if (current) this.freed = Promise.all([this.freed, current.close()]).then(() => {});
  }

  /** A stored run of a study whose rows are loaded. The files may have other names than when it began. */
  async recall({ key = "" }: Outcome): Promise<Finished | undefined> {
    const stored = await this.read(key).catch(() => undefined);
    if (!stored) return undefined;
    const run = {
      ...stored,
      userData: stored.userData && { ...stored.userData, ...this.source.loaded!.view.origin },
    };
    return { run, key, features: this.featuresOf(run) };
  }

  /** It holds no rows itself. */
  featuresOf(run: RunSpec): () => Promise<Features> {
    return async () => featuresFor(await this.source.rows(run), run.settings);
  }

  /** After a reload, they are pooled again from the stored runs. */
  private foldsOf(key: string): Promise<OutOfFold | undefined> | undefined {
    const { study } = this.store.studies.get(key) ?? {};
    if (this.pool?.study === key) return this.pool.folds;
    if (!study?.complete || !hasFolds(study.plan)) return undefined;
    const folds = import("../../study/run-study").then(({ poolAgain }) =>
      poolAgain(study, (outcome) => this.recall(outcome), new Gate()),
    );
    folds.catch(() => this.pool?.folds === folds && (this.pool = undefined));
    this.pool = { study: key, folds };
    return folds;
  }

  /** The open run may hold weights that its stored copy lacks. */
  async read(id: string): Promise<SavedRun> {
    return (this.current?.id === id && this.current.saved()) || this.store.read(id);
  }
}
