export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A user's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

/** For a worked-out setting, which people will read and type. */
export function toTwoDigits(value: number): number {
  return Number(value.toPrecision(2));
}

/** `toFixed`, but with no minus sign on a figure that rounds to 0. */
export function fixed(value: number, digits: number): string {
  return (Number(value.toFixed(digits)) + 0).toFixed(digits);
}

/** A few names in quotes, and a count of the rest. */
export function listed(names: string[], most = 5): string {
  const shown = names.slice(0, most).map((name) => `"${name.length > 60 ? `${name.slice(0, 60)}…` : name}"`);
  return shown.join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** "a, b and c". */
export function joinedByAnd(items: Iterable<string>): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function joinedByOr(items: Iterable<string>): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(items);
}

/** A small count as prose writes it. */
export function numberWord(count: number): string {
  return (
    ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"][count] ??
    formatCount(count)
  );
}

/** Without the characters that XML cannot hold, even as entities. */
export function wellFormed(markup: string): string {
  return markup.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}
