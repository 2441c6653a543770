/** Turns the doubts that reading left about how a file lies into questions, now that its slot is known. */
import { type Diagnostic, question, warning } from "../../common/diagnostics";
import { withViewValue } from "../../common/views";
import { idKey } from "../columns/ids";
import type { DataTable } from "../files/table";
import type { DataOptions } from "../options";
import { type Slot, viewIn } from "../slots";
import type { Tables } from "../sources/table-reader";

/** For files that no setting reaches: test files and new rows. */
export function doubtsAsWarnings({ doubts = [] }: DataTable): Diagnostic[] {
  return doubts.map(({ code, particulars, wording }) => warning(code, particulars, wording));
}

/** `used` holds the ids of the pairs, if the tables were joined. */
export function doubtQueries(
  tables: Tables,
  used: Set<string> | undefined,
  options: DataOptions,
): Diagnostic[] {
  return (Object.entries(tables) as [Slot, DataTable][]).flatMap(([slot, table]) => {
    const doubts = (table.doubts ?? []).filter(
      ({ ids }) => !used || !ids || ids.some((id) => used.has(idKey(id, options["id-match"]))),
    );
    return doubts.flatMap(({ code, setting, answers, particulars, wording, question: asked }) => {
      if (slot.endsWith("-test") || (slot === "metadata" && setting !== "skip-rows"))
        return slot === "metadata" ? [] : warning(code, particulars, wording);
      const choicesFor = (value: string) =>
        slot === "metadata"
          ? { "metadata-skip-rows": value }
          : {
              [setting]: withViewValue(options[setting], viewIn(slot), value),
            };
      return question(code, {
        particulars,
        wording,
        question: asked,
        answers: answers.map(({ label, value }) => ({ label, choices: choicesFor(value) })),
      });
    });
  });
}
