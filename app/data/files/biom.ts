/** BIOM 2, which holds its counts twice: compressed by feature, which it calls an observation, and by sample. */
import { Dataset, type File } from "h5wasm";
import { labelledTable, partSource, sparseTable } from "./arrays";
import { frameTable } from "./frame";
import { cellsIn, compressedIn, keysOf, namesIn, type WithFile } from "./hdf5";
import { isMissing, losesItsForm, parseNumber } from "./numbers";
import { type DataTable, type Part, refusal } from "./table";

export function biomParts(file: string, withFile: WithFile): Part[] {
  const part = (name: string, role: Part["role"], read: (source: string, root: File) => DataTable): Part => ({
    name,
    role,
    read: () => withFile((root) => read(partSource(file, name), root)),
  });
  const hasDetails = withFile((root) => {
    const metadata = keysOf(root.get("sample")).includes("metadata") ? root.get("sample/metadata") : null;
    return metadata instanceof Dataset || keysOf(metadata).length > 0;
  });
  return [part("table", "main", countsIn), ...(hasDetails ? [part("metadata", "details", detailsIn)] : [])];
}

function countsIn(source: string, root: File): DataTable {
  const [samples, features] = ["sample", "observation"].map((axis) =>
    namesIn(cellsIn(source, root.get(`${axis}/ids`))),
  );
  if (samples.length < 2) throw refusal(source, "has fewer than two samples.");
  const counts = compressedIn(source, root.get("sample/matrix"));
  const table = sparseTable(source, [samples.length, features.length], "rows", counts);
  return labelledTable(table, samples, features);
}

function detailsIn(source: string, root: File): DataTable {
  const metadata = root.get("sample/metadata");
  if (metadata instanceof Dataset)
    throw refusal(source, "is in the form of BIOM 2.0. Bring it up to date with biom convert --to-hdf5.");
  const columns = keysOf(metadata).map((key) => ({
    name: key.replaceAll("@@SLASH@@", "/"),
    cells: typed(cellsIn(source, root.get(`sample/metadata/${key}`))),
  }));
  return frameTable(source, columns, [{ name: "", cells: cellsIn(source, root.get("sample/ids")) }]);
}

/** `biom add-metadata` stores every cell of a mapping file as a string, unless it is told their types. */
function typed(cells: ArrayLike<unknown>): ArrayLike<unknown> {
  if (typeof cells[0] !== "string") return cells;
  const texts = namesIn(cells).map((text) => (isMissing(text) ? null : text));
  const numbers = texts.map((text) =>
    text === null ? null : losesItsForm(text, false) ? NaN : parseNumber(text, "point"),
  );
  return numbers.includes(NaN) ? texts : numbers;
}
