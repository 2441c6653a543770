/** Gives a table a row for each sample, and leaves out what is not data. A list from the user replaces the findings. */
import { note } from "../../common/diagnostics";
import { columnsBesideData, type Findings, rowsBesideData } from "./annotations";
import { asWide } from "./long-table";
import { checkSelection, formatPositions, selector } from "./positions";
import { columnKinds, type DataTable, type Doubt, idAt, refusal, withRows } from "./table";
import { transposed } from "./transpose";
import { withWordsRead } from "./words";

export interface Layout {
  transpose: boolean;
  long: "auto" | "yes" | "no";
  skipRows?: string;
  skipColumns?: string;
  version?: number;
}

export function laidOut(given: DataTable, { transpose, long, skipRows, skipColumns }: Layout): DataTable {
  const { source, names } = given;
  const [diagnostics, doubts] = [[...given.diagnostics], [] as Doubt[]];
  const [allRows, allColumns] = [[...Array(given.rows).keys()], [...names.keys()]];
  const lineOf = (row: number) => given.lines?.[row] ?? row + 1;
  const rowName = (row: number) => given.texts.get(0)?.get(row) ?? String(lineOf(row));

  /** Tells of the findings, and returns what is left out. `above` is what has been left out already. */
  function settle(kind: "row" | "column", { proven, doubted }: Findings, above: number[] = []): number[] {
    const [nameOf, positionOf] =
      kind === "row" ? [rowName, lineOf] : [(col: number) => names[col], (col: number) => col + 1];
    const describe = (places: number[]) => {
      const named = places.map(nameOf).every((name) => !/^\d+$/.test(name));
      const shown = named ? places.map(nameOf) : places.map((place) => String(positionOf(place)));
      return `${kind}${places.length > 1 ? "s" : ""} ${listedNames(shown)} ${places.length > 1 ? "are" : "is"}`;
    };
    for (const [places, what] of proven.filter(([{ length }]) => length > 0))
      diagnostics.push(
        note(
          kind === "row" ? "skipped-rows" : "skipped-columns",
          { source, names: places.map(nameOf) },
          `${source}: ${describe(places)} left out, as ${what}.`,
        ),
      );
    const [out, unsure] = [proven, doubted].map((findings) => findings.flatMap(([places]) => places));
    const list = (places: number[]) =>
      formatPositions(
        [...new Set([...above, ...places.map(positionOf)])].sort((a, b) => a - b).map((each) => each - 1),
      ) || "none";
    const [them, are] = unsure.length > 1 ? ["them", "they are"] : ["it", "it is"];
    const findings = doubted.flatMap(([places, what]) =>
      places.length > 0 ? `${describe(places)} ${what}` : [],
    );
    const areSamples = transpose === (kind === "column");
    if (unsure.length > 0)
      doubts.push({
        code: "maybe-not-data",
        setting: `skip-${kind}s`,
        particulars: { source, names: unsure.map(nameOf) },
        wording: `${source}: ${findings.join(", and ")}. For now ${are} read as ${unsure.length > 1 ? "" : "a "}${areSamples ? "sample" : "feature"}${unsure.length > 1 ? "s" : ""}.`,
        question: `Should ${unsure.length > 1 ? "they" : "it"} be left out?`,
        answers: [
          { label: `Yes, leave ${them} out`, value: list([...out, ...unsure]) },
          { label: `No, ${are} data`, value: list(out) },
        ],
        ids: areSamples && (transpose || !given.hidden?.lines.length) ? unsure.map(nameOf) : undefined,
      });
    return out;
  }

  if (skipColumns) checkSelection("skip-columns", skipColumns, source, given.cols, names);
  const [inRows, inColumns] = [selector(skipRows ?? ""), selector(skipColumns ?? "")];
  const rows = skipRows
    ? allRows.filter((row) => inRows(lineOf(row), idAt(given, row, 0)))
    : settle("row", rowsBesideData(given, transpose), given.sheet?.skippedLines);
  const skippedRows = new Set(rows);
  const body = allRows.filter((row) => !skippedRows.has(row));
  if (body.length === 0) throw refusal(source, "has no rows of data.");
  const { namesCol, ...findings } = columnsBesideData(given, body, transpose);
  const columns = skipColumns
    ? allColumns.filter((col) => inColumns(col + 1, names[col]))
    : settle("column", findings);

  const sheet = given.sheet && {
    ...given.sheet,
    skippedLines: [...given.sheet.skippedLines, ...rows.map(lineOf)].sort((a, b) => a - b),
    skippedColumns: columns.map((col) => col + 1),
    namesColumn: namesCol === undefined ? undefined : namesCol + 1,
  };
  const table = { ...given, diagnostics };
  if (transpose) {
    const samples = allColumns.filter(
      (col) => col !== namesCol && columnKinds(given)[col] !== "empty" && !columns.includes(col),
    );
    return withWordsRead({ ...transposed(table, samples, namesCol, rows), sheet, doubts });
  }
  const upright = {
    ...(rows.length > 0 ? withRows(table, body) : table),
    skipped: new Set(columns),
    sheet,
    doubts,
  };
  return withWordsRead(long === "no" ? upright : asWide(upright, long === "yes"));
}

export function listedNames(names: string[]): string {
  const shown = names.slice(0, 6).map((name) => (/^\d+$/.test(name) ? name : `"${name.slice(0, 40)}"`));
  return shown.join(", ") + (names.length > 6 ? ` and ${names.length - 6} more` : "");
}
