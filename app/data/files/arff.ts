/** Weka's ARFF, which declares each column's type. Values are parted by commas, tabs or spaces. */
import { warning } from "../../common/diagnostics";
import { isMissing, losesItsForm, parseNumber } from "./numbers";
import { checkSelection } from "./positions";
import { Spellings } from "./spellings";
import { checkCells, cutShort, type DataTable, plainTable, refusal, setText, textAt } from "./table";

/** A quoted value, a comment, a mark, or a bare value. */
const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[,{}]|[^\s,{}%]+/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Whether the first line that is neither blank nor a comment declares a relation. */
export function isArff(text: string): boolean {
  return /^@relation(\s|$)/i.test(/^[ \t]*([^\s%].*)/m.exec(text)?.[1] ?? "");
}

/** Takes a file's lines in order. */
export class ArffReader {
  private readonly attributes: { name: string; isNumeric: boolean }[] = [];
  private inData = false;
  private readonly rows: Float64Array[] = [];
  private readonly lines: number[] = [];
  private readonly texts: DataTable["texts"] = new Map();
  private readonly spellings = new Spellings();
  private readonly weights = new Set<number>();

  constructor(private readonly source: string) {}

  add(text: string, line: number): void {
    const tokens = (text.match(TOKEN) ?? []).filter((token) => token[0] !== "%");
    if (tokens.length === 0) return;
    if (this.inData) this.addRow(tokens, line);
    else if (/^@data$/i.test(tokens[0])) this.inData = true;
    else if (/^@attribute$/i.test(tokens[0])) this.addAttribute(tokens, line);
  }

  table(skipRows?: string): DataTable {
    const { source, rows, lines, texts, spellings, weights } = this;
    if (!this.inData || this.attributes.length === 0) throw cutShort(source);
    if (rows.length === 0) throw refusal(source, "has no rows of data.");
    const names = this.attributes.map(({ name }) => name);
    const [cols, values] = [names.length, new Float64Array(rows.length * names.length)];
    rows.splice(0).forEach((cells, row) => values.set(cells, row * cols));
    const table: DataTable = {
      ...{ ...plainTable(source, cols, values, names), texts, lines, givenNames: names },
      spelling: (row, col) =>
        row < 0 ? names[col] : spellings.at(row * cols + col, values[row * cols + col]),
    };
    if (skipRows) {
      const firstCells = lines.map((_, row) => textAt(table, row, 0));
      checkSelection("skip-rows", skipRows, source, lines.at(-1)!, firstCells);
    }
    if (weights.size > 1)
      table.diagnostics.push(
        warning(
          "row-weights",
          { source },
          `${source} gives its rows unequal weights. The lab does not use them, so every row counts the same.`,
        ),
      );
    return table;
  }

  private addAttribute([, name, type = ""]: string[], line: number): void {
    if (/^relational$/i.test(type))
      throw refusal(this.source, `has a relational attribute in row ${line}. Save it with plain attributes.`);
    const isNumeric = /^(numeric|real|integer)/i.test(type);
    if (!isNumeric && !/^(\{|string|date)$/i.test(type))
      throw refusal(
        this.source,
        `has an attribute of no known type in row ${line}. If its name has a space, put the name in quotes.`,
      );
    this.attributes.push({ name: this.unquoted(name, line), isNumeric });
  }

  private addRow(tokens: string[], line: number): void {
    const { source, attributes } = this;
    if (tokens[0] === "{") throw refusal(source, "is a sparse ARFF file. Save it as a dense one, or as CSV.");
    const isWeighted = tokens.at(-3) === "{" && tokens.at(-1) === "}";
    this.weights.add(isWeighted ? Number(tokens.splice(-3)[1]) : 1);
    if (isWeighted && tokens.at(-1) === ",") tokens.pop();
    const [row, cols] = [this.rows.length, attributes.length];
    const cells = cellsOf(tokens, attributes);
    if (cells.length !== cols)
      throw refusal(
        source,
        `has ${cells.length} values in row ${line}, and declares ${cols} attributes. Look for a stray or missing separator or quote.`,
      );
    checkCells(source, (row + 1) * cols);
    const numbers = new Float64Array(cols).fill(NaN);
    cells.forEach((cell, col) => {
      const text = cell === "?" ? "" : this.unquoted(cell, line);
      const { isNumeric } = attributes[col];
      if (text === "" || (isNumeric && isMissing(text))) return;
      if (isNumeric) numbers[col] = parseNumber(text, "point");
      if (Number.isNaN(numbers[col]) || losesItsForm(text, col === 0)) setText(this.texts, row, col, text);
      else this.spellings.add(row * cols + col, text, numbers[col]);
    });
    this.rows.push(numbers);
    this.lines.push(line);
  }

  private unquoted(token: string, line: number): string {
    if (token[0] !== "'" && token[0] !== '"') return token.normalize();
    if (token.length < 2 || token.at(-1) !== token[0])
      throw refusal(this.source, `has a quote that is out of place, or never closed, in row ${line}.`);
    const text = token.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    return text.trim().normalize();
  }
}

/** Where commas alone part the cells, one may be empty, or be words with a bare space. Weka forbids both, but people write them. */
function cellsOf(tokens: string[], attributes: { isNumeric: boolean }[]): string[] {
  const byCommas = [""];
  for (const token of tokens) {
    if (token === ",") byCommas.push("");
    else byCommas[byCommas.length - 1] += byCommas.at(-1) ? ` ${token}` : token;
  }
  const fits =
    byCommas.length === attributes.length &&
    !attributes.some(({ isNumeric }, col) => isNumeric && byCommas[col].includes(" "));
  return fits ? byCommas : tokens.filter((token) => token !== ",");
}
