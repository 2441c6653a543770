import { mention, say } from "../../common/wording";
import type { Grid } from "./grid";
import { refusal } from "./table";

/** Whether row `top` names the columns, judging by a `sample` of the rows below it. Throws if it cannot be told. */
export function hasHeader(grid: Grid, top: number, sample: number[], columns: number[]): boolean {
  const below = (col: number) => sample.map((row) => grid.number(row, col)).filter(Number.isFinite);
  const numeric = columns.filter(
    (col) => below(col).length > sample.filter((row) => grid.isWord(row, col)).length,
  );
  // A name does not come again among its column's values, as a label does.
  if (numeric.length === 0)
    return !columns.every((col) => sample.some((row) => grid.name(row, col) === grid.name(top, col)));

  const unclear = (why: string) =>
    refusal(
      grid.source,
      say`may or may not have a header: row ${grid.lines[top]} ${why}. ${mention("header", "Set")} to yes or no.`,
    );
  const words = numeric.filter((col) => grid.isWord(top, col));
  const numbered = numeric.filter((col) => Number.isFinite(grid.number(top, col)));
  if (words.length > 0 && words.length >= numbered.length) return true;

  const first = numbered.map((col) => grid.number(top, col));
  const second = numbered.map((col) => grid.number(sample[0], col));
  const unusual = numbered.filter((col, index) => isUnusual(first[index], below(col))).length;
  const mostlyUnusual = unusual > numbered.length / 2;
  // A label column joined on at the end can restart the count, so the last name is not held to it.
  const counted = first.length > 4 ? -1 : undefined;
  if (countsUp(first.slice(0, counted)) && !countsUp(second.slice(0, counted))) {
    if (mostlyUnusual || first.length > 6) return true;
    if (first.length > 2 || first[0] === 0) throw unclear("counts up like column numbers, but could be data");
  }
  if (words.length > 0) {
    if (mostlyUnusual) return true;
    throw unclear(`has "${grid.text(top, words[0])}" among its numbers`);
  }
  const blankCorner =
    grid.name(top, columns[0]) === undefined &&
    sample.every((row) => grid.name(row, columns[0]) !== undefined);
  const named =
    !grid.earlier.guessesByName && sample.length > 0 && sample.every((row) => grid.isWord(row, columns[0]));
  if (blankCorner && (mostlyUnusual || named)) return true;
  // Samples in columns, named by numbers: a word in the corner, and then whole numbers that never repeat.
  const likeIds = first.length > 4 && first.every(Number.isInteger) && new Set(first).size === first.length;
  if (!grid.earlier.guessesLittle && mostlyUnusual && likeIds && grid.isWord(top, columns[0])) return true;
  if (mostlyUnusual && sample.length >= 10 && (numbered.length > 2 || unusual === 2))
    throw unclear("is all numbers, but unlike the rows below it");
  const others = sample.map((row) => numbered.map((col) => grid.number(row, col)));
  if (!grid.earlier.guessesByName && looksLikeScale(first, others))
    throw unclear("rises from column to column as wavelengths or doses do, which the rows below it do not");
  return false;
}

/** Whether the first row is in order, and perhaps of round numbers, as a row of this data would be less than once in 2,000. */
function looksLikeScale(first: number[], others: number[][]): boolean {
  const rises = (row: number[]) => row.every((value, j) => j === 0 || value > row[j - 1]);
  const isRound = (value: number) => value % 5 === 0;
  if (others.length < 10 || first.length < 3 || !(rises(first) || rises(first.toReversed()))) return false;
  const share =
    others.filter((row) => (rises(first) ? rises(row) : rises(row.toReversed()))).length / others.length;
  const inOrder = share > 0 ? share : first.reduce((chance, _, j) => chance / (j + 1), 2);
  const cells = others.flat();
  const round = first.every(isRound) ? (cells.filter(isRound).length / cells.length) ** first.length : 1;
  return inOrder * round < 1 / 2000;
}

/** In equal steps, like positions, years or wavelengths. */
function countsUp(values: number[]): boolean {
  const step = values[1] - values[0];
  return (
    Math.abs(step) > 0 &&
    values.every((value, i) => Math.abs(value - values[0] - i * step) <= 1e-6 * Math.abs(step))
  );
}

/** Far outside the others' range, or a whole number among fractions. */
export function isUnusual(value: number, others: number[]): boolean {
  const [least, most] = [Math.min(...others), Math.max(...others)];
  const fractions = others.filter((each) => !Number.isInteger(each)).length;
  const reach = 3 * (most - least);
  return (
    value < least - reach ||
    value > most + reach ||
    (Number.isInteger(value) && fractions >= 0.97 * others.length)
  );
}
