/** NumPy's .npy, in all three versions of the format. */
import {
  arrayTable,
  decode,
  type Element,
  ELEMENTS,
  fromColumnMajor,
  sizeOf,
  viewOf,
  wordsTable,
} from "./arrays";
import { checkCells, cutShort, type DataTable, refusal } from "./table";

export function readNpy(source: string, bytes: Uint8Array): DataTable {
  if (bytes.length < 12) throw cutShort(source);
  const start = bytes[6] === 1 ? 10 : 12;
  const end = start + (bytes[6] === 1 ? viewOf(bytes).getUint16(8, true) : viewOf(bytes).getUint32(8, true));
  const header = new TextDecoder().decode(bytes.subarray(start, Math.min(end, 2 ** 16)));
  const sizes = /'shape':\s*\(([\d\s,L]*)\)/.exec(header)?.[1];
  if (sizes === undefined || end > bytes.length) throw cutShort(source);
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  const [, order, element = "a record"] = /'descr':\s*'([<>|=]?)([^']*)'/.exec(header) ?? [];
  const [body, count, little] = [bytes.subarray(end), sizeOf(shape), order !== ">"];
  checkCells(source, count, 4);

  if (/^[US][1-9]/.test(element) && shape.length === 1) {
    const length = Number(element.slice(1));
    const codes = decode(source, body, element[0] === "U" ? "u4" : "u1", little, count * length);
    const words = Array.from({ length: count }, (_, i) =>
      String.fromCodePoint(...codes.subarray(i * length, (i + 1) * length)).replace(/\0+$/, ""),
    );
    return wordsTable(source, words);
  }
  if (!Object.hasOwn(ELEMENTS, element)) {
    const held =
      element === "O"
        ? "pickled Python objects"
        : element[0] === "c"
          ? "complex numbers"
          : `elements of type ${element}`;
    throw refusal(source, `holds ${held}. Save real numbers instead: np.save(file, array.astype(float)).`);
  }
  const values = decode(source, body, element as Element, little, count);
  const byColumns = /'fortran_order':\s*True/.test(header) && shape.length > 1;
  return arrayTable(source, shape, byColumns ? fromColumnMajor(values, shape) : values);
}
