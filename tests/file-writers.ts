/** Writers for the formats that the lab reads, made from their specifications and sharing no code with the readers. */
import { deflateSync } from "node:zlib";

const SETTERS = {
  u1: "Uint8",
  i1: "Int8",
  u2: "Uint16",
  i2: "Int16",
  u4: "Uint32",
  i4: "Int32",
  u8: "BigUint64",
  i8: "BigInt64",
  f4: "Float32",
  f8: "Float64",
};
export const TYPES = Object.keys(SETTERS);

export const csv = (rows, separator = ",") => rows.map((cells) => `${cells.join(separator)}\n`).join("");

function pack(values, type, little) {
  const size = Number(type[1]);
  const view = new DataView(new ArrayBuffer(size * values.length));
  const convert = SETTERS[type].startsWith("Big") ? BigInt : Number;
  values.forEach((value, i) => view[`set${SETTERS[type]}`](i * size, convert(value), little));
  return Buffer.from(view.buffer);
}

const byColumns = (rows) => rows[0].flatMap((_, col) => rows.map((row) => row[col]));

export function npy(
  rows,
  { type = "f8", little = true, fortran = false, shape = [rows.length, rows[0].length] } = {},
) {
  const header = `{'descr': '${little ? "<" : ">"}${type}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.join(", ")}), }\n`;
  const start = Buffer.from("\x93NUMPY\x01\x00", "latin1");
  return Buffer.concat([
    start,
    pack([header.length], "u2", true),
    Buffer.from(header),
    pack(fortran ? byColumns(rows) : rows.flat(), type, little),
  ]);
}

export const IDX_CODES = { u1: 8, i1: 9, i2: 11, i4: 12, f4: 13, f8: 14 };

export function idx(rows, { type = "u1", shape = [rows.length, rows[0].length] } = {}) {
  return Buffer.concat([
    Buffer.of(0, 0, IDX_CODES[type], shape.length),
    pack(shape, "u4", false),
    pack(rows.flat(), type, false),
  ]);
}

const MAT_CODES = { i1: 1, u1: 2, i2: 3, u2: 4, i4: 5, u4: 6, f4: 7, f8: 9, i8: 12, u8: 13 };

/** A version 5 file with one matrix of doubles, X, whose values are stored as `type`. */
export function mat5(
  rows,
  {
    type = "f8",
    little = true,
    compressed = false,
    logical = false,
    shape = [rows.length, rows[0].length],
  } = {},
) {
  const tagged = (code, data, padding = -data.length & 7) =>
    Buffer.concat([pack([code, data.length], "u4", little), data, Buffer.alloc(padding)]);
  const numbers = (values, as) => tagged(MAT_CODES[as], pack(values, as, little));
  // MATLAB tags the entries of a logical sparse matrix as doubles, and yet writes a byte for each.
  const ones = logical ? rows[0].map((_, col) => rows.flatMap((row, index) => (row[col] ? index : []))) : [];
  const starts = [0, ...ones.map((_, col) => ones.slice(0, col + 1).flat().length)];
  const sparse = [
    numbers(ones.flat(), "i4"),
    numbers(starts, "i4"),
    tagged(9, Buffer.alloc(starts.at(-1), 1)),
  ];
  const matrix = tagged(
    14,
    Buffer.concat([
      numbers([logical ? 0x205 : 6, 0], "u4"),
      numbers(shape, "i4"),
      tagged(1, Buffer.from("X")),
      ...(logical ? sparse : [numbers(byColumns(rows), type)]),
    ]),
  );
  const header = [Buffer.from("MATLAB 5.0 MAT-file".padEnd(124)), pack([0x0100, 0x4d49], "u2", little)];
  return Buffer.concat([...header, compressed ? tagged(15, deflateSync(matrix), 0) : matrix]);
}
