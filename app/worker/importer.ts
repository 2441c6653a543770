import { type Failure, describeFailure } from "../common/errors";
import type { Dataset } from "../data/dataset";
import type { UserFile } from "../data/files/open-file";
import { guessLayout } from "../data/own/guess-layout";
import { guessRoles } from "../data/own/guess-roles";
import { type Files, Library, type Tables, filesBySlot } from "../data/own/library";
import type { Guess, Slot } from "../data/own/options";
import { prepare } from "../data/own/prepare";
import { type Preview, previewsOf } from "../data/own/preview";
import type { SourceName } from "../data/own/roles";
import { isAudio } from "../data/speech/pair-files";
import { type UtterancePreview, previewOf } from "../data/speech/preview";
import { readRecording, readRecordings } from "../data/speech/recordings";
import { SHAPING_NAMES } from "../experiment/data-settings";
import { type OwnSummary, summarise } from "../experiment/own-data";
import { type Choices, resolveSettings, sameSettings } from "../experiment/settings";
import type { Settings } from "../experiment/settings-table";
import type { StoredFiles } from "../saving/saved-run";

/** A user's files and all that they have chosen about them. */
export interface Import {
  /** No two have the same name. */
  files: UserFile[];
  /** The name of the file in each slot. */
  slots: Partial<Record<Slot, string>>;
  choices: Choices;
}

/** `layout` guesses everything afresh, and `roles` all but the slots, parts and ways of reading. */
export type Guessing = "layout" | "roles" | "nothing";

export interface Review extends Pick<Import, "slots" | "choices"> {
  /** The reasons for any guesses. */
  reasons: string[];
  /** The names of each slot's parts. */
  parts: Partial<Record<Slot, string[]>>;
  previews: Partial<Record<SourceName, Preview>>;
  /** For recordings, how many could be used. */
  utterances?: number;
  summary?: OwnSummary;
  /** With the slot whose file could not be read, if that was the cause. */
  failure?: Failure & { slot?: Slot };
}

export interface ImportProgress {
  doing: string;
  share?: number;
}

/** With fewer utterances, 60/20/20 leaves a split empty. */
const FEWEST_TO_SPLIT = 4;

const NO_ROLES: Choices = {
  "x-columns": "",
  "y-columns": "",
  "id-column": "",
  "label-column": "",
  "group-column": "",
  "split-column": "",
  covariates: "",
};

/** Reads and prepares a user's files. It has a worker to itself, so that Cancel can end it at any point. */
export class Importer {
  private readonly library: Library;
  private files: UserFile[] = [];
  private heard: { files: UserFile[]; result: ReturnType<typeof readRecordings> } | undefined;
  private last: { slots: Import["slots"]; settings: Settings; data: Dataset } | undefined;

  constructor(private readonly onProgress: (progress: ImportProgress) => void) {
    this.library = new Library((name, share) =>
      onProgress({ doing: `Reading ${name}`, share: share || undefined }),
    );
  }

  /** Goes as far as it can, so that the dialog has something to show beside a failure. */
  async review({ files, slots, choices }: Import, guessing: Guessing): Promise<Review> {
    // Each message brings new copies of the files, and the library knows a file by its identity.
    const describe = (file: UserFile) => JSON.stringify([file.name, file.size, (file as File).lastModified]);
    this.files = files.map((file) => this.files.find((known) => describe(known) === describe(file)) ?? file);
    const review: Review = { slots, choices, reasons: [], parts: {}, previews: {} };
    const adopt = (guess: Guess) => {
      review.choices = Object.fromEntries(
        Object.entries({ ...review.choices, ...guess.choices }).filter(([, text]) => text),
      );
      review.reasons.push(...guess.reasons);
    };
    try {
      const recordings = this.files.some(isAudio) ? await this.recordings() : undefined;
      if (recordings) {
        const [{ audio, tracks }] = recordings.pairs;
        const folder = audio.name.includes("/") ? audio.name.split("/")[0] : ".";
        review.slots = recordings.pairs.length === 1 ? { x: audio.name, y: tracks.name } : { x: folder };
        review.utterances = recordings.pairs.length;
        if (guessing === "layout" && review.utterances < FEWEST_TO_SPLIT)
          adopt({
            choices: { split: "100/0/0" },
            reasons: ["There are too few utterances to hold any out, so all are trained on."],
          });
      } else if (guessing === "layout") {
        const layout = await guessLayout(this.library, this.files);
        review.slots = Object.fromEntries(
          Object.entries(layout.files).map(([slot, file]) => [slot, file?.name]),
        );
        adopt(layout);
      }
      const tables = recordings?.tables ?? (await this.read(review));
      const { x, y, metadata } = tables;
      if (x && !recordings && guessing !== "nothing") {
        const roles = guessRoles({ x, y, metadata });
        adopt({ ...roles, choices: { ...NO_ROLES, ...roles.choices } });
      }
      const settings = resolveSettings({ ...review.choices, dataset: "own" });
      if (x && !recordings) review.previews = previewsOf({ x, y, metadata }, settings);
      if (review.failure) return review;
      this.onProgress({ doing: "Pairing and checking the rows" });
      const prepared = prepare(tables, settings);
      review.summary = summarise(prepared);
      this.last = {
        slots: review.slots,
        settings: resolveSettings({ ...review.choices, dataset: "own" }, review.summary),
        data: prepared.data,
      };
    } catch (error) {
      review.failure = describeFailure(error);
    }
    return review;
  }

  /** The rows for a run. They are those of the last review, unless the form has changed since the run began. */
  async dataset(settings: Settings): Promise<Dataset> {
    const { last } = this;
    if (!last) throw new Error("The data has not been reviewed.");
    if (sameSettings(settings, last.settings, SHAPING_NAMES)) return last.data;
    const recordings = this.files.some(isAudio) ? await this.recordings() : undefined;
    return prepare(
      recordings?.tables ?? (await this.library.tables(this.filesIn(last.slots), settings)),
      settings,
    ).data;
  }

  async utterance(name?: string): Promise<UtterancePreview> {
    const { pairs } = await this.recordings();
    const pair = pairs.find((each) => each.name === name) ?? pairs[0];
    return previewOf(
      await readRecording(pair),
      pairs.map((each) => each.name),
    );
  }

  private recordings(): ReturnType<typeof readRecordings> {
    const { files, heard } = this;
    if (heard?.files.length === files.length && files.every((file, index) => file === heard.files[index]))
      return heard.result;
    const result = readRecordings(files, (name, share) =>
      this.onProgress({ doing: `Reading ${name}`, share }),
    );
    this.heard = { files, result };
    return result;
  }

  async storedFiles(): Promise<StoredFiles> {
    const files = this.files.map(async (file) => ({
      name: file.name,
      bytes: new Uint8Array(await file.arrayBuffer()),
    }));
    return { slots: this.last?.slots ?? {}, files: await Promise.all(files) };
  }

  private filesIn(slots: Import["slots"]): Files {
    return Object.fromEntries(
      Object.entries(slots).map(([slot, name]) => [slot, this.files.find((file) => file.name === name)]),
    );
  }

  private async read(review: Review): Promise<Tables> {
    const settings = resolveSettings({ ...review.choices, dataset: "own" });
    const tables: Tables = {};
    for (const [slot, file] of filesBySlot(this.filesIn(review.slots), settings)) {
      try {
        review.parts[slot] = (await this.library.parts(file)).map(({ name }) => name);
        tables[slot] = await this.library.table(slot, file, settings);
      } catch (error) {
        review.failure ??= { ...describeFailure(error), slot };
      }
    }
    return tables;
  }
}
