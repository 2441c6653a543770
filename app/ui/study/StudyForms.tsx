import { type ReactNode, useState } from "react";
import { METHOD_NAMES, type MethodName, titleOf } from "../../methods/registry";
import { type SettingName, SETTINGS } from "../../run/settings-table";
import { TRIALS } from "../../study/plans";
import { sweepsFor } from "../../study/sweeps";
import type { StudyRequest } from "../../worker/session/starting";
import { lab, mayInterrupt } from "../actions";
import { useForm } from "../form-store";
import { useCanStart } from "../lab/use-can-start";
import { Select } from "../parts/Select";

function Form({ request, hint, children }: { request?: StudyRequest; hint: string; children: ReactNode }) {
  const canStart = useCanStart();
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (request && mayInterrupt()) void lab.study(request);
      }}
    >
      {children}
      <button className="primary" disabled={!canStart || !request}>
        Start
      </button>
      <span className="note">{hint}</span>
    </form>
  );
}

export function TuningForm() {
  const settings = useForm((state) => state.settings);
  const [chosen, setChosen] = useState<MethodName>();
  const [text, setText] = useState(String(TRIALS.usual));
  const [method, budget] = [chosen ?? settings.method, TRIALS.type.parse(text.trim())];
  const hint = `Each trial is a whole run, scored on dev rows only.${settings.folds > 1 ? " Each fold gets its own search." : ""}`;
  return (
    <Form
      request={budget ? { kind: "tuning", method, trials: budget } : undefined}
      hint={budget ? hint : `Enter ${TRIALS.type.expects}.`}
    >
      <Select
        label="What to tune"
        values={METHOD_NAMES}
        value={method}
        onChange={setChosen}
        titleOf={titleOf}
      />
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
  const offered = sweepsFor(useForm((state) => state.settings));
  const folded = useForm((state) => state.settings.folds > 1);
  const names = Object.keys(offered);
  const [chosen, setChosen] = useState<{ name: string; values?: string }>();
  const kept = chosen && chosen.name in offered ? chosen : undefined;
  const name = kept?.name ?? names[0];
  const values = kept?.values ?? offered[name].values;
  return (
    <Form
      request={{ kind: "sweep", name, values }}
      hint={offered[name].derived?.hint ?? "One run for each value, overlaid."}
    >
      <Select
        label="What to vary"
        values={names}
        value={name}
        titleOf={(each) => (offered[each].derived ?? SETTINGS[each as SettingName]).label}
        onChange={(name) => setChosen({ name })}
      />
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
