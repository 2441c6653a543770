import { LabError } from "../../common/errors";
import { SHAPING_NAMES } from "../../data/settings";
import { type Choices, onlyChoices } from "../../run/choices";
import type { DataSummary } from "../../run/data-summary";
import { readWhole } from "../../saving/kept-files";
import type { StoredFile } from "../../saving/saved-run";
import type { Importer } from "../import/importer";
import { isPreparedAs, type LoadedView } from "./session-view";

/** What the session needs of an importer, which has a worker to itself. */
export type RowService = Pick<Importer, "take" | "summary" | "dataset" | "utterance"> & { stop(): void };

/** A user's files, with the importer that holds their rows. */
export class LoadedData {
  private wanted: Choices | undefined;
  private following = false;

  constructor(
    readonly importer: RowService,
    public view: LoadedView,
    private readonly onChange: () => void,
  ) {}

  async summary(choices: Choices, slots = this.view.origin.slots): Promise<DataSummary> {
    const { summary, failure } = await this.importer.summary(slots, onlyChoices(choices, SHAPING_NAMES));
    if (!summary) throw new LabError(failure!.kind, failure!.wording ?? failure!.message);
    return summary;
  }

  /** The files that its runs use, and no other that was dropped with them. */
  usedFiles(): Promise<StoredFile[]> {
    const { files, origin } = this.view;
    return Promise.all(files.filter(({ name }) => origin.files.includes(name)).map(readWhole));
  }

  show(changes: Partial<LoadedView>): void {
    this.wanted = undefined;
    this.view = { ...this.view, ...changes };
    this.onChange();
  }

  /** Prepares the data as the form now asks. Of several quick changes, only the last is worked through. */
  async follow(choices: Choices): Promise<void> {
    const shaping = onlyChoices(choices, SHAPING_NAMES);
    this.wanted = isPreparedAs(this.view, shaping) ? undefined : shaping;
    if (this.following) return;
    this.following = true;
    while (this.wanted) {
      const asked: Choices = this.wanted;
      const { summary, failure } = await this.importer.summary(this.view.origin.slots, asked);
      if (asked === this.wanted)
        this.show({ choices: asked, summary: summary ?? this.view.summary, failure });
    }
    this.following = false;
  }
}
