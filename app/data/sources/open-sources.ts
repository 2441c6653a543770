/** From the files in each slot to tables, for the page, the command and `apply` alike. Decoders load when they are needed. */
import { badInput } from "../../common/errors";
import { mention, say } from "../../common/wording";
import type { UserFile } from "../files/open-file";
import { type DataOptions, type Slot, SLOTS } from "../options";
import { isPicture } from "../pictures/names";
import { type FilePair, isAudio } from "../speech/pair-files";
import { readRecordings } from "../speech/recordings";
import { type Files, TableReader, type Tables } from "./table-reader";

/** One file, or the files of a folder. */
export interface Source {
  name: string;
  files: UserFile[];
  isFolder?: boolean;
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
  const [stray] = SLOTS.filter((slot) => sources[slot] && slot !== "x" && slot !== "y");
  if (kind !== "tables" && stray)
    throw badInput(say`${mention(stray)} is for tables, and cannot be used with recordings or pictures.`);

  if (kind === "pictures") {
    let last: { side: number; tables: Promise<Tables> } | undefined;
    const read = async (side: number) =>
      (await import("../pictures/folders")).readFolders(y ? [x!, y] : [x!], side, reader.onProgress);
    return {
      kind,
      tables: ({ "picture-size": side }) =>
        (last = last?.side === side ? last : { side, tables: read(side) }).tables,
    };
  }
  if (kind === "recordings") {
    const files = y ? [...x!.files.filter(isAudio), ...y.files.filter((file) => !isAudio(file))] : x!.files;
    let reading: ReturnType<typeof readRecordings> | undefined;
    const read = () => (reading ??= readRecordings(files, reader.onProgress));
    return { kind, tables: async () => (await read()).tables, recordings: async () => (await read()).pairs };
  }
  if (y?.files.some(isAudio))
    throw badInput("The audio is view 1. Give it with --x, and its tracks with --y.");
  const folder = Object.values(sources).find((each) => each?.isFolder);
  if (folder) throw badInput(`${folder.name} is a folder, not a file.`);
  return { kind, tables: (options) => reader.tables(filesOf(sources), options) };
}

export function filesOf(sources: Sources): Files {
  return Object.fromEntries(SLOTS.map((slot) => [slot, sources[slot]?.files[0]]));
}
