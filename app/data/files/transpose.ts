import { numbersLike } from "./arrays";
import { type DataTable, ROW_NAMES, columnKinds, distinctNames, setText, textAt } from "./table";

const NAMES_FEATURES = /^(.*[ _.])?(id|gene|symbol|probe|feature|name|entrez)s?$/i;

/** For a table whose samples are in columns. Its header becomes the row names, and its first text column the header. */
export function transposed(table: DataTable): DataTable {
  const { source, rows, cols, names, values } = table;
  const kinds = columnKinds(table);
  const annotations = kinds.flatMap((kind, col) =>
    kind === "text" || (col === 0 && (table.hasRowNames || NAMES_FEATURES.test(names[0]))) ? col : [],
  );
  const samples = kinds.flatMap((kind, col) => (kind === "empty" || annotations.includes(col) ? [] : col));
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
    annotations.length > 0 ? textAt(table, row, annotations[0]) : undefined,
  );
  const repeats = features.filter(Boolean).length - new Set(features.filter(Boolean)).size;
  const notes = [...table.notes];
  if (repeats > 0)
    notes.push(`${source}: ${repeats} feature names repeat. Each is kept, with a number added.`);
  if (annotations.length > 1)
    notes.push(
      `${source}: features are named by "${names[annotations[0]]}", and the other text columns are left out.`,
    );
  return {
    source,
    rows: samples.length,
    cols: width,
    names: distinctNames([...(named ? [ROW_NAMES] : []), ...features]),
    values: out,
    texts,
    hasRowNames: named,
    transposed: true,
    notes,
  };
}
