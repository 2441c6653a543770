/** How cells were written, where that says more than their values do. In an id, 1.10 is not 1.1, and NA may be Namibia. */

const BLOCK = 2 ** 16;
const FIRST_MARK = 16;
const PADDED = /^-?\d{1,9}[.,](\d{0,5}0)$/;
/** A signed exponent, or many digits after a point, is a program's way to write a measurement. */
const MEASURED = /e[+-]|\.\d{7}/i;

/** Measurements often end in zeros, and marks for missing are many, so each takes only a byte: its count of decimals, or which mark it is. */
export class Spellings {
  private readonly codes: Uint8Array[] = [];
  private readonly marks: string[] = [];
  private readonly texts: Map<number, string>[] = [];

  /** `index` counts the cells of a file. */
  add(index: number, text: string, value: number): void {
    const [block, offset] = [Math.floor(index / BLOCK), index % BLOCK];
    const padded = text.endsWith("0") && PADDED.exec(text);
    const isWord = Number.isNaN(value) && /^[a-z]+$/i.test(text);
    if (isWord && !this.marks.includes(text)) this.marks.push(text);
    const code = padded ? padded[1].length : isWord && FIRST_MARK + this.marks.indexOf(text);
    if (code) (this.codes[block] ??= new Uint8Array(BLOCK))[offset] = code;
    else if (Number.isInteger(value) && text !== String(value) && !MEASURED.test(text))
      (this.texts[block] ??= new Map()).set(offset, text);
  }

  at(index: number, value: number): string | undefined {
    const [block, offset] = [Math.floor(index / BLOCK), index % BLOCK];
    const code = this.codes[block]?.[offset];
    return code ? (this.marks[code - FIRST_MARK] ?? value.toFixed(code)) : this.texts[block]?.get(offset);
  }
}
