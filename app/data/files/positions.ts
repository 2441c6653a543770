import { refusal } from "./table";

const RANGE = /^(\d+)(?:-(\d+))?$/;

export function listItems(list: string): string[] {
  return list
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item && item !== "none");
}

/** Whether a list such as "1-3,7,Length" holds a row or column, by its position from 1 or by its name. */
export function selector(list: string): (position: number, name?: string) => boolean {
  const items = listItems(list);
  const ranges = items.flatMap((item) => {
    const [, from, to = from] = RANGE.exec(item) ?? [];
    return from ? [[Number(from), Number(to)]] : [];
  });
  const names = new Set(items.filter((item) => !RANGE.test(item)));
  return (position, name) =>
    ranges.some(([from, to]) => from <= position && position <= to) || names.has(name!);
}

/** A slip in such a list would leave a column of annotations among the samples. */
export function checkSelection(
  setting: string,
  list: string,
  source: string,
  last: number,
  names: (string | undefined)[],
): void {
  const stray = listItems(list).find((item) =>
    RANGE.test(item) ? parseInt(item) < 1 || parseInt(item) > last : !names.includes(item),
  );
  if (stray)
    throw refusal(
      source,
      `has no "${stray}" to skip. ${setting} takes names, or positions from 1 to ${last}.`,
    );
}

/** Positions as a setting: [0, 1, 2, 6] is "1-3,7". */
export function formatPositions(columns: number[]): string {
  const set = new Set(columns);
  return columns
    .filter((col) => !set.has(col - 1))
    .map((first) => {
      let last = first;
      while (set.has(last + 1)) last++;
      return last === first ? `${first + 1}` : `${first + 1}-${last + 1}`;
    })
    .join(",");
}
