import { type ReactNode, useState } from "react";
import { METHODS, METHOD_NAMES, type Method } from "../../experiment/methods";
import { SETTINGS } from "../../experiment/settings-table";
import { type SweepName, sweepsFor } from "../../experiment/sweeps";
import { TRIALS } from "../../experiment/tuning";
import { useCanStart } from "../lab/use-can-start";
import { useSettings } from "../settings-store";
import { study, useStudy } from "./study-store";

function Form({ onStart, hint, children }: { onStart?: () => void; hint: string; children: ReactNode }) {
  const running = useStudy((state) => state.running);
  const canStart = useCanStart();
  return (
    <form
      hidden={running}
      onSubmit={(event) => {
        event.preventDefault();
        onStart?.();
      }}
    >
      {children}
      <button className="primary" disabled={!canStart || !onStart}>
        Start
      </button>
      <span className="note">{hint}</span>
    </form>
  );
}

export function TuningForm() {
  const settings = useSettings((state) => state.settings);
  const [chosen, setChosen] = useState<Method>();
  const [text, setText] = useState(String(TRIALS.usual));
  const [method, budget] = [chosen ?? settings.method, TRIALS.type.parse(text.trim())];
  const hint = `Each trial is a whole run, scored on dev rows only.${settings.folds > 1 ? " Each fold gets its own search." : ""}`;
  return (
    <Form
      onStart={budget ? () => study.tune(method, budget) : undefined}
      hint={budget ? hint : `Enter ${TRIALS.type.expects}.`}
    >
      <select
        aria-label="What to tune"
        value={method}
        onChange={({ target }) => setChosen(target.value as Method)}
      >
        {METHOD_NAMES.map((each) => (
          <option key={each} value={each}>
            {METHODS[each].title}
          </option>
        ))}
      </select>
      <label>
        Trials{" "}
        <input
          size={3}
          value={text}
          aria-invalid={!budget}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
    </Form>
  );
}

export function SweepForm() {
  const offered = sweepsFor(useSettings((state) => state.settings));
  const folded = useSettings((state) => state.settings.folds > 1);
  const names = Object.keys(offered) as SweepName[];
  const [chosen, setChosen] = useState<{ name: SweepName; values?: string }>();
  const kept = chosen && chosen.name in offered ? chosen : undefined;
  const name = kept?.name ?? names[0];
  const values = kept?.values ?? offered[name]!;
  return (
    <Form
      onStart={() => study.sweep(name, values)}
      hint={
        name === "depth" ? "Layers, with the output, at equal weights." : "One run for each value, overlaid."
      }
    >
      <select
        aria-label="What to vary"
        value={name}
        onChange={({ target }) => setChosen({ name: target.value as SweepName })}
      >
        {names.map((each) => (
          <option key={each} value={each}>
            {each === "depth" ? "Depth" : SETTINGS[each].label}
          </option>
        ))}
      </select>
      <label>
        Values{folded && ", on one fold"}{" "}
        <input
          size={24}
          value={values}
          onChange={({ target }) => setChosen({ name, values: target.value })}
        />
      </label>
    </Form>
  );
}
