/** Puts rows in the order of `time-column`. */
import { badInput } from "../../common/errors";
import { listed } from "../../common/format";
import { grouped } from "../../common/grouped";
import { mention, say } from "../../common/wording";
import { momentsOf } from "../columns/dates";
import { idAt } from "../files/table";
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

export function inTimeOrder(batch: Batch): Batch {
  const [{ sources, roles, rows, sharedIds }, samples] = [batch, new Samples([batch])];
  if (!roles.time) return batch;
  const times = timesOf(
    samples.texts(({ time }) => time),
    sources[roles.time.source]!.names[roles.time.col],
  );
  const order = orderInTime(times, roles.group && samples.texts(({ group }) => group, idAt));
  const sorted = <T>(items: T[]) => order.map((pair) => items[pair]);
  return {
    ...batch,
    rows: { x: sorted(rows.x), y: sorted(rows.y), metadata: sorted(rows.metadata) },
    sharedIds: sharedIds && sorted(sharedIds),
    times: sorted(times),
  };
}
