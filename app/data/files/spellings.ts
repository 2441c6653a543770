/** How numbers were written, where that says more than their values do. In an id, 1.10 is not 1.1, and 1E02 is not 100. */

const BLOCK = 2 ** 16;
const PADDED = /^-?\d{1,9}[.,](\d{0,5}0)$/;
/** A signed exponent, or many digits after a point, is a program's way to write a measurement. */
const MEASURED = /e[+-]|\.\d{7}/i;

/** Measurements often end in zeros, so those take only a byte each, which counts their decimals. */
export class Spellings {
  private readonly decimals: Uint8Array[] = [];
  private readonly texts: Map<number, string>[] = [];

  /** `index` counts the cells of a file. */
  add(index: number, text: string, value: number): void {
    const [block, offset] = [Math.floor(index / BLOCK), index % BLOCK];
    const padded = text.endsWith("0") && PADDED.exec(text);
    if (padded) (this.decimals[block] ??= new Uint8Array(BLOCK))[offset] = padded[1].length;
    else if (Number.isInteger(value) && text !== String(value) && !MEASURED.test(text))
      (this.texts[block] ??= new Map()).set(offset, text);
  }

  at(index: number, value: number): string | undefined {
    const [block, offset] = [Math.floor(index / BLOCK), index % BLOCK];
    const decimals = this.decimals[block]?.[offset];
    return decimals ? value.toFixed(decimals) : this.texts[block]?.get(offset);
  }
}
