import type { Diagnostic } from "../common/diagnostics";
import { spelledOut } from "../common/wording";
import { type Slot, SLOTS } from "../data/options";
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

/** A diagnostic as the command and the library word it: a question comes with the flags that answer it. */
export function withFlags({ wording, question, answers = [] }: Diagnostic): string {
  const ways = answers.map(({ label, choices }) => `${label}: ${flagsOf(choices)}.`);
  return [spelledOut(wording), question ?? [], ways].flat().join(" ");
}

/** As the JSON has it. */
export function printedDiagnostic(diagnostic: Diagnostic) {
  const { code, severity, particulars, question, answers } = diagnostic;
  return {
    code,
    severity,
    message: withFlags(diagnostic),
    ...particulars,
    ...(question && { question }),
    ...(answers && { answers }),
  };
}

export function commandFor(choices: Choices, files: Partial<Record<Slot, string>> = {}): string {
  const paths = Object.fromEntries(SLOTS.flatMap((slot) => (files[slot] ? [[slot, files[slot]]] : [])));
  const others = withoutChoices(choices, files.x ? ["baselines", "dataset"] : ["baselines"]);
  return `dcca-lab run ${flagsOf({ ...paths, ...others })}`;
}
