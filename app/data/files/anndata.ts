/** AnnData's .h5ad, as anndata has written it since 0.7. Every matrix in it has a row for each row of `obs`. */
import { Dataset, type File, Group } from "h5wasm";
import { arrayTable, labelledTable, partSource, sparseTable } from "./arrays";
import { type FrameColumn, frameTable } from "./frame";
import {
  cellsIn,
  compressedIn,
  elementsOf,
  type Found,
  keysOf,
  namesIn,
  numbersOf,
  type WithFile,
} from "./hdf5";
import { cutShort, type DataTable, distinctNames, type Part, refusal } from "./table";

export function annDataParts(file: string, withFile: WithFile): Part[] {
  function part(path: string, role: Part["role"], features?: string): Part {
    const name = path.replace("/", ".");
    return {
      name,
      role,
      read: () => withFile((root) => tableAt(partSource(file, name), root, path, features)),
    };
  }
  return withFile((root) => {
    const obs = root.get("obs");
    if (!(obs instanceof Group))
      throw refusal(file, "is from anndata 0.6 or older. In Python, read it and save it with write_h5ad.");
    const has = (group: Found, key: string) =>
      keysOf(group).includes(key) && encodingOf((group as Group).get(key)) !== "null";
    const within = (key: string) => (has(root, key) ? keysOf(root.get(key)) : []);
    return [
      ...(has(root, "X") ? [part("X", "main", "var")] : []),
      ...within("layers").map((key) => part(`layers/${key}`, "derived", "var")),
      ...(within("raw").includes("X") ? [part("raw/X", "derived", "raw/var")] : []),
      // Scanpy gives this prefix to what it computes from X, such as X_pca and X_umap.
      ...within("obsm").map((key) => part(`obsm/${key}`, key.startsWith("X_") ? "derived" : "measured")),
      ...(columnNames(obs).length > 0 ? [part("obs", "details")] : []),
    ];
  });
}

/** `features` is the path of the data frame whose index names the columns. */
function tableAt(source: string, root: File, path: string, features?: string): DataTable {
  const [entity, index] = [root.get(path), indexOf(source, root.get("obs"))];
  if (index.cells.length < 2) throw refusal(source, "has fewer than two samples.");
  if (entity instanceof Group && encodingOf(entity) === "dataframe") {
    const columns = columnNames(entity).map((name) => columnOf(source, entity, name));
    return frameTable(source, columns, [index]);
  }
  const matrix = matrixOf(source, entity);
  const names = features
    ? namesIn(indexOf(source, root.get(features)).cells)
    : matrix.names.map((_, col) => `${path.split("/").at(-1)}_${col + 1}`);
  const table = labelledTable(matrix, namesIn(index.cells), names);
  return index.name ? { ...table, names: distinctNames(table.names.with(0, index.name)) } : table;
}

function matrixOf(source: string, entity: Found): DataTable {
  if (entity instanceof Dataset && entity.shape && entity.shape.length <= 2)
    return arrayTable(source, entity.shape, numbersOf(source, entity));
  const encoding = encodingOf(entity);
  if (encoding !== "csr_matrix" && encoding !== "csc_matrix")
    throw refusal(source, "is neither a matrix nor a data frame.");
  const shape = Array.from((entity as Group).attrs.shape.value as ArrayLike<bigint>, Number);
  return sparseTable(
    source,
    shape,
    encoding === "csr_matrix" ? "rows" : "columns",
    compressedIn(source, entity),
  );
}

function encodingOf(entity: Found): unknown {
  return entity instanceof Group || entity instanceof Dataset
    ? entity.attrs["encoding-type"]?.value
    : undefined;
}

/** A frame with no columns stores an empty array of floats in place of their names. */
function columnNames(frame: Group): string[] {
  return [frame.attrs["column-order"]?.value].flat().filter((name) => typeof name === "string");
}

function indexOf(source: string, frame: Found): FrameColumn {
  const key = frame instanceof Group && frame.attrs._index?.value;
  if (typeof key !== "string") throw cutShort(source);
  return { ...columnOf(source, frame as Group, key), name: key === "_index" ? "" : key };
}

function columnOf(source: string, frame: Group, name: string): FrameColumn {
  const entity = frame.get(name);
  function categories(codes: Found, levels: ArrayLike<unknown>): FrameColumn {
    // A missing cell has the code −1.
    const cells = Array.from(elementsOf(source, codes), (code) => levels[Number(code)]);
    return { name, cells, holds: "categories" };
  }
  if (!(entity instanceof Group)) {
    // Version 0.7 keeps the levels apart from their codes.
    return entity instanceof Dataset && entity.attrs.categories
      ? categories(entity, cellsIn(source, frame.get(`__categories/${name}`)))
      : { name, cells: cellsIn(source, entity) };
  }
  if (encodingOf(entity) === "categorical")
    return categories(entity.get("codes"), columnOf(source, entity, "categories").cells);
  const isMissing = elementsOf(source, entity.get("mask"));
  const cells = Array.from(cellsIn(source, entity.get("values")), (cell, row) =>
    isMissing[row] ? null : cell,
  );
  return { name, cells };
}
