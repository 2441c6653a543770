import type { Diagnostic } from "../common/diagnostics";
import { spelledOut } from "../common/wording";
import { type BySlot, FILE_SETTINGS, VIEW_SLOTS, testSlotOf } from "../data/slots";
import { type Choices, resolveSettings, withoutChoices } from "./choices";

/** For a POSIX shell. Within single quotes, only a single quote is special. */
function quoted(text: string): string {
  return /^[\w./,:+-][\w./,:+=-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Double quotes mean the same to PowerShell and cmd.exe too, unless the text holds what one of the shells expands. */
function quotedForAny(text: string): string {
  return (quoted(text) === text && !text.includes(",")) || /["$`\\!%“”„]/.test(text)
    ? quoted(text)
    : `"${text}"`;
}

export function flagsOf(choices: Choices, quote = quoted): string {
  return Object.entries(choices)
    .map(([name, text]) => `--${name}${text.startsWith("-") ? "=" : " "}${quote(text)}`)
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

/** Stands for files that were dropped with no folder of their own. The user has to put in one that holds only them. */
export const FOLDER_TO_NAME = "FOLDER_OF_THESE_FILES";

export function commandFor(choices: Choices, slots: BySlot<string> = {}): string {
  const files = slots.x === "." ? { ...slots, x: FOLDER_TO_NAME } : slots;
  const options = resolveSettings(choices);
  const named = files.x ? options.view : [];
  const views = (["view", "view-test"] as const).flatMap((flag) =>
    named.flatMap(({ name }, view) => {
      const slot = flag === "view" ? VIEW_SLOTS[view] : testSlotOf(VIEW_SLOTS[view]);
      const part = options[flag][view]?.part;
      return files[slot]
        ? flagsOf({ [flag]: `${name}=${files[slot]}${part ? `#${part}` : ""}` }, quotedForAny)
        : [];
    }),
  );
  const flagged = FILE_SETTINGS.filter((slot) => files[slot] && (named.length === 0 || slot === "metadata"));
  const paths = Object.fromEntries(flagged.map((slot) => [slot, files[slot]]));
  const others = withoutChoices(
    choices,
    files.x ? ["baselines", "dataset", "view", "view-test"] : ["baselines", "view", "view-test"],
  );
  return ["dcca-lab run", ...views, flagsOf({ ...paths, ...others }, quotedForAny)].join(" ").trimEnd();
}
