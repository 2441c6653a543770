/** A long table has a row for each sample and feature, with the value in a third column. */

import { type Diagnostic, note, warning } from "../../common/diagnostics";
import { entryOf } from "../../common/entry";
import { listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import {
  checkCells,
  columnKinds,
  type DataTable,
  type Doubt,
  nameAt,
  placeOf,
  plainTable,
  refusal,
  setText,
  textAt,
} from "./table";

export interface LongColumns {
  sample: number;
  feature: number;
  value: number;
}

const SAMPLE = /sample|subject|patient|participant|cell|barcode|site|plot|(^|[ _.])id$/i;
const FEATURE =
  /^(feature|variable|gene|analyte|assay|metabolite|protein|probe|taxon|otu|species|item|key|name|measure|parameter)/i;
const VALUE = /^(value|count|abundance|expression|intensity|concentration|result|measurement)s?$/i;
const MOST_COLUMNS = 40;
const LOOKED_AT = 50_000;

export function notLong({ source }: DataTable): Error {
  return refusal(source, "is not a long table, which has columns for the sample, the feature and the value.");
}

/**
 * In a long table, two columns whose values repeat name each row between them, and only one column of numbers varies
 * with both. So does a table of one measurement at several visits, so the names have to agree before it is reshaped.
 */
export function asWide(table: DataTable, known: boolean): DataTable {
  const { source, names, cols } = table;
  const free = [...names.keys()].filter(
    (col) => !table.skipped?.has(col) && !(col === 0 && table.hasRowNames && cols > 3),
  );
  const numeric = (col: number) => columnKinds(table)[col] === "numbers";
  if (!known && (cols > MOST_COLUMNS || !free.some((col) => !numeric(col) || VALUE.test(names[col]))))
    return table;
  const rows = [...Array(Math.min(table.rows, LOOKED_AT)).keys()];
  const cells = new Map<number, (string | undefined)[]>();
  const cellsOf = (col: number) => entryOf(cells, col, () => rows.map((row) => nameAt(table, row, col)));
  const count = (...columns: number[]) =>
    new Set(rows.map((row) => columns.map((col) => cellsOf(col)[row]).join("\n"))).size;
  const named = (pattern: RegExp, columns: number[]) =>
    columns.toSorted((a, b) => Number(pattern.test(names[b])) - Number(pattern.test(names[a])));

  // The first rows of a large table may hold one sample or one feature alone, so a repeat in either column will do.
  const levels = new Map(free.slice(0, MOST_COLUMNS).map((col) => [col, count(col)]));
  const keys = [...levels.keys()].filter(
    (col) =>
      !VALUE.test(names[col]) &&
      (!numeric(col) || SAMPLE.test(names[col]) || FEATURE.test(names[col]) || known),
  );
  const repeat = (...pair: number[]) =>
    pair.every((col) => levels.get(col)! <= rows.length / 2) || rows.length < table.rows;
  for (const feature of named(FEATURE, keys.toReversed()))
    for (const sample of named(SAMPLE, keys).filter((col) => col !== feature)) {
      const byName = FEATURE.test(names[feature]) && free.some((col) => VALUE.test(names[col]));
      if (!(known || repeat(sample, feature)) || (!byName && count(sample, feature) < rows.length)) continue;
      const others = named(
        VALUE,
        free.filter((col) => col !== sample && col !== feature && numeric(col)).reverse(),
      );
      const varying = others.filter((col) =>
        [sample, feature].every((key) => count(key, col) > levels.get(key)!),
      );
      const value = varying[0] ?? (known || byName ? others[0] : undefined);
      if (value === undefined) continue;
      if (
        known ||
        (byName &&
          varying.length <= 1 &&
          VALUE.test(names[value]) &&
          count(sample, feature) > 0.9 * rows.length)
      )
        return widened(table, { sample, feature, value }, free);
      if (varying.length > 1 && !(byName && count(sample, feature) === rows.length)) return table;
      const wording = `${source} may be a long table, in which "${names[sample]}" names the sample, "${names[feature]}" the feature, and "${names[value]}" holds the value. It is read with a sample in each row.`;
      const doubt: Doubt = {
        code: "maybe-long",
        setting: "long-table",
        wording,
        question: "Is it a long table?",
        answers: [
          { label: "Yes, give each sample one row", value: "yes" },
          { label: "No, each row is a sample", value: "no" },
        ],
        particulars: { source },
      };
      return { ...table, doubts: [...(table.doubts ?? []), doubt] };
    }
  if (known) throw notLong(table);
  return table;
}

/** A row for each sample. `free` holds the columns that may come along. */
export function widened(
  table: DataTable,
  { sample, feature, value }: LongColumns,
  free: number[],
  nameOf = nameAt,
): DataTable {
  const { source, rows, cols, names, values, spelling } = table;
  const [bySample, byFeature] = [sample, feature].map((col) =>
    grouped(Array(rows).keys(), (row) => nameOf(table, row, col)),
  );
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
          say`gives a second value of "${nameOf(table, row, feature) ?? ""}" for "${nameOf(table, row, sample) ?? ""}". A long table needs one of each. If it is not one, ${mention("long-table", "set")} to no.`,
        );
      taken.add(places.get(row)!);
      copy(row, value, places.get(row)!);
    }
  });
  const said = `${source} is read as a long table: "${names[sample]}" names the sample, "${names[feature]}" the feature, and "${names[value]}" holds the value. Combinations that it lacks count as missing.`;
  const featureNames = byFeature.map(([row]) => nameOf(table, row, feature));
  return {
    ...plainTable(source, width, wide, [...carried.map((col) => names[col]), ...featureNames]),
    texts,
    skipped: new Set(carried.keys()),
    sheet: table.sheet,
    long: true,
    doubts: table.doubts,
    spelling: (row, col) => (col < carried.length ? spelling?.(bySample[row][0], carried[col]) : undefined),
    diagnostics: [
      ...table.diagnostics,
      note("long-table", { source }, said),
      ...misspelt(table, sample, bySample, byFeature.length),
      ...misspelt(table, feature, byFeature, bySample.length),
    ],
  };
}

/**
 * A name that is spelled in two ways splits one sample or feature in two. It shows as a twin of another name, or as a
 * name with one row where the others have nearly all `possible` rows.
 */
function misspelt(table: DataTable, col: number, rowsByName: number[][], possible: number): Diagnostic[] {
  const nameOf = ([row]: number[]) => nameAt(table, row, col) ?? "";
  const letters = (rows: number[]) =>
    nameOf(rows)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[.\s]+$/, "");
  const twins = grouped(rowsByName, letters).filter(
    (each) => each.length > 1 && each.flat().length <= possible,
  );
  const full = rowsByName.filter(({ length }) => length >= 0.8 * possible);
  const lone =
    possible >= 10 && full.length >= rowsByName.length / 2
      ? rowsByName.filter(({ length }) => length === 1)
      : [];
  const [{ source }, names] = [table, [...new Set([...twins.flat(), ...lone].map(nameOf))]];
  const said = `${source}: ${listed(names)} under "${table.names[col]}" may be misspelt. Each spelling is taken as a name of its own, and has missing values.`;
  return names.length > 0 ? [warning("misspelt-names", { source, names }, said)] : [];
}
