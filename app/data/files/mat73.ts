/** MATLAB's version 7.3, which is HDF5 with each array's axes reversed. */
import { Dataset, type File, Group, type Reference } from "h5wasm";
import {
  arrayTable,
  fromColumnMajor,
  partSource,
  sizeOf,
  sparseTable,
  unreadable,
  wordsTable,
} from "./arrays";
import { type Found, numbersOf, openHdf5 } from "./hdf5";
import { MATLAB_OBJECT } from "./mat5";
import { checkCells, type Part } from "./table";

const NUMERIC = /^(double|single|logical|u?int\d+)$/;
const DEEPEST = 8;

export async function mat73Parts(file: string, bytes: Uint8Array): Promise<Part[]> {
  const withFile = await openHdf5(bytes);

  type Find = (root: File) => Found;
  function partsOf(root: File, find: Find, name: string, depth: number): Part[] {
    const [entity, source] = [find(root), partSource(file, name)];
    if (!(entity instanceof Group || entity instanceof Dataset) || depth > DEEPEST) return [];
    const { MATLAB_class: kind, MATLAB_sparse: sparseRows, MATLAB_empty: empty } = entity.attrs;
    const [type, { path }] = [String(kind?.value ?? "double"), entity];
    if (empty || type === "char") return [];
    // A sparse matrix of zeros has no entries stored.
    const numbersAt = (at: File, where: string) =>
      at.get(where) instanceof Dataset ? numbersOf(source, at.get(where)) : new Float64Array(0);

    if (entity instanceof Group) {
      if (!sparseRows)
        return entity
          .keys()
          .flatMap((key) => partsOf(root, (at) => at.get(`${path}/${key}`), `${name}.${key}`, depth + 1));
      const rows = Number(sparseRows.value);
      const read = (at: File) =>
        sparseTable(source, [rows, numbersAt(at, `${path}/jc`).length - 1], "columns", {
          starts: numbersAt(at, `${path}/jc`),
          indices: numbersAt(at, `${path}/ir`),
          entries: numbersAt(at, `${path}/data`),
        });
      return [{ name, read: () => withFile(read) }];
    }
    if (entity.dtype === "Reference") {
      checkCells(source, 100 * sizeOf(entity.shape ?? []));
      const cells = [entity.value].flat() as Reference[];
      const words = cells.map((cell) => wordIn(source, root.dereference(cell)));
      if (words.every((word) => word !== undefined)) return [{ name, read: () => wordsTable(source, words) }];
      return cells.flatMap((cell, index) =>
        partsOf(root, (at) => at.dereference(cell), `${name}{${index + 1}}`, depth + 1),
      );
    }
    if (!NUMERIC.test(type)) return [unreadable(file, name, MATLAB_OBJECT)];
    if (typeof entity.dtype !== "string")
      return [unreadable(file, name, "holds complex numbers. Save their real parts or magnitudes.")];
    const shape = (entity.shape ?? []).toReversed();
    return [
      {
        name,
        read: () =>
          withFile((at) => arrayTable(source, shape, fromColumnMajor(numbersOf(source, find(at)), shape))),
      },
    ];
  }

  return withFile((root) =>
    root.keys().flatMap((key) => (key.startsWith("#") ? [] : partsOf(root, (at) => at.get(key), key, 0))),
  );
}

function wordIn(source: string, entity: Found): string | undefined {
  if (!(entity instanceof Dataset) || entity.attrs.MATLAB_class?.value !== "char") return undefined;
  return entity.attrs.MATLAB_empty
    ? ""
    : Array.from(numbersOf(source, entity), (code) => String.fromCharCode(code)).join("");
}
