import { type Question, type Slot, SLOTS } from "../data/options";
import { type Choices, withoutChoices } from "./choices";

/** For a POSIX shell. Within single quotes, only a single quote is special. */
function quoted(text: string): string {
  return /^[\w./,:+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function flagsOf(choices: Choices): string {
  return Object.entries(choices)
    .map(([name, text]) => `--${name}${text.startsWith("-") ? "=" : " "}${quoted(text)}`)
    .join(" ");
}

/** A question about the data, with the flags that answer it. */
export function withFlags({ finding, question, answers }: Question): string {
  const ways = answers.map(({ label, choices }) => `${label}: ${flagsOf(choices)}.`);
  return [finding, question, ...ways].join(" ");
}

export function commandFor(choices: Choices, files: Partial<Record<Slot, string>> = {}): string {
  const paths = Object.fromEntries(SLOTS.flatMap((slot) => (files[slot] ? [[slot, files[slot]]] : [])));
  const others = withoutChoices(choices, files.x ? ["baselines", "dataset"] : ["baselines"]);
  return `dcca-lab run ${flagsOf({ ...paths, ...others })}`;
}
