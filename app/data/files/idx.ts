/** IDX, the format of MNIST and Fashion-MNIST: two zero bytes, a type, a rank, the sizes, and big-endian values. */
import { arrayTable, decode, type Element, sizeOf } from "./arrays";
import type { DataTable } from "./table";

const TYPES: Record<number, Element> = { 8: "u1", 9: "i1", 11: "i2", 12: "i4", 13: "f4", 14: "f8" };

export function isIdx(bytes: Uint8Array): boolean {
  return bytes[0] === 0 && bytes[1] === 0 && bytes[2] in TYPES && bytes[3] >= 1 && bytes[3] <= 4;
}

export function readIdx(source: string, bytes: Uint8Array): DataTable {
  const shape = [...decode(source, bytes.subarray(4), "u4", false, bytes[3])];
  const values = decode(source, bytes.subarray(4 + 4 * shape.length), TYPES[bytes[2]], false, sizeOf(shape));
  return arrayTable(source, shape, values);
}
