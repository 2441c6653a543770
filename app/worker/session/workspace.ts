import { dataOf } from "../../run/run-spec";
import type { SavedRun } from "../../saving/saved-run";
import { hasFolds } from "../../study/study";
import { Archive } from "../storage/archive";
import type { OpenStore } from "../storage/key-values";
import { RunStore, type StoreUser } from "../storage/run-store";
import type { TabLinks } from "../storage/tabs";
import { ActiveRun, type ActiveRunNeeds } from "./active-run";
import { DataSource } from "./data-source";
import type { RowService } from "./loaded-data";
import type { OpenRun } from "./open-run";
import { dataOfStudy } from "./session-view";
import { StudyDriver } from "./study-driver";

export interface WorkspaceNeeds extends ActiveRunNeeds, TabLinks {
  openStore: OpenStore;
  startImporter(): RowService;
}

/** What this tab has in hand: its records, its data, one open run, and at most one running study. */
export class Workspace implements StoreUser {
  readonly store: RunStore;
  readonly source: DataSource;
  readonly active: ActiveRun;
  driver: StudyDriver | undefined;
  /** The key of the study whose table is on show. */
  shownStudy: string | undefined;

  constructor(
    needs: WorkspaceNeeds,
    readonly onChange: () => void,
  ) {
    this.store = new RunStore(new Archive(needs.openStore), needs, this);
    this.source = new DataSource(needs, this.store, onChange);
    this.active = new ActiveRun(needs, this.store, this.source);
  }

  get open(): OpenRun | undefined {
    return this.active.current;
  }

  get filesKey(): string | undefined {
    return this.source.loaded?.view.origin.filesKey;
  }

  /** Opens a run in place of whatever was under way. */
  show(id: string, from?: SavedRun, lacksRows = false): OpenRun {
    this.driver?.stop();
    const run = this.active.show(id, from, lacksRows);
    const shown = this.store.studies.get(this.shownStudy ?? "");
    const stays = shown && !hasFolds(shown.study.plan) && dataOfStudy(shown) === dataOf(run.record);
    this.shownStudy = run.record.study?.key ?? (stays ? shown.key : undefined);
    return run;
  }

  drive(key: string, singleStep: boolean): void {
    this.shownStudy = key;
    this.driver = new StudyDriver(key, this.active, this.store, this.source);
    void this.driver.drive(singleStep);
  }

  stop(): void {
    this.driver?.stop();
    this.active.close();
  }

  release(key: string): void {
    if (key === this.open?.id || (this.driver?.running && key === this.driver.key)) this.stop();
  }
}
