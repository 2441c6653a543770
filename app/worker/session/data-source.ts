import { badInput } from "../../common/errors";
import type { Dataset } from "../../data/dataset";
import { sameRows } from "../../data/fingerprints";
import type { Mnist } from "../../data/mnist/mnist";
import { builtInOf } from "../../data/sets/registry";
import { SHAPING_NAMES } from "../../data/settings";
import {
  formatSettings,
  onlyChoices,
  resolveSettings,
  withMethodRidge,
  type Choices,
} from "../../run/choices";
import type { CrossValidation } from "../../run/cross-validation";
import type { DataSummary } from "../../run/data-summary";
import { specFor, type Origin, type RunSpec, type UserData } from "../../run/run-spec";
import type { Settings } from "../../run/settings-table";
import { digestOf, filesKeyOf } from "../../saving/kept-files";
import type { StoredFile } from "../../saving/saved-run";
import type { RunStore } from "../storage/run-store";
import { LoadedData, type RowService } from "./loaded-data";
import type { LoadedView } from "./session-view";

/** A run's rows, found but not yet taken as the loaded data. */
export interface Found {
  data: LoadedData;
  origin: Origin;
  choices: Choices;
  summary: DataSummary;
}

/** What is asked for when a run or a study needs its rows again. */
export interface Wanted {
  userData: UserData;
  /** Every setting that decides the rows, and those of them that the user set. */
  rows: Choices;
  choices: Choices;
  /** Files that came with a saved run. */
  files?: StoredFile[];
}

/** Where the session's rows come from: the built-in sets, and the one set of a user's files that is loaded. */
export class DataSource {
  loaded: LoadedData | undefined;

  constructor(
    private readonly needs: { mnist: Mnist; startImporter(): RowService },
    private readonly store: RunStore,
    private readonly onChange: () => void,
  ) {}

  load(importer: RowService, view: LoadedView): void {
    this.replace(new LoadedData(importer, view, this.onChange));
  }

  summary(choices: Choices): Promise<DataSummary | undefined> {
    if (resolveSettings(choices).dataset !== "own") return Promise.resolve(undefined);
    return this.loaded?.summary(choices) ?? Promise.reject(badInput("Drop your files on the page first."));
  }

  async spec(choices: Choices, crossValidation?: CrossValidation): Promise<RunSpec> {
    const origin = this.loaded?.view.origin;
    const summary = await this.summary(choices);
    const spec = specFor(choices, summary && { summary, origin: origin! }, crossValidation);
    return { ...spec, choices: withMethodRidge(choices, spec.settings.method) };
  }

  /** For a run on a user's data, its files must be the loaded ones. */
  rows({ settings, userData }: RunSpec): Promise<Dataset> {
    if (!userData) return builtInOf(settings)!.load(settings, this.needs.mnist);
    return this.loaded!.importer.dataset(userData.slots, rowChoices(settings));
  }

  /** Tries the same files if they are loaded, then those that were kept, and then whatever is loaded. */
  async find(wanted: Wanted, signal: AbortSignal): Promise<Found | undefined> {
    const [{ loaded }, { userData }] = [this, wanted];
    if (loaded && userData.filesKey && loaded.view.origin.filesKey === userData.filesKey)
      return this.test(loaded, userData, wanted);
    const stored =
      wanted.files ?? (userData.filesKey ? await this.store.readFiles(userData.filesKey) : undefined);
    signal.throwIfAborted();
    if (!stored) return loaded && this.test(loaded, loaded.view.origin, wanted);

    const files = stored.map(({ name, bytes }) => new File([bytes as Uint8Array<ArrayBuffer>], name));
    const origin = {
      ...userData,
      files: files.map(({ name }) => name),
      filesKey: filesKeyOf(stored.map(digestOf)),
    };
    const data = new LoadedData(this.needs.startImporter(), { origin, files, choices: {} }, this.onChange);
    const drop = () => void (this.loaded !== data && data.importer.stop());
    signal.addEventListener("abort", drop);
    await data.importer.take(files);
    const found = await this.test(data, origin, wanted);
    if (!found) drop();
    return found;
  }

  /** Makes what was found the loaded data, prepared as the run had it. */
  adopt({ data, ...view }: Found): void {
    if (data !== this.loaded) this.replace(data);
    data.show({ ...view, failure: undefined });
  }

  private async test(
    data: LoadedData,
    { name, files, slots, inFolders, filesKey }: Origin,
    wanted: Wanted,
  ): Promise<Found | undefined> {
    const summary = await data.summary(wanted.rows, slots).catch(() => undefined);
    if (!summary || !sameRows(summary, wanted.userData)) return undefined;
    return {
      data,
      origin: { name, files, slots, inFolders, filesKey },
      choices: onlyChoices(wanted.choices, SHAPING_NAMES),
      summary,
    };
  }

  private replace(data: LoadedData): void {
    this.loaded?.importer.stop();
    this.loaded = data;
    this.onChange();
  }
}

export function rowChoices(settings: Settings): Choices {
  return onlyChoices(formatSettings(settings), SHAPING_NAMES);
}
