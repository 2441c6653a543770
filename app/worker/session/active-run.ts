import type { OutOfFold } from "../../analysis/held-out";
import { badInput } from "../../common/errors";
import type { Mnist } from "../../data/mnist/mnist";
import { builtInOf } from "../../data/sets/registry";
import type { Backends } from "../../run/backends";
import type { Host } from "../../run/host";
import { specIn } from "../../run/run-spec";
import type { SavedRun } from "../../saving/saved-run";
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
  /** The pooled rows of the last study of folds to have ended in this tab. */
  pool: { study: string; folds: OutOfFold } | undefined;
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
        backend: () => freed.then(() => backends.get(record.settings.backend)),
        folds: () =>
          record.study && !record.label && this.pool?.study === record.study.key
            ? this.pool.folds
            : undefined,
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

  /** The open run may hold weights that its stored copy lacks. */
  async read(id: string): Promise<SavedRun> {
    return (this.current?.id === id && this.current.saved()) || this.store.read(id);
  }
}
