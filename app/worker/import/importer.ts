import { describeFailure, type Failure } from "../../common/errors";
import { counted } from "../../common/format";
import { mapInTurn } from "../../common/views";
import { tableSetOf } from "../../data/columns/roles";
import type { Dataset } from "../../data/dataset";
import type { UserFile } from "../../data/files/open-file";
import { ROLE_SETTINGS, type Guess, type Reason } from "../../data/options";
import { arePictures, isHidden, isPicture } from "../../data/pictures/names";
import { SLOTS, viewIn, type Slot, type TableName } from "../../data/slots";
import { guessLayout, inOrderOfNames, MOST_PARTS } from "../../data/sources/guess-layout";
import { guessRoles } from "../../data/sources/guess-roles";
import {
  filesOf,
  openSources,
  sourceOf,
  type OpenSources,
  type Sources,
} from "../../data/sources/open-sources";
import { previewsOf, type Preview } from "../../data/sources/preview";
import { filesBySlot, TableReader, type Tables } from "../../data/sources/table-reader";
import { isAudio } from "../../data/speech/pair-files";
import { previewOf, type UtterancePreview } from "../../data/speech/preview";
import { readRecording } from "../../data/speech/recordings";
import { onlyChoices, resolveSettings, type Choices } from "../../run/choices";
import type { DataSummary } from "../../run/data-summary";
import { Preparer } from "../../run/preparer";
import { nameOfFiles, type Origin } from "../../run/run-spec";
import { digestOf, filesKeyOf, readWhole } from "../../saving/kept-files";
import { guessPictureLayout, pictureSources, reviewOfPictures, type PictureReview } from "./picture-layout";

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
  reasons: Reason[];
  /** Dropped files that have no part, each with why it cannot be read, if that is so. */
  unused?: { name: string; problem?: string }[];
  pictures?: PictureReview;
  /** The names of each slot's parts. */
  parts: Partial<Record<Slot, string[]>>;
  /** Every table that could be a view, used or not. */
  offered?: { file: string; part: string }[];
  previews: Partial<Record<TableName, Preview>>;
  /** For recordings, how many could be used. */
  utterances?: number;
  summary?: DataSummary;
  /** With the summary: the files that it comes from. */
  origin?: Origin;
  /** With the slot whose file could not be read, if that was the cause. */
  failure?: Failure & { slot?: Slot };
}

export interface ImportProgress {
  doing: string;
  share?: number;
}

/** With fewer utterances, 60/20/20 leaves a split empty. */
const FEWEST_TO_SPLIT = 4;

const NO_ROLES: Choices = Object.fromEntries(ROLE_SETTINGS.map((name) => [name, ""]));

/** Reads and prepares a user's files. It has a worker to itself, so that Cancel can end it at any point. */
export class Importer {
  private readonly reader: TableReader;
  private files: UserFile[] = [];
  private readonly digests = new WeakMap<UserFile, string>();
  private last: { key: string; sources: OpenSources; preparer: Preparer } | undefined;

  constructor(
    private readonly onProgress: (progress: ImportProgress) => void,
    memoryLimit = Infinity,
  ) {
    this.reader = new TableReader(memoryLimit, (name, share) =>
      onProgress({ doing: `Reading ${name}`, share: share || undefined }),
    );
  }

  async take(files: UserFile[]): Promise<void> {
    // Each message brings new copies of the files, and the reader knows a file by its identity.
    const describe = (file: UserFile) => JSON.stringify([file.name, file.size, (file as File).lastModified]);
    const known = new Map(this.files.map((file) => [describe(file), file]));
    const same = files.map((file) => known.get(describe(file)) ?? file);
    if (same.length === this.files.length && same.every((file, index) => file === this.files[index])) return;
    [this.files, this.last] = [same, undefined];
  }

  /** Goes as far as it can, so that the dialog has something to show beside a failure. */
  async review({ files, slots, choices }: Import, guessing: Guessing): Promise<Review> {
    await this.take(files);
    const review: Review = { slots, choices, reasons: [], parts: {}, previews: {} };
    const adopt = (guess: Guess) => {
      review.choices = Object.fromEntries(
        Object.entries({ ...review.choices, ...guess.choices }).filter(([, text]) => text),
      );
      review.reasons.push(
        ...guess.reasons.map((reason) => ({
          ...reason,
          value: reason.about && review.choices[reason.about],
        })),
      );
    };
    try {
      const recordings = this.files.some(isAudio) ? await this.open(slots).sources.recordings!() : undefined;
      let pictured: Tables | undefined;
      if (recordings) {
        const [{ audio, tracks }] = recordings;
        const folder = audio.name.includes("/") ? audio.name.split("/")[0] : ".";
        review.slots = recordings.length === 1 ? { x: audio.name, y: tracks.name } : { x: folder };
        review.utterances = recordings.length;
        if (guessing === "layout" && review.utterances < FEWEST_TO_SPLIT)
          adopt({
            choices: { split: "100/0/0" },
            reasons: [
              {
                about: "split",
                text: "There are too few utterances to hold any out, so all are trained on.",
              },
            ],
          });
      } else if (arePictures(this.files)) {
        if (guessing === "layout") {
          const layout = await guessPictureLayout(this.files, this.reader);
          review.slots = layout.slots;
          adopt(layout);
        }
        review.pictures = reviewOfPictures(this.files, {});
        pictured = await this.open(review.slots).sources.tables(
          resolveSettings({ ...review.choices, dataset: "own" }),
        );
        review.pictures = reviewOfPictures(this.files, pictured);
      } else if (guessing === "layout") {
        this.reader.checkFits(this.files.toSorted((a, b) => b.size - a.size).slice(0, 2));
        const layout = await guessLayout(this.reader, this.files);
        review.slots = Object.fromEntries(
          Object.entries(layout.files).map(([slot, file]) => [slot, file?.name]),
        );
        adopt(layout);
      }
      const used =
        recordings?.flatMap(({ audio, tracks }) => [audio, tracks]) ??
        (pictured && Object.values(this.sourcesIn(review.slots)).flatMap((source) => source.files));
      // Pictures alone have no columns to give roles to.
      const besideTable = this.files.some(({ name }) => Object.values(review.slots).includes(name));
      const tables = !used ? await this.read(review) : besideTable && pictured ? pictured : {};
      const files = new Set(
        used ??
          filesBySlot(filesOf(this.sourcesIn(review.slots)), resolveSettings(review.choices)).map(
            ([, file]) => file,
          ),
      );
      review.unused = await this.unused(files, Boolean(recordings));
      review.offered = used ? undefined : await this.offered();
      const { x } = tables;
      const whole = !review.choices.view || !review.failure?.slot || viewIn(review.failure.slot) < 0;
      if (x && whole && guessing !== "nothing") {
        const roles = guessRoles(tableSetOf(tables));
        // Named views come and go, and each keeps the preparation that it has.
        const guessed =
          review.choices.view && guessing === "roles"
            ? onlyChoices(roles.choices, ROLE_SETTINGS)
            : roles.choices;
        adopt({
          reasons: roles.reasons.filter(({ about }) => !about || about in guessed || about in NO_ROLES),
          choices: { ...NO_ROLES, ...guessed },
        });
      }
      const settings = resolveSettings({ ...review.choices, dataset: "own" });
      if (x) review.previews = previewsOf(tableSetOf(tables), settings);
      if (review.failure) return review;
      this.onProgress({ doing: "Pairing and checking the rows" });
      if (x && guessing !== "nothing") await this.questionLabel(review);
      const { summary } = await this.open(review.slots).preparer.rows(review.choices);
      const count = recordings
        ? counted(recordings.length, "recording")
        : used && counted(used.filter(isPicture).length, "picture");
      review.origin = await this.originOf(review.slots, [...files], count);
      review.summary = summary;
    } catch (error) {
      review.failure = describeFailure(error);
    }
    return review;
  }

  /** A label is never questioned, so one that explains both views is not guessed: it could as well be a batch. */
  private async questionLabel(review: Review): Promise<void> {
    const { "label-column": label, ...without } = review.choices;
    if (!label) return;
    const { summary } = await this.open(review.slots).preparer.rows(without);
    if (
      summary.diagnostics.some(({ answers }) =>
        answers?.some(({ choices }) => choices["label-column"] === label),
      )
    )
      review.choices = without;
  }

  /** A failure comes back as data, since an error would lose its kind on the way out of a worker. */
  summary(slots: Import["slots"], choices: Choices): Promise<Pick<Review, "summary" | "failure">> {
    return this.open(slots)
      .preparer.rows(choices)
      .then(
        ({ summary }) => ({ summary }),
        (error) => ({ failure: describeFailure(error) }),
      );
  }

  async dataset(slots: Import["slots"], choices: Choices): Promise<Dataset> {
    return this.open(slots).preparer.dataset(choices);
  }

  private open(slots: Import["slots"]): NonNullable<typeof this.last> {
    const given = this.sourcesIn(slots);
    const key = JSON.stringify(SLOTS.map((slot) => given[slot]?.name));
    if (this.last?.key === key) return this.last;
    const sources = openSources(given, this.reader);
    return (this.last = { key, sources, preparer: new Preparer(sources.tables) });
  }

  /** Recordings fill the slots by themselves. */
  private sourcesIn(slots: Import["slots"]): Sources {
    const { files } = this;
    if (files.some(isAudio)) return { x: { name: ".", files, isFolder: true } };
    if (arePictures(files)) return pictureSources(files, slots);
    const named = SLOTS.map((slot) => [slot, files.find(({ name }) => name === slots[slot])] as const);
    return Object.fromEntries(named.map(([slot, file]) => [slot, file && sourceOf(file)]));
  }

  private async offered(): Promise<Review["offered"]> {
    const all = await mapInTurn(inOrderOfNames(this.files), async (file) => {
      const parts = await this.reader.parts(file).catch(() => []);
      const tables = parts.filter(({ role, onlyWords }) => role !== "details" && !onlyWords);
      return tables.slice(0, MOST_PARTS).map(({ name }) => ({ file: file.name, part: name }));
    });
    return all.flat();
  }

  /** Beside recordings, a table could not be used either, so it is not opened. */
  private unused(used: Set<UserFile>, inFolder: boolean): Promise<Review["unused"]> {
    const problemOf = (file: UserFile) =>
      this.reader.parts(file).then(
        () => undefined,
        (error) => describeFailure(error).message,
      );
    const others = this.files.filter((file) => !used.has(file) && !isHidden(file));
    return Promise.all(
      others.map(async (file) => ({
        name: file.name,
        problem: inFolder || isPicture(file) ? "" : await problemOf(file),
      })),
    );
  }

  private async originOf(given: Import["slots"], files: UserFile[], name?: string): Promise<Origin> {
    const slots = Object.fromEntries(Object.entries(given).filter(([, each]) => each));
    for (const file of files)
      if (!this.digests.has(file)) this.digests.set(file, digestOf(await readWhole(file)));
    return {
      name: name ?? nameOfFiles(slots),
      files: files.map(({ name }) => name),
      slots,
      inFolders: !files.some((file) => file.name === slots.x),
      filesKey: filesKeyOf(files.map((file) => this.digests.get(file)!)),
    };
  }

  async utterance(name?: string): Promise<UtterancePreview> {
    const pairs = await this.open({}).sources.recordings!();
    const pair = pairs.find((each) => each.name === name) ?? pairs[0];
    return previewOf(
      await readRecording(pair),
      pairs.map((each) => each.name),
    );
  }

  private async read(review: Review): Promise<Tables> {
    const settings = resolveSettings({ ...review.choices, dataset: "own" });
    const tables: Tables = {};
    for (const [slot, file] of filesBySlot(filesOf(this.sourcesIn(review.slots)), settings)) {
      try {
        review.parts[slot] = (await this.reader.parts(file)).map(({ name }) => name);
        tables[slot] = await this.reader.table(slot, file, settings);
      } catch (error) {
        review.failure ??= { ...describeFailure(error), slot };
      }
    }
    return tables;
  }
}
