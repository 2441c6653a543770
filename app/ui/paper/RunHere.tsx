import type { ReactNode } from "react";
import { type Choices, onlyChoices } from "../../run/choices";
import { lab, mayInterrupt } from "../actions";
import { restoreChoices, show, useForm } from "../form-store";

interface RunHereProps {
  title: string;
  choices: Choices;
  /** Starts a study in place of a single run. */
  start?(): void;
  note: ReactNode;
}

/** Puts a recipe in the Lab's form, and trains it. */
export function RunHere({ title, choices, start = lab.train, note }: RunHereProps) {
  function run() {
    if (!mayInterrupt()) return;
    restoreChoices({ ...onlyChoices(useForm.getState().choices, ["backend"]), ...choices });
    show({ page: "lab" });
    start();
  }
  return (
    <>
      <button aria-label={`Run ${title} here`} onClick={run}>
        Run here
      </button>{" "}
      <span className="note">{note}</span>
    </>
  );
}
