/** CSV, TSV and space-separated text. */
import Papa from "papaparse";
import { type Diagnostic, warning } from "../../common/diagnostics";
import { mention, say } from "../../common/wording";
import { isEarlierComment, withoutEarlierComments } from "../frozen/comments";
import { differencesOf } from "../frozen/differences";
import { DATA_VERSION } from "../options";
import { ArffReader, isArff } from "./arff";
import { isComment, withoutComments } from "./comments";
import { Grid } from "./grid";
import { commonest, tableOf } from "./grid-table";
import { guessDecimalMark, parseNumber } from "./numbers";
import { type Body, geoTable, sizeWarnings, withoutPreamble } from "./preambles";
import { type DataTable, type ReadOptions, refusal } from "./table";

/** A whole file can be longer than the longest string, so it is parsed in pieces. */
const PIECE_BYTES = 2 ** 22;
const SAMPLE_LINES = 200;
const SAMPLE_LENGTH = 2 ** 19;
/** The first of these wins a tie. The last never occurs, and so stands for a file of one column. */
const DELIMITERS = ["\t", ";", ",", "|", " ", "\0"];

export function readText(source: string, file: Uint8Array, options: ReadOptions): DataTable {
  const { decimal, encoding = "utf-8", version = DATA_VERSION, onProgress } = options;
  const { guessesByName } = differencesOf(version);
  const { bytes, above } = (!guessesByName && geoTable(source, file)) || { bytes: file, above: 0 };
  const decoder = new TextDecoder(encoding);
  const lost: Diagnostic[] = [];
  let declared: DataTable["declared"];
  let size: Body["size"];
  let arff: ArffReader | undefined;
  let format: { delimiter: string; width: number; grid: Grid } | undefined;
  let [rest, line] = ["", above];
  for (let start = 0; start === 0 || start < bytes.length; start += PIECE_BYTES) {
    const last = start + PIECE_BYTES >= bytes.length;
    const piece =
      rest +
      decoder.decode(bytes.subarray(start, start + PIECE_BYTES), { stream: true }) +
      (last ? decoder.decode() : "");
    if (start === 0) checkIsText(source, piece.slice(0, 512));
    if (lost.length === 0 && piece.includes("\ufffd"))
      lost.push(
        warning(
          "encoding",
          { source },
          say`${source} is not ${decoder.encoding.toUpperCase()} text, so some of its letters were lost. ${mention("encoding", "Set")}, for example to windows-1252, which Excel uses for plain CSV.`,
        ),
      );
    // A closing CR may be half of a CRLF, so it waits for the next piece.
    const held = !last && piece.endsWith("\r") ? "\r" : "";
    let text = piece.slice(0, piece.length - held.length).replace(/\r\n?/g, "\n");
    if (start === 0 && !guessesByName && isArff(text)) arff = new ArffReader(source);
    if (!format && !arff) {
      ({ text, declared, size } = withoutPreamble(source, text, version));
      text = guessesByName ? withoutEarlierComments(text) : withoutComments(text);
      const delimiter = guessDelimiter(text, decimal);
      const mark =
        decimal === "auto" ? guessDecimalMark(source, sampleOf(text, delimiter), delimiter) : decimal;
      const width = commonest(sampleOf(text, delimiter).map(({ length }) => length));
      format = { delimiter, width, grid: new Grid(source, mark, version) };
    }
    const parsed = split(text, format?.delimiter ?? "\n", last);
    if (parsed.badQuote !== undefined)
      throw refusal(
        source,
        `has a quote that is out of place, or never closed, in row ${line + parsed.badQuote + 1}.`,
      );
    const isLeftOut = (cells: string[]) =>
      guessesByName ? isEarlierComment(cells, format!.delimiter) : isComment(cells, format!.width);
    for (const cells of parsed.rows)
      if (format) format.grid.add(format.grid.rows > 0 && isLeftOut(cells) ? [] : cells, ++line);
      else arff!.add(cells[0], ++line);
    rest = parsed.rest + held;
    if (rest.length > 4 * PIECE_BYTES)
      throw refusal(source, `has a row of over 16 MB at row ${line + 1}. Look for an unclosed quote.`);
    onProgress?.(start / bytes.length);
  }
  const table =
    arff?.table(options.skipRows) ??
    tableOf(format!.grid, declared && options.header === "auto" ? { ...options, header: "yes" } : options);
  const unlike = size ? sizeWarnings(source, { declared, size }, format!.grid.rows - 1, table.cols) : [];
  return { ...table, declared, diagnostics: [...lost, ...unlike, ...table.diagnostics] };
}

function checkIsText(source: string, start: string): void {
  if (start.includes("\0"))
    throw refusal(
      source,
      say`holds NUL characters, so it is not UTF-8 text. If it is Excel's Unicode text, ${mention("encoding", "set")} to utf-16le. Otherwise, save it as CSV, .xlsx, .npy, .npz or .mat.`,
    );
}

/** A `delimiter` of "\n" leaves each line whole. */
function split(
  text: string,
  delimiter: string,
  last: boolean,
): { rows: string[][]; rest: string; badQuote?: number } {
  if (delimiter === " " || delimiter === "\n") {
    const lines = text.split("\n");
    const rest = last ? "" : (lines.pop() ?? "");
    if (delimiter === "\n") return { rows: lines.map((each) => [each]), rest };
    return { rows: lines.map((each) => (each.match(/"[^"]*"|[^ \t]+/g) ?? []).map(unquoted)), rest };
  }
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  const { data, errors, meta } = parser.parse(text, 0, !last) as Papa.ParseResult<string[]>;
  const badQuote = errors.find(({ row = 0 }) => last || row < data.length)?.row;
  return {
    rows: text.includes(' "') ? data.map((cells) => cells.map(unquoted)) : data,
    rest: text.slice(meta.cursor),
    badQuote,
  };
}

/** Padding before a quoted cell hides its quotes from the parser. */
function unquoted(cell: string): string {
  return cell.replace(/^\s*"(.*)"\s*$/, "$1");
}

function sampleOf(text: string, delimiter: string): string[][] {
  const lines = text.split("\n", SAMPLE_LINES + 1);
  if (lines.length > SAMPLE_LINES) lines.pop();
  let length = 0;
  const kept = lines.filter((each, index) => (length += each.length) < SAMPLE_LENGTH || index < 5);
  return split(kept.join("\n"), delimiter, true)
    .rows.map((cells) => cells.map((cell) => cell.trim()))
    .filter((cells) => cells.some(Boolean));
}

/** The right separator gives rows of one length, and leaves numbers whole. */
function guessDelimiter(text: string, decimal: ReadOptions["decimal"]): string {
  const scores = DELIMITERS.map((delimiter) => {
    const rows = sampleOf(text, delimiter);
    const width = commonest(rows.map((cells) => cells.length));
    if (delimiter !== "\0" && width < 2) return 0;
    if (delimiter === "," && decimal === "comma" && !text.includes('"')) return 0;
    const cells = rows.flat().filter(Boolean);
    const share = (matches: (cell: string) => boolean) => cells.filter(matches).length / cells.length;
    const numbers = share((cell) =>
      [parseNumber(cell, "point"), parseNumber(cell, "comma")].some(Number.isFinite),
    );
    const regular =
      rows.filter((each) => each.length === width || each.length === width - 1).length / rows.length;
    // Tabs and spaces are sometimes mixed, and then whole runs of numbers would pass for one cell.
    if (delimiter === "\t" && share((cell) => /^(-?\d*\.\d+ +)+-?\d*\.\d+$/.test(cell)) > 0.2) return 0;
    if (delimiter === "\0") return 0.5 + numbers / 2;
    // Tabs and semicolons seldom stand inside cells. Commas often do, and spaces more often still.
    if (delimiter === " ") return numbers > 0 ? regular + numbers - 0.1 : 0;
    return regular + (delimiter === "," ? numbers : 1.1 * regular);
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores.map((score) => score || 0)))] ?? ",";
}
