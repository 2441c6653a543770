/** What the formats that are built on HDF5 share. */
import { Dataset, type DatasetRegion, type Entity, File, Group, ready } from "h5wasm";
import { sizeOf } from "./arrays";
import type { Compressed } from "./sparse";
import { checkCells, cutShort, type Numbers, refusal } from "./table";

export type Found = Entity | DatasetRegion | null;
export type WithFile = <T>(use: (root: File) => T) => T;

/** HDF5's own filters have lower numbers than this. The rest, such as LZF, are plug-ins. */
const FIRST_PLUGIN = 256;
const FLOAT_CLASS = 1;
let opened = 0;

/** The library's own copy of the file lasts only as long as each use. */
export async function openHdf5(bytes: Uint8Array): Promise<WithFile> {
  const module = await ready;
  module.activate_throwing_error_handler();
  return (use) => {
    const path = `/${++opened}.h5`;
    module.FS.writeFile(path, bytes, { canOwn: true } as never);
    let root: File | undefined;
    try {
      return use((root = new File(path, "r")));
    } finally {
      root?.close();
      module.FS.unlink(path);
    }
  };
}

export function keysOf(entity: Found): string[] {
  return entity instanceof Group ? entity.keys() : [];
}

/** A dataset's elements, as they are stored. */
export function elementsOf(source: string, entity: Found): ArrayLike<unknown> {
  if (!(entity instanceof Dataset)) throw cutShort(source);
  const { type, size, shape } = entity.metadata;
  checkCells(source, sizeOf(shape ?? []), type === FLOAT_CLASS && size === 4 ? 4 : 8);
  const plugin = entity.filters.find(({ id }) => id >= FIRST_PLUGIN);
  if (plugin)
    throw refusal(
      source,
      `is compressed with ${plugin.name || "a plug-in"}, which the lab does not read. Save it with gzip or no compression.`,
    );
  if (type === FLOAT_CLASS && size !== 4 && size !== 8)
    throw refusal(source, `holds floats of ${8 * size} bits. Save them as float32 or float64.`);
  const { value } = entity;
  if (!ArrayBuffer.isView(value) && !Array.isArray(value)) throw cutShort(source);
  return value as ArrayLike<unknown>;
}

/** Whole numbers keep their own width, which halves the memory that a sparse matrix's indices take. */
function storedNumbers(source: string, entity: Found): ArrayLike<number> {
  const elements = elementsOf(source, entity);
  if (!ArrayBuffer.isView(elements)) throw refusal(source, "does not hold real numbers.");
  if (typeof elements[0] !== "bigint") return elements as ArrayLike<number>;
  const numbers = new Float64Array(elements.length);
  for (let at = 0; at < numbers.length; at++) numbers[at] = Number(elements[at]);
  return numbers;
}

export function numbersOf(source: string, entity: Found): Numbers {
  const stored = storedNumbers(source, entity);
  return stored instanceof Float64Array || stored instanceof Float32Array || stored instanceof Uint8Array
    ? stored
    : new Float64Array(stored);
}

/** A group that holds a sparse matrix under SciPy's names. */
export function compressedIn(source: string, group: Found): Compressed {
  if (!(group instanceof Group)) throw cutShort(source);
  const [starts, indices, entries] = ["indptr", "indices", "data"].map((key) =>
    storedNumbers(source, group.get(key)),
  );
  return { starts, indices, entries };
}

/** A dataset as a column of a data frame, with an element or a list for each row. */
export function cellsIn(source: string, entity: Found): ArrayLike<unknown> {
  const elements = elementsOf(source, entity);
  const { enum_type: levels, shape } = (entity as Dataset).metadata;
  // h5py stores booleans as an enumeration of FALSE and TRUE.
  const names = levels && new Map(Object.entries(levels.members).map(([name, code]) => [code, name]));
  const cells = names ? Array.from(elements, (code) => names.get(Number(code))) : elements;
  if (!shape || shape.length < 2) return cells;
  const width = sizeOf(shape.slice(1));
  return Array.from({ length: shape[0] }, (_, row) =>
    Array.from({ length: width }, (_, place) => cells[row * width + place]),
  );
}

export function namesIn(cells: ArrayLike<unknown>): string[] {
  return Array.from(cells, (cell) => String(cell ?? "").trim());
}
