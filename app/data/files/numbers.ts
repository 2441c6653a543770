/** Numbers as people write them in cells. */
import { mention, say } from "../../common/wording";
import { refusal } from "./table";

export type DecimalMark = "point" | "comma";

const [COMMA, MINUS, POINT, ZERO] = [...",-.0"].map((each) => each.charCodeAt(0));
const MISSING = /^(|na|n\/a|nan|#n\/a|#na|<na>|null|\.|-|–|—|\?)$/i;
const PLAIN = /^[+-]?(\d+(?:\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = {
  point: /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?$/,
  comma: /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?$/,
};

/** SPSS's mark, and Stata's kinds of missing. */
const MISSING_IN_PACKAGES = /^(#NULL!|\.[a-z])$/;

export function isMissing(text: string, early = false): boolean {
  return MISSING.test(text) || (!early && MISSING_IN_PACKAGES.test(text));
}

/** Among numbers it is Python's mark for a missing value. Among words it is a category like any other. */
export function isNone(text: string): boolean {
  return /^none$/i.test(text);
}

/** NaN for text that is not a finite number. */
export function parseNumber(text: string, mark: DecimalMark): number {
  const short = parseShort(text, mark === "point" ? POINT : COMMA);
  if (!Number.isNaN(short)) return short;
  if (mark === "point" && PLAIN.test(text)) return finite(Number(text));
  const percent = text.endsWith("%");
  let digits = text
    .replace(/(?<!\s)\s*%$/, "")
    .replace("−", "-")
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^([+-]?)[$€£¥]\s*|(?<!\s)\s*[$€£¥]$/, "$1");
  if (GROUPED[mark].test(digits)) digits = digits.replace(mark === "point" ? /[,'’\s]/g : /[.'’\s]/g, "");
  else if (mark === "comma" && digits.includes(".")) return NaN;
  if (mark === "comma") digits = digits.replace(",", ".");
  return PLAIN.test(digits) ? finite(Number(digits) / (percent ? 100 : 1)) : NaN;
}

/**
 * Most cells are a few digits and a mark, and reading those directly is several times as fast. Up to 15 digits are
 * exact in a float, so one division rounds correctly. NaN for any other text.
 */
function parseShort(text: string, mark: number): number {
  if (text.length > 15) return NaN;
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let [whole, divisor] = [0, 0];
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= ZERO && code <= ZERO + 9) {
      whole = 10 * whole + (code - ZERO);
      divisor *= 10;
    } else if (code === mark && divisor === 0 && i > start) divisor = 1;
    else return NaN;
  }
  return text.length > start ? (start ? -whole : whole) / (divisor || 1) : NaN;
}

function finite(value: number): number {
  return Number.isFinite(value) ? value : NaN;
}

/**
 * Whether a number's own text would be lost, which matters in an id: 007, or more digits than a float holds.
 * Measurements often look like 1.10, so that counts only in the first column.
 */
export function losesItsForm(text: string, inFirstColumn: boolean): boolean {
  if (inFirstColumn && /^\d+\.[1-9]0$/.test(text)) return true;
  return (text[0] === "0" || text.length > 15) && /^\d{2,}$/.test(text);
}

/** Cells that can be read only one way decide. Throws if the only evidence is like 1,234. */
export function guessDecimalMark(source: string, rows: string[][], delimiter: string): DecimalMark {
  const votes = { point: 0, comma: 0 };
  let either: string | undefined;
  for (const text of rows.flat()) {
    if (!/[.,]/.test(text)) continue;
    const [point, comma] = [parseNumber(text, "point"), parseNumber(text, "comma")].map(Number.isFinite);
    if (point && comma) either = text.includes(",") ? text : either;
    else if (point) votes.point++;
    else if (comma) votes.comma++;
  }
  if (votes.point + votes.comma > 0) return votes.comma > votes.point ? "comma" : "point";
  const grouped = likelyGrouped(rows);
  if (!grouped && either === undefined) return "point";
  if (!grouped && delimiter === ";") return "comma";
  const example = grouped ?? either!;
  throw refusal(
    source,
    say`has numbers such as "${example}", where the ${example.includes(",") ? "comma" : "point"} could mark decimals or thousands. ${mention("decimal", "Set")} to comma or point.`,
  );
}

/** A cell such as 1.038, in a column that also holds the likes of 954. */
function likelyGrouped(rows: string[][]): string | undefined {
  const body = rows.slice(1);
  const inHundreds = new Set(
    body.flatMap((cells) => cells.flatMap((text, col) => (/^-?[1-9]\d\d$/.test(text) ? col : []))),
  );
  return body.flatMap((cells) =>
    cells.filter((text, col) => inHundreds.has(col) && /^-?\d[.,]\d{3}$/.test(text)),
  )[0];
}
