import { fstatSync, writeFileSync } from "node:fs";
import { bySeverity, type Diagnostic } from "../common/diagnostics";
import { LabError } from "../common/errors";
import { printable } from "../common/format";
import { withFlags } from "../run/command-line";

/** Resolves once all of the text is out. A reader that has stopped reading, such as `head`, is no failure. */
export async function writeOutput(text: string): Promise<void> {
  try {
    // To a file, Node's own stream makes one write, and does not notice if only a part of it fits.
    if (fstatSync(1).isFile()) return writeFileSync(1, text);
    await new Promise<void>((resolve, reject) => {
      process.stdout.on("error", reject).write(text, (error) => (error ? reject(error) : resolve()));
    });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EPIPE") return;
    const cause = code === "ENOSPC" ? "the disk is full" : code;
    throw new LabError("unwritable", `The output could not be written (${cause}), and is incomplete.`);
  }
}

/** On standard error, so that the output stays clean. */
export function tell(diagnostics: Diagnostic[], write: (line: string) => void = console.error): void {
  const { questions, warnings, notes } = bySeverity(diagnostics);
  for (const each of [...notes, ...questions, ...warnings])
    write(printable(`${each.severity === "note" ? "Note" : "Warning"}: ${withFlags(each)}`));
}
