import { differencesOf } from "../frozen/differences";
import { type DecimalMark, isMissing, isNone, losesItsForm, parseNumber } from "./numbers";
import { Spellings } from "./spellings";
import { checkCells } from "./table";

const BLOCK = 2 ** 16;

/** The rows of a text file or a sheet as they stand, before any is taken for a title or a header. */
export class Grid {
  /** Each row's line in the file. Blank rows are not kept. */
  readonly lines: number[] = [];
  /** For each row of empty cells, as against an empty line, the row that follows it. */
  readonly gaps: number[] = [];
  readonly earlier: ReturnType<typeof differencesOf>;
  readonly starts = [0];
  readonly spellings = new Spellings();
  private readonly numbers: Float64Array[] = [];
  private readonly texts: Map<number, string>[] = [];

  constructor(
    readonly source: string,
    private readonly mark: DecimalMark,
    version?: number,
  ) {
    this.earlier = differencesOf(version);
  }

  get rows(): number {
    return this.lines.length;
  }

  add(cells: (string | number)[], line: number): void {
    if (cells.every((cell) => typeof cell === "string" && cell.trim() === "")) {
      if (cells.length > 1) this.gaps.push(this.rows);
      return;
    }
    let index = this.starts[this.rows];
    checkCells(this.source, index + cells.length);
    for (const cell of cells) {
      const block = Math.floor(index / BLOCK);
      const offset = index++ % BLOCK;
      if (offset === 0) {
        this.numbers.push(new Float64Array(BLOCK));
        this.texts.push(new Map());
      }
      const text = typeof cell === "string" ? cell.trim() : undefined;
      const value = text === undefined ? (cell as number) : parseNumber(text, this.mark);
      this.numbers[block][offset] = value;
      if (!text) continue;
      const inFirstColumn = index - 1 === this.starts[this.rows];
      if (
        Number.isNaN(value) ? !isMissing(text, this.earlier.guessesLittle) : losesItsForm(text, inFirstColumn)
      )
        this.texts[block].set(offset, text.normalize());
      else this.spellings.add(index - 1, text, value);
    }
    this.starts.push(index);
    this.lines.push(line);
  }

  width(row: number): number {
    return this.starts[row + 1] - this.starts[row];
  }

  number(row: number, col: number): number {
    const index = this.starts[row] + col;
    return col < this.width(row) ? this.numbers[Math.floor(index / BLOCK)][index % BLOCK] : NaN;
  }

  text(row: number, col: number): string | undefined {
    const index = this.starts[row] + col;
    return col < this.width(row) ? this.texts[Math.floor(index / BLOCK)].get(index % BLOCK) : undefined;
  }

  /** Writes a row's first `out.length` numbers into `out`, and passes any text among them to `onText`. */
  copyRow(row: number, out: Float64Array, onText: (col: number, text: string) => void): void {
    const start = this.starts[row];
    const count = Math.min(out.length, this.width(row));
    for (let col = 0; col < count;) {
      const [block, offset] = [Math.floor((start + col) / BLOCK), (start + col) % BLOCK];
      const [piece, texts] = [this.numbers[block].subarray(offset, offset + count - col), this.texts[block]];
      out.set(piece, col);
      for (let i = 0; texts.size > 0 && i < piece.length; i++) {
        const text = texts.get(offset + i);
        if (text !== undefined) onText(col + i, text);
      }
      col += piece.length;
    }
    out.fill(NaN, count);
  }

  isWord(row: number, col: number): boolean {
    const text = this.text(row, col);
    return Number.isNaN(this.number(row, col)) && text !== undefined && !isNone(text);
  }

  /** A cell as a name. Undefined if it is blank or marked as missing. */
  name(row: number, col: number): string | undefined {
    const value = this.number(row, col);
    return this.text(row, col) ?? (Number.isNaN(value) ? undefined : String(value));
  }

  /** The same, with a number or a word such as Na as it was written. */
  spelt(row: number, col: number): string | undefined {
    const spelling =
      col < this.width(row) ? this.spellings.at(this.starts[row] + col, this.number(row, col)) : undefined;
    return spelling ?? this.name(row, col);
  }

  /** The columns of a row that hold something. */
  filled(row: number): number[] {
    return [...Array(this.width(row)).keys()].filter(
      (col) => !Number.isNaN(this.number(row, col)) || this.text(row, col) !== undefined,
    );
  }
}
