/** From the files in each slot to tables, for the page, the command and `apply` alike. Decoders load when they are needed. */
import { badInput } from "../../common/errors";
import { mention, say } from "../../common/wording";
import type { UserFile } from "../files/open-file";
import type { DataOptions } from "../options";
import { isPicture } from "../pictures/names";
import { SLOTS, type Slot, inViewSlots } from "../slots";
import { type FilePair, isAudio } from "../speech/pair-files";
import { readRecordings } from "../speech/recordings";
import { type Files, TableReader, type Tables, asView } from "./table-reader";

/** One file, or the files of a folder. */
export interface Source {
  name: string;
  files: UserFile[];
  isFolder?: boolean;
  /** For new rows: the part of the file that holds them. */
  part?: string;
}

export type Sources = Partial<Record<Slot, Source>>;

export interface OpenSources {
  kind: "tables" | "pictures" | "recordings";
  /** Each file is read once, however many runs ask. */
  tables(options: DataOptions): Promise<Tables>;
  /** For recordings: those that could be used. */
  recordings?(): Promise<FilePair[]>;
}

export const sourceOf = (file: UserFile): Source => ({ name: file.name, files: [file] });

export function kindOf({ files, isFolder }: Source): OpenSources["kind"] {
  if (files.some(isAudio)) return "recordings";
  return !isFolder ? "tables" : files.some(isPicture) ? "pictures" : "recordings";
}

export function openSources(sources: Sources, reader = new TableReader()): OpenSources {
  const { x } = sources;
  const [kind, y] = [x ? kindOf(x) : "tables", sources.y === x ? undefined : sources.y];
  const [stray] = SLOTS.filter((slot) => sources[slot] && (slot === "metadata" || slot.endsWith("-test")));
  if (kind !== "tables" && stray)
    throw badInput(say`${mention(stray)} is for tables, and cannot be used with recordings or pictures.`);

  const further = inViewSlots(sources).slice(2);
  if (kind === "pictures") {
    const folders = y || further.length > 0 ? inViewSlots(sources) : [x!];
    let last: { side: number; tables: Promise<Tables> } | undefined;
    const read = async (side: number) =>
      (await import("../pictures/folders")).readFolders(folders, side, reader.onProgress);
    return {
      kind,
      async tables(options) {
        const side = options["picture-size"];
        last = last?.side === side ? last : { side, tables: read(side) };
        return named(await last.tables, options);
      },
    };
  }
  if (kind === "recordings") {
    if (further.length > 0) throw badInput("Recordings have two views: the audio and its tracks.");
    const files = y ? [...x!.files.filter(isAudio), ...y.files.filter((file) => !isAudio(file))] : x!.files;
    let reading: ReturnType<typeof readRecordings> | undefined;
    const read = () => (reading ??= readRecordings(files, reader.onProgress));
    return {
      kind,
      tables: async (options) => named((await read()).tables, options),
      recordings: async () => (await read()).pairs,
    };
  }
  if (inViewSlots(sources).some(({ files }) => files.some(isAudio)))
    throw badInput("The audio is view 1. Give it with --x, and its tracks with --y.");
  const folder = Object.values(sources).find((each) => each?.isFolder);
  if (folder) throw badInput(`${folder.name} is a folder, not a file.`);
  return { kind, tables: (options) => reader.tables(filesOf(sources), options) };
}

function named(tables: Tables, options: DataOptions): Tables {
  return Object.fromEntries(
    Object.entries(tables).map(([slot, table]) => [slot, asView(table, slot as Slot, options)]),
  );
}

export function filesOf(sources: Sources): Files {
  return Object.fromEntries(SLOTS.map((slot) => [slot, sources[slot]?.files[0]]));
}
