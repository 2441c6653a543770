import { type UserFile, openFile } from "../files/open-file";
import type { DataTable, Part, ReadOptions } from "../files/table";
import { transposed } from "../files/transpose";
import { type DataOptions, SLOTS, type Slot, badData, listed } from "./options";

export type Files = Partial<Record<Slot, UserFile>>;
export type Tables = Partial<Record<Slot, DataTable>>;
export type Reading = Pick<ReadOptions, "header" | "decimal"> & { transpose: "no" | "yes" };

const PART_SETTING = {
  x: "x-part",
  "x-test": "x-part",
  y: "y-part",
  "y-test": "y-part",
  metadata: "metadata-part",
} as const;

/** Without `y`, view 2 is in `x`: in another part of it if one is named, and else among its columns. */
export function filesBySlot(files: Files, options: DataOptions): [Slot, UserFile][] {
  const secondPart = options["y-part"] !== "";
  const all: Files = {
    ...files,
    y: files.y ?? (secondPart ? files.x : undefined),
    "y-test": files["y-test"] ?? (secondPart && !files.y ? files["x-test"] : undefined),
    metadata: files.metadata ?? (options["metadata-part"] ? files.x : undefined),
  };
  return SLOTS.flatMap((slot) => (all[slot] ? [[slot, all[slot]]] : []));
}

/** A user's files, each opened once, and each part's table, kept until it is read another way. */
export class TableReader {
  private readonly opened = new WeakMap<UserFile, Promise<Part[]>>();
  private readonly kept = new WeakMap<Part, { key: string; table: DataTable; turned?: DataTable }>();

  constructor(private readonly onProgress: (file: string, share: number) => void = () => {}) {}

  parts(file: UserFile): Promise<Part[]> {
    this.onProgress(file.name, 0);
    const parts = this.opened.get(file) ?? openFile(file);
    this.opened.set(file, parts);
    return parts;
  }

  async tables(files: Files, options: DataOptions): Promise<Tables> {
    const tables: Tables = {};
    for (const [slot, file] of filesBySlot(files, options))
      tables[slot] = await this.table(slot, file, options);
    return tables;
  }

  async table(slot: Slot, file: UserFile, options: DataOptions): Promise<DataTable> {
    const setting = PART_SETTING[slot];
    const parts = await this.parts(file);
    const wanted = slot.endsWith("-test") && parts.length === 1 ? "" : options[setting];
    const part = wanted === "" ? onlyTable(parts) : parts.find(({ name }) => name === wanted);
    if (!part) {
      const held = parts[0].name
        ? listed(
            parts.map(({ name }) => name),
            20,
          )
        : "a single table";
      throw badData(
        wanted
          ? `${file.name} has no part called "${wanted}". It holds ${held}.`
          : `${file.name} holds ${held}. Choose one with ${setting}.`,
      );
    }
    return this.read(file, part, readingOf(slot, options));
  }

  read(file: UserFile, part: Part, { header, decimal, transpose }: Reading): DataTable {
    const key = `${header} ${decimal}`;
    let kept = this.kept.get(part);
    if (kept?.key !== key) {
      kept = {
        key,
        table: part.read({ header, decimal, onProgress: (share) => this.onProgress(file.name, share) }),
      };
      this.kept.set(part, kept);
    }
    return transpose === "yes" ? (kept.turned ??= transposed(kept.table)) : kept.table;
  }
}

/** A sheet of words alone, such as a read-me, is no rival to a workbook's one sheet of numbers. */
function onlyTable(parts: Part[]): Part | undefined {
  const tables = parts.length === 1 ? parts : parts.filter(({ onlyWords }) => !onlyWords);
  return tables.length === 1 ? tables[0] : undefined;
}

/** The third table follows a choice only if both views share it. */
function readingOf(slot: Slot, { header, decimal, transpose }: DataOptions): Reading {
  if (slot === "metadata") {
    return {
      header: header[0] === header[1] ? header[0] : "auto",
      decimal: decimal[0] === decimal[1] ? decimal[0] : "auto",
      transpose: "no",
    };
  }
  const view = slot.startsWith("x") ? 0 : 1;
  return { header: header[view], decimal: decimal[view], transpose: transpose[view] };
}
