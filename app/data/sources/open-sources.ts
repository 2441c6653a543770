/** From the files in each slot to tables, for the page, the command and `apply` alike. Decoders load when they are needed. */
import { badInput } from "../../common/errors";
import { mention, say } from "../../common/wording";
import type { UserFile } from "../files/open-file";
import type { DataTable } from "../files/table";
import type { DataOptions } from "../options";
import { inViewSlots, SLOTS, TABLE_NAMES, type Slot } from "../slots";
import { isAudio, type FilePair } from "../speech/pair-files";
import { readRecordings } from "../speech/recordings";
import { asView, TableReader, type Files, type Tables } from "./table-reader";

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
  return isFolder ? "pictures" : "tables";
}

export function openSources(sources: Sources, reader = new TableReader()): OpenSources {
  const { x } = sources;
  const y = sources.y === x ? undefined : sources.y;
  const kind =
    x && kindOf(x) === "recordings"
      ? "recordings"
      : inViewSlots(sources).some((each) => kindOf(each) === "pictures")
        ? "pictures"
        : "tables";
  const [stray] = SLOTS.filter(
    (slot) => sources[slot] && ((slot === "metadata" && kind === "recordings") || slot.endsWith("-test")),
  );
  if (kind !== "tables" && stray)
    throw badInput(say`${mention(stray)} is for tables, and cannot be used with ${kind}.`);

  const further = inViewSlots(sources).slice(2);
  if (kind === "pictures")
    return { kind, tables: pictureReader({ ...sources, y: further.length > 0 ? sources.y : y }, reader) };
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

/** Folders are read again only when the size or the colour changes. */
function pictureReader(sources: Sources, reader: TableReader): OpenSources["tables"] {
  const slots = TABLE_NAMES.filter((slot) => sources[slot]);
  if (sources.metadata?.isFolder) throw badInput(`${sources.metadata.name} is a folder, not a file.`);
  const tableFiles = slots.flatMap((slot) =>
    sources[slot]!.isFolder ? [] : sources[slot]!.name.replace(/.*[/\\]/, ""),
  );
  const kept = new Map<Slot, { key: string; table: Promise<DataTable> }>();
  return async (options) => {
    const [{ readFolder }, { pairedByName, withFolderLabels }] = await Promise.all([
      import("../pictures/folders"),
      import("../pictures/by-name"),
    ]);
    const key = [options["picture-size"], options.colour, options["data-version"]].join();
    const tables: Tables = {};
    for (const slot of slots) {
      const source = sources[slot]!;
      if (source.isFolder && kept.get(slot)?.key !== key)
        kept.set(slot, { key, table: readFolder(source, options, tableFiles, reader.onProgress) });
      tables[slot] = await (kept.get(slot)?.table ?? reader.table(slot, source.files[0], options));
    }
    return named(withFolderLabels(pairedByName(tables, options)), options);
  };
}
