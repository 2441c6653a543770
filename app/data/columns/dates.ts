/** A column of dates, as moments that can be put in order. */

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK = /[T ]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? *([ap]m)? *(?:Z|UTC|([+-]\d\d):?(\d\d)?)?$/i;

/** In milliseconds, or NaN. Where the year comes last and the month is a number, `dayFirst` says which is the month. */
function momentOf(text: string, dayFirst: boolean): number {
  const [clock = "", hours = "0", minutes = "0", seconds = "0", half, zone = "0", zoneMinutes = "0"] =
    CLOCK.exec(text) ?? [];
  const parts = text.slice(0, text.length - clock.length).split(/[-/., ]+/);
  const named = parts.findIndex(
    (part) => /^[a-z]{3,9}$/i.test(part) && MONTHS.includes(part.slice(0, 3).toLowerCase()),
  );
  const numbers = parts.filter((_, place) => place !== named);
  const yearFirst = numbers[0]?.length === 4;
  const hasDay = parts.length === 3;
  if (
    !numbers.every((part) => /^(\d\d?|\d{4})$/.test(part)) ||
    !(hasDay || (parts.length === 2 && (named >= 0 || (yearFirst && text.includes("-")))))
  )
    return NaN;
  const given = Number(yearFirst ? numbers.shift() : numbers.pop());
  const year = given >= 100 ? given : given + (given < 69 ? 2000 : 1900);
  const month =
    named >= 0
      ? MONTHS.indexOf(parts[named].slice(0, 3).toLowerCase()) + 1
      : Number(dayFirst && !yearFirst ? numbers.pop() : numbers.shift());
  const day = new Date(Date.UTC(year, month - 1, Number(numbers[0] ?? 1)));
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const offset = 60 * Number(zone) + (zone.startsWith("-") ? -1 : 1) * Number(zoneMinutes);
  return day.getUTCMonth() === month - 1
    ? day.getTime() + 1000 * (60 * (60 * hour + Number(minutes) - offset) + Number(seconds))
    : NaN;
}

export const isDate = (text: string) =>
  [true, false].some((dayFirst) => !Number.isNaN(momentOf(text, dayFirst)));

/**
 * Each cell's moment, with NaN for one that is no date. The column is `ambiguous` if it reads as well with the day first
 * as with the month first, the two give different orders, and the rows stand in neither.
 */
export function momentsOf(cells: string[]): { moments: number[]; ambiguous: boolean } {
  const [first, second] = [true, false].map((dayFirst) => cells.map((cell) => momentOf(cell, dayFirst)));
  const [firstFails, secondFails] = [first, second].map((moments) => moments.filter(Number.isNaN).length);
  if (firstFails !== secondFails)
    return { moments: firstFails < secondFails ? first : second, ambiguous: false };
  const sorted = [first, second].find(isInOrder);
  const order = [...cells.keys()].sort((a, b) => first[a] - first[b]);
  return { moments: sorted ?? first, ambiguous: !sorted && !isInOrder(order.map((row) => second[row])) };
}

/** Forwards or backwards. */
export function isInOrder(moments: number[]): boolean {
  return [1, -1].some((sign) =>
    moments.every((moment, i) => i === 0 || sign * (moment - moments[i - 1]) >= 0),
  );
}
