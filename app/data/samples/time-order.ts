/** Puts rows in the order of `time-column`. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput } from "../../common/errors";
import { counted, listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import { momentsOf } from "../columns/dates";
import { columnName } from "../columns/roles";
import { idAt } from "../files/table";
import { mapRows } from "./pairing";
import { type Batch, Samples } from "./samples";

/** Each cell as a number or a date. A column that cannot be put in order is refused. */
export function timesOf(cells: (string | undefined)[], column: string): number[] {
  const texts = cells.map((cell) => cell ?? "NaN");
  const numbers = texts.map(Number);
  const { moments, ambiguous } =
    numbers.filter(Number.isFinite).length > cells.length / 2
      ? { moments: numbers, ambiguous: false }
      : momentsOf(texts);
  const wrong = moments.findIndex((moment) => !Number.isFinite(moment));
  const subject = say`${mention("time-column")} ${listed([column])}`;
  if (wrong >= 0)
    throw badInput(
      say`${subject} ${cells[wrong] === undefined ? `is blank in sample ${wrong + 1}` : `holds ${listed([cells[wrong]])}`}. Every row needs a number, or a date such as 2024-03-31.`,
    );
  if (ambiguous)
    throw badInput(
      say`${subject} has dates such as ${listed(texts.slice(0, 1))}, which could start with the day or with the month. Write them as 2024-03-31.`,
    );
  return moments;
}

/** Each group's rows stand together, and the groups come in the order in which they begin. */
export function orderInTime(times: number[], groups?: unknown[]): number[] {
  const order = [...times.keys()].sort((a, b) => times[a] - times[b]);
  return groups ? grouped(order, (row) => groups[row]).flat() : order;
}

/** Pairs with no time are left out. */
export function inTimeOrder(given: Batch, diagnostics: Diagnostic[]): Batch {
  if (!given.roles.time) return given;
  const all = new Samples([given]);
  const samples = all.where(all.texts(({ time }) => time).map((cell) => cell !== undefined));
  const [[batch], count] = [samples.batches, all.count - samples.count];
  if (count > 0)
    diagnostics.push(
      note("unusable-rows", { count }, `${counted(count, "pair")} dropped, since the time is missing.`),
    );
  const { sources, rows, sharedIds } = batch;
  const cells = samples.texts(({ time }) => time);
  const times = timesOf(cells, columnName(sources, given.roles.time));
  const order = orderInTime(times, given.roles.group && samples.texts(({ group }) => group, idAt));
  const sorted = <T>(items: T[]) => order.map((pair) => items[pair]);
  return {
    ...batch,
    rows: mapRows(rows, sorted),
    sharedIds: sharedIds && sorted(sharedIds),
    times: sorted(times),
    unmatched: batch.unmatched + count,
  };
}
