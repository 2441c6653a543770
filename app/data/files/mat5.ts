/** MATLAB's version 5 format, which `save -v6` and `save -v7` write: a header, and then tagged elements that nest. */
import { inflate } from "./archives";
import {
  arrayTable,
  decode,
  type Element,
  fromColumnMajor,
  partSource,
  sizeOf,
  sparseTable,
  unreadable,
  viewOf,
  wordsTable,
} from "./arrays";
import { checkBytes, checkCells, cutShort, type Numbers, type Part, refusal } from "./table";

const HEADER_BYTES = 128;
const [MATRIX, COMPRESSED, UTF8] = [14, 15, 16];
const TYPES: Record<number, Element> = {
  1: "i1",
  2: "u1",
  3: "i2",
  4: "u2",
  5: "i4",
  6: "u4",
  7: "f4",
  9: "f8",
  12: "i8",
  13: "u8",
  17: "u2",
  18: "u4",
};
const CLASS = { cell: 1, struct: 2, char: 4, sparse: 5, double: 6, uint8: 9, uint64: 15 };
const [LOGICAL, COMPLEX] = [0x200, 0x800];
const DEEPEST = 16;
export const MATLAB_OBJECT =
  "is a MATLAB object, such as a table or a string array. Save a plain matrix (table2array), or use writetable.";

interface Tagged {
  type: number;
  data: Uint8Array;
}

export async function mat5Parts(file: string, bytes: Uint8Array): Promise<Part[]> {
  if (bytes.length <= HEADER_BYTES) throw cutShort(file);
  const reader = new Reader(file, bytes[126] === "I".charCodeAt(0));
  const parts: Part[][] = [];
  let unpacked = 0;
  for (const element of reader.elements(bytes.subarray(HEADER_BYTES))) {
    const [variable] =
      element.type === COMPRESSED ? reader.elements(await inflate(file, element.data)) : [element];
    checkBytes(file, (unpacked += variable?.data.length ?? 0));
    if (variable?.type === MATRIX) parts.push(reader.parts(variable, undefined, 0));
  }
  // MATLAB keeps the contents of its objects in a variable with no name.
  return parts.flat().filter(({ name }) => name !== "");
}

class Reader {
  constructor(
    private readonly file: string,
    private readonly little: boolean,
  ) {}

  elements(bytes: Uint8Array): Tagged[] {
    const [view, elements] = [viewOf(bytes), [] as Tagged[]];
    for (let at = 0; at < bytes.length;) {
      if (at + 8 > bytes.length) throw cutShort(this.file);
      const tag = view.getUint32(at, this.little);
      // Up to four bytes can share the tag's own eight, with their count in its upper half.
      const [start, length] =
        tag >>> 16 ? [at + 4, tag >>> 16] : [at + 8, view.getUint32(at + 4, this.little)];
      if (start + length > bytes.length) throw cutShort(this.file);
      elements.push({ type: tag & 0xffff, data: bytes.subarray(start, start + length) });
      at += tag === COMPRESSED ? 8 + length : Math.ceil((start - at + length) / 8) * 8;
    }
    return elements;
  }

  parts(matrix: Tagged, path: string | undefined, depth: number): Part[] {
    if (matrix.data.length === 0 || depth > DEEPEST) return [];
    const [flags, sizes, ownName, ...body] = this.elements(matrix.data);
    const kind = this.numbers(flags)[0] & 0xff;
    if (!Object.values(CLASS).includes(kind) && (kind < CLASS.double || kind > CLASS.uint64)) {
      return [unreadable(this.file, path ?? this.text(kind === 17 ? sizes : ownName), MATLAB_OBJECT)];
    }
    const [name, shape] = [path ?? this.text(ownName), [...this.numbers(sizes)]];
    const source = partSource(this.file, name);
    if (sizeOf(shape) === 0 || kind === CLASS.char) return [];
    if (this.numbers(flags)[0] & COMPLEX)
      return [unreadable(this.file, name, "holds complex numbers. Save their real parts or magnitudes.")];

    if (kind === CLASS.cell) {
      const words = body.map((cell) => this.wordIn(cell));
      if (words.every((word) => word !== undefined)) return [{ name, read: () => wordsTable(source, words) }];
      return body.flatMap((cell, index) => this.parts(cell, `${name}{${index + 1}}`, depth + 1));
    }
    if (kind === CLASS.struct) {
      const length = this.numbers(body[0])[0];
      const fields = body[1].data.length / length;
      return body.slice(2).flatMap((value, index) => {
        const field = this.text({
          type: UTF8,
          data: body[1].data.subarray((index % fields) * length).subarray(0, length),
        });
        const element = sizeOf(shape) > 1 ? `(${Math.floor(index / fields) + 1})` : "";
        return this.parts(value, `${name}${element}.${field}`, depth + 1);
      });
    }
    const read = () => {
      if (kind === CLASS.sparse)
        return sparseTable(source, shape, "columns", {
          starts: this.numbers(body[1]),
          indices: this.numbers(body[0]),
          entries: this.entries(body[2], flags),
        });
      checkCells(source, sizeOf(shape));
      const stored = this.numbers(body[0]);
      if (stored.length !== sizeOf(shape)) throw cutShort(source);
      // MATLAB stores doubles in a narrower type where they fit. Only true bytes are pixels.
      const values =
        stored instanceof Uint8Array && kind !== CLASS.uint8 ? Float32Array.from(stored) : stored;
      return arrayTable(source, shape, fromColumnMajor(values, shape));
    };
    return [{ name, read }];
  }

  /** MATLAB writes a logical sparse matrix's entries as bytes, although it tags them as doubles. */
  private entries(element: Tagged | undefined, flags: Tagged): Numbers {
    const asBytes = element && this.numbers(flags)[0] & LOGICAL && element.data.every((byte) => byte <= 1);
    return asBytes ? element.data : this.numbers(element);
  }

  private wordIn({ data }: Tagged): string | undefined {
    const [flags, , , letters] = this.elements(data);
    if (!flags || (this.numbers(flags)[0] & 0xff) !== CLASS.char) return undefined;
    return letters ? this.text(letters) : "";
  }

  private numbers(element: Tagged | undefined): Numbers {
    if (!element || !(element.type in TYPES))
      throw refusal(this.file, "is damaged: a variable in it has no values.");
    return decode(this.file, element.data, TYPES[element.type], this.little);
  }

  private text(element: Tagged): string {
    const wide = element.type !== UTF8 && element.type > 2;
    const text = wide
      ? Array.from(this.numbers(element), (code) => String.fromCodePoint(code)).join("")
      : new TextDecoder().decode(element.data);
    return text.split("\0")[0];
  }
}
