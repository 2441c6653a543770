import { entryOf } from "../../common/entry";
import { badInput, LabError } from "../../common/errors";
import { formatBytes, listed } from "../../common/format";
import type { Views } from "../../common/views";
import { sum } from "../../math/matrix";
import { laidOut, type Layout } from "../files/layout";
import { openFile, type UserFile } from "../files/open-file";
import { checkBytes, dense, type DataTable, type Part, type ReadOptions } from "../files/table";
import { sparseTransposed } from "../files/transpose";
import { differencesOf } from "../frozen/differences";
import { earlierLayout } from "../frozen/layout";
import { viewKeys } from "../named-views";
import { DATA_VERSION, partFor, type DataOptions } from "../options";
import { withColour } from "../pictures/colour";
import { SLOTS, tableIn, viewIn, type Slot } from "../slots";

export type Files = Partial<Record<Slot, UserFile>>;
export type Tables = Partial<Record<Slot, DataTable>>;
export type Reading = Omit<ReadOptions, "onProgress"> & Layout;

/** A file is held beside its table and its features, which are each about as large. */
const COPIES = 3;

/** Without `y`, view 2 is in `x`: in another part of it if one is named, and else among its columns. */
export function filesBySlot(files: Files, options: DataOptions): [Slot, UserFile][] {
  const secondPart = options.view.length === 0 && options["y-part"] !== "";
  const all: Files = {
    ...files,
    y: files.y ?? (secondPart ? files.x : undefined),
    "y-test": files["y-test"] ?? (secondPart && !files.y ? files["x-test"] : undefined),
    metadata: files.metadata ?? (options["metadata-part"] ? files.x : undefined),
  };
  const { length: views } = viewKeys(options);
  return SLOTS.flatMap((slot) => (all[slot] && viewIn(slot) < views ? [[slot, all[slot]]] : []));
}

/** A user's files, each opened once, and each part's table, kept until it is read another way. */
export class TableReader {
  private readonly opened = new WeakMap<UserFile, Promise<Part[]>>();
  private readonly kept = new WeakMap<
    Part,
    { key: string; table: DataTable; laid: Map<string, DataTable> }
  >();

  constructor(
    private readonly memoryLimit = Infinity,
    readonly onProgress: (file: string, share: number) => void = () => {},
  ) {}

  /** Refuses at once what would only fail after a long read. */
  checkFits(files: UserFile[]): void {
    const bytes = COPIES * sum([...new Set(files)].map(({ size }) => size));
    for (const { name, size } of files) checkBytes(name, size);
    if (bytes > this.memoryLimit)
      throw new LabError(
        "out-of-memory",
        `Reading ${listed([...new Set(files)].map(({ name }) => name))} needs about ${formatBytes(bytes)} of memory, and this computer can spare ${formatBytes(this.memoryLimit)}. Use fewer rows or columns.`,
      );
  }

  parts(file: UserFile): Promise<Part[]> {
    this.onProgress(file.name, 0);
    return entryOf(this.opened, file, () => openFile(file));
  }

  async tables(files: Files, options: DataOptions): Promise<Tables> {
    this.checkFits(filesBySlot(files, options).map(([, file]) => file));
    const tables: Tables = {};
    for (const [slot, file] of filesBySlot(files, options))
      tables[slot] = await this.table(slot, file, options);
    return tables;
  }

  /** `asked` is the part to read, in place of the one that the options name. */
  async table(slot: Slot, file: UserFile, options: DataOptions, asked?: string): Promise<DataTable> {
    const parts = await this.parts(file);
    const wanted = asked ?? (slot.endsWith("-test") && parts.length === 1 ? "" : partFor(slot, options));
    const viewName = options.view[viewIn(slot)]?.name;
    const setting = viewName
      ? `#PART, as in ${viewName}=${file.name}#${parts[0]?.name}`
      : `${tableIn(slot)}-part`;
    const part = wanted === "" ? onlyTable(parts, slot) : parts.find(({ name }) => name === wanted);
    if (!part) {
      const names = parts.map(({ name }) => name);
      const held = names[0] ? listed(names, 20) : "a single table";
      throw badInput(
        wanted
          ? `${file.name} has no part called "${wanted}". It holds ${held}.`
          : `${file.name} holds ${held}. Choose one with ${setting}.`,
      );
    }
    return asView(withColour(this.read(file, part, readingOf(slot, options)), options), slot, options);
  }

  read(file: UserFile, part: Part, reading: Reading): DataTable {
    const { header, decimal, encoding = "utf-8", skipRows, version = DATA_VERSION } = reading;
    const key = JSON.stringify([header, decimal, encoding, skipRows, version]);
    let kept = this.kept.get(part);
    if (kept?.key !== key) {
      const table = part.read({ ...reading, onProgress: (share) => this.onProgress(file.name, share) });
      this.kept.set(part, (kept = { key, table, laid: new Map() }));
    }
    const way = JSON.stringify([reading.transpose, reading.long, reading.skipColumns]);
    if (!kept.laid.has(way))
      kept.laid = new Map([...[...kept.laid].slice(-1), [way, layOut(kept.table, reading)]]);
    return kept.laid.get(way)!;
  }
}

/** The table with its view's name, if the views have names. */
export function asView(table: DataTable, slot: Slot, { view }: Pick<DataOptions, "view">): DataTable {
  const viewName = view[viewIn(slot)]?.name;
  return viewName ? { ...table, viewName } : table;
}

function layOut(table: DataTable, layout: Layout): DataTable {
  const { transpose, skipRows, skipColumns, version } = layout;
  if (table.sparse && !skipRows && !skipColumns) return transpose ? sparseTransposed(table) : table;
  return (differencesOf(version).guessesByName ? earlierLayout : laidOut)(dense(table), layout);
}

/** A sheet of words alone, such as a read-me, is no rival to a workbook's one sheet of numbers. */
function onlyTable(parts: Part[], slot: Slot): Part | undefined {
  const declared = parts.find(({ role }) => role === (slot === "metadata" ? "details" : "main"));
  if (declared) return declared;
  const tables = parts.length === 1 ? parts : parts.filter(({ onlyWords }) => !onlyWords);
  return tables.length === 1 ? tables[0] : undefined;
}

/** The sample details follow a choice only if all the views share it. */
function readingOf(slot: Slot, options: DataOptions): Reading {
  const view = Math.max(0, viewIn(slot));
  const ofSlot = <T>(values: Views<T>, otherwise: T) =>
    slot !== "metadata" || new Set(values).size === 1 ? values[view] : otherwise;
  // A list of lines is for one file, so test files are left to the guess.
  const list = (text: string) => (text === "auto" || slot.endsWith("-test") ? undefined : text);
  const common = {
    header: ofSlot(options.header, "auto"),
    decimal: ofSlot(options.decimal, "auto"),
    encoding: ofSlot(options.encoding, "utf-8"),
    version: options["data-version"],
  };
  if (slot === "metadata")
    return { ...common, transpose: false, long: "no", skipRows: list(options["metadata-skip-rows"]) };
  return {
    ...common,
    transpose: options.transpose[view] === "yes",
    long: options["long-table"][view],
    skipRows: list(options["skip-rows"][view]),
    skipColumns: list(options["skip-columns"][view]),
  };
}
