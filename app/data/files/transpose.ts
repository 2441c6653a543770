import { note } from "../../common/diagnostics";
import { labelledTable } from "./arrays";
import { type DataTable, nameAt, numbersLike, plainTable, ROW_NAMES, setText, textAt } from "./table";

/**
 * For a table whose `samples` are in columns. Its header becomes the row names, and column `namesCol` the header.
 * The `skipped` rows become columns like the rest, so that a row of doses can still be a covariate.
 */
export function transposed(
  table: DataTable,
  samples: number[],
  namesCol: number | undefined,
  skipped: number[],
  nameOf = nameAt,
): DataTable {
  const { source, rows, cols, names, values, spelling } = table;
  const named = names.some((name, col) => name !== `column ${col + 1}`);
  const shift = Number(named);
  const width = rows + shift;

  const out = named
    ? new Float64Array(samples.length * width).fill(NaN)
    : numbersLike(values, samples.length * width);
  const texts: DataTable["texts"] = new Map();
  samples.forEach((col, sample) => {
    for (let row = 0; row < rows; row++) out[sample * width + shift + row] = values[row * cols + col];
    for (const [row, text] of table.texts.get(col) ?? []) setText(texts, sample, shift + row, text);
    if (named) setText(texts, sample, 0, table.givenNames?.[col] ?? names[col]);
  });

  const features = Array.from({ length: rows }, (_, row) =>
    namesCol === undefined ? undefined : nameOf(table, row, namesCol),
  );
  const repeats = features.filter(Boolean).length - new Set(features.filter(Boolean)).size;
  const diagnostics = [...table.diagnostics];
  if (repeats > 0)
    diagnostics.push(
      note(
        "repeated-names",
        { source, repeats },
        `${source}: ${repeats} feature names repeat. Each is kept, with a number added.`,
      ),
    );

  return {
    ...plainTable(source, width, out, named ? [ROW_NAMES, ...features] : features),
    texts,
    spelling: (row, col) => spelling?.(col - shift, samples[row]),
    hasRowNames: named,
    transposed: true,
    skipped: new Set(skipped.map((row) => row + shift)),
    diagnostics,
  };
}

export function sparseTransposed(table: DataTable): DataTable {
  const { source, rows, cols, names, hasRowNames, diagnostics } = table;
  const sparse = { byRows: table.sparse!.byColumns, byColumns: table.sparse!.byRows };
  const turned = {
    ...plainTable(source, rows, new Float64Array()),
    rows: cols - Number(hasRowNames),
    sparse,
    diagnostics,
    transposed: true,
  };
  if (!hasRowNames) return turned;
  const features = Array.from({ length: rows }, (_, row) => textAt(table, row, 0) ?? "");
  return labelledTable(turned, names.slice(1), features);
}
