/** Columns whose words stand for numbers, and marks for missing that are words after all. */
import { note } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { isNumber } from "./annotations";
import type { DataTable } from "./table";

const NUMBERED_ANSWER = /^(-?\d{1,2})\s*[-–=:.)]\s*\p{L}/u;
const MOST_ANSWERS = 12;

function numberFor(word: string): number {
  return /^(true|false)$/i.test(word) ? Number(/^t/i.test(word)) : Number(NUMBERED_ANSWER.exec(word)?.[1]);
}

/** TRUE and FALSE become 1 and 0, and "1 - Not at all" becomes 1. Each cell keeps its text, for use as a label. */
export function withWordsRead(table: DataTable): DataTable {
  const { source, rows, cols, names, hasRowNames } = table;
  const [read, texts] = [[] as number[], new Map(table.texts)];
  let { values } = table;
  for (const [col, cells] of table.texts) {
    const words = [...cells].filter(([row]) => !isNumber(table, row, col));
    const distinct = [...new Set(words.map(([, word]) => word))];
    const numbers = distinct.map(numberFor);
    // Answers repeat, and no two of them have the same number.
    const areAnswers =
      distinct.length <= MOST_ANSWERS &&
      new Set(numbers).size === new Set(distinct.map((word) => word.toLowerCase())).size;
    if (words.length > 0 && areAnswers && !numbers.some(Number.isNaN) && !(col === 0 && hasRowNames)) {
      if (read.push(col) === 1) values = Float64Array.from(values);
      for (const [row, word] of words) values[row * cols + col] = numberFor(word);
    } else if (distinct.length === rows - 1) {
      // Among codes of its own length that never repeat, NA is one more.
      const row = [...Array(rows).keys()].find((each) => !cells.has(each))!;
      const mark = table.spelling?.(row, col);
      if (mark && distinct.every((word) => word.length === mark.length && /^\p{L}+$/u.test(word)))
        texts.set(col, new Map(cells).set(row, mark));
    }
  }
  const columns = read.map((col) => names[col]);
  const said = `${source}: TRUE and FALSE, and numbered answers, are read as numbers in ${listed(columns)}.`;
  const diagnostics =
    read.length > 0
      ? [...table.diagnostics, note("words-as-numbers", { source, columns }, said)]
      : table.diagnostics;
  return { ...table, values, texts, diagnostics };
}
