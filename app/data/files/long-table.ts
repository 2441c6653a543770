/** A long table has a row for each sample and feature, with the value in a third column. */

import { note } from "../../common/diagnostics";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import {
  checkCells,
  columnKinds,
  type DataTable,
  distinctNames,
  idAt,
  placeOf,
  refusal,
  setText,
  textAt,
} from "./table";

const SAMPLE = /sample|subject|patient|participant|cell|barcode|(^|[ _.])id$/i;
const FEATURE =
  /^(feature|variable|gene|analyte|metabolite|protein|probe|taxon|otu|species|item|key|name|measure|parameter)/i;
const VALUE = /^(value|count|abundance|expression|intensity|concentration|result|measurement)s?$/i;

/** A row for each sample. Unless the table is `known` to be long, its names and its repeats must both say so. */
export function widened(table: DataTable, known: boolean, nameAt = idAt): DataTable {
  const { source, rows, cols, names, values, spelling } = table;
  const free = [...names.keys()].filter(
    (col) => !table.skipped?.has(col) && !(col === 0 && table.hasRowNames && cols > 3),
  );
  const find = (pattern: RegExp, but: (number | undefined)[]) =>
    free.find((col) => !but.includes(col) && pattern.test(names[col]));
  const named = find(VALUE, []);
  if (!known && (named === undefined || find(FEATURE, [named]) === undefined)) return table;
  const kinds = columnKinds(table);
  const value = named ?? free.findLast((col) => kinds[col] === "numbers");
  const namedFeature = find(FEATURE, [value]);
  const sample = find(SAMPLE, [value, namedFeature]) ?? find(/./, [value, namedFeature]);
  const feature = namedFeature ?? find(/./, [value, sample]);
  if (value === undefined || sample === undefined || feature === undefined) {
    if (!known) return table;
    throw refusal(
      source,
      "is not a long table, which has columns for the sample, the feature and the value.",
    );
  }

  const [bySample, byFeature] = [sample, feature].map((col) =>
    grouped(Array(rows).keys(), (row) => nameAt(table, row, col)),
  );
  if (!known && Math.max(bySample.length, byFeature.length) > rows / 2) return table;
  // A column that is the same throughout each sample describes it, and comes along.
  const carried = [
    sample,
    ...free.filter(
      (col) =>
        ![sample, feature, value].includes(col) &&
        bySample.every((sampleRows) =>
          sampleRows.every((row) => textAt(table, row, col) === textAt(table, sampleRows[0], col)),
        ),
    ),
  ];
  const width = carried.length + byFeature.length;
  checkCells(source, bySample.length * width);
  const places = new Map(
    byFeature.flatMap((featureRows, index) => featureRows.map((row) => [row, carried.length + index])),
  );
  const [wide, texts] = [new Float64Array(bySample.length * width).fill(NaN), new Map()];
  bySample.forEach((sampleRows, to) => {
    const taken = new Set<number>();
    const copy = (row: number, col: number, place: number) => {
      wide[to * width + place] = values[row * cols + col];
      const text = table.texts.get(col)?.get(row);
      if (text !== undefined) setText(texts, to, place, text);
    };
    carried.forEach((col, place) => copy(sampleRows[0], col, place));
    for (const row of sampleRows) {
      if (taken.has(places.get(row)!))
        throw refusal(
          placeOf(table, row, value),
          say`gives a second value of "${nameAt(table, row, feature) ?? ""}" for "${nameAt(table, row, sample) ?? ""}". A long table needs one of each. If it is not one, ${mention("long-table", "set")} to no.`,
        );
      taken.add(places.get(row)!);
      copy(row, value, places.get(row)!);
    }
  });
  const said = `${source} is read as a long table: "${names[sample]}" names the sample, "${names[feature]}" the feature, and "${names[value]}" holds the value. Combinations that it lacks count as missing.`;
  return {
    ...{ source, rows: bySample.length, cols: width, values: wide, texts, hasRowNames: false },
    names: distinctNames([
      ...carried.map((col) => names[col]),
      ...byFeature.map(([row]) => nameAt(table, row, feature)),
    ]),
    skipped: new Set(carried.keys()),
    sheet: table.sheet,
    long: true,
    spelling: (row, col) => (col < carried.length ? spelling?.(bySample[row][0], carried[col]) : undefined),
    diagnostics: [...table.diagnostics, note("long-table", { source }, said)],
  };
}
