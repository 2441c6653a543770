/** Lines that start with #. One that is as full as the table's rows is a header or data, and any other is a comment. */

const isNumber = (cell: string) => /^\s*"?[+-]?\.?\d/.test(cell);

function isAsFull(cells: string[], width: number): boolean {
  return cells.length === width && 2 * cells.filter((cell) => cell.trim()).length > width;
}

/** Blanks Excel's "sep=;" line and the comments above the table, and takes the # off a header, as NumPy and QIIME write it. */
export function withoutComments(given: string): string {
  const text = given.replace(/^sep=.(?=\n)/i, "");
  if (!/^\s*#/.test(text) || /^\s*#(N\/A|[,;\t])/i.test(text)) return text;
  const lines = text.split("\n");
  const found = lines.findIndex((line) => line.trim() && !line.startsWith("#"));
  const [top, next] =
    found < 0 ? [lines.length, lines.findLast((line) => line.trim())!] : [found, lines[found]];
  const separator = [/\t/, /;/, /,/].find((each) => each.test(next)) ?? /\s+/;
  const cellsOf = (line: string) =>
    line
      .replace(/^# ?/, "")
      .replace(/^ +| +$/g, "")
      .split(separator);
  const width = cellsOf(next).length;
  // Prose can happen to have a word for each column, so where spaces part the cells, only the last line is believed.
  const most = width === 1 || separator.test(" ") ? 1 : top;
  let first = top;
  for (let line = top - 1, count = 0; line >= 0 && count < most; line--) {
    if (!lines[line].trim()) continue;
    if (!isAsFull(cellsOf(lines[line]), width) || !cellsOf(next).some(isNumber)) break;
    [first, count] = [line, count + 1];
  }
  const isHeader =
    first < top && found >= 0 && !/^#(N\/A|[,;\t])/i.test(lines[first]) && !lines[first + 1].match(/^#\d/);
  return lines
    .map((line, index) =>
      index < first ? "" : index === first && isHeader ? line.replace(/^# ?/, "") : line,
    )
    .join("\n");
}

/** Within the table, whose rows have so many cells. */
export function isComment(cells: string[], width: number): boolean {
  return /^#( |$)/.test(cells[0]) && !(width > 1 && isAsFull(cells, width) && cells.slice(1).some(isNumber));
}
