import { useId, useRef, useState, type ReactNode } from "react";
import { nameOf } from "../../figures/words";
import { textOf } from "../../run/choices";
import { SETTINGS, type SettingName } from "../../run/settings-table";
import { choose, useForm } from "../form-store";
import { Select } from "../parts/Select";
import "./Field.css";

interface FieldProps {
  name: SettingName;
  onChoose?: (text: string) => void;
  /** The choices that apply here, if not all do. */
  only?: readonly string[];
}

/** The control for one setting, with its label and help, all from the settings table. */
export function Field({ name, only, onChoose = (text) => choose(name, text) }: FieldProps) {
  const { label, help, type } = SETTINGS[name];
  const id = useId();
  const value = useForm((state) => textOf(state.settings, name));
  const invalid = useForm((state) => state.invalid[name]);
  // While one types, "1e-3" must not turn into "0.001" under the cursor.
  const [typed, setTyped] = useState<string>();
  const valueAtFocus = useRef(value);
  const offered = type.choices && [...new Set([...(only ?? type.choices), value])];
  const described = { id, "aria-describedby": `${id}-help` };

  return (
    <div className={`field helped field-${name}`}>
      <label htmlFor={id}>{label}</label>
      {offered ? (
        <Select {...described} values={offered} value={value} onChange={onChoose} titleOf={nameOf} />
      ) : (
        <input
          {...described}
          value={typed ?? invalid ?? value}
          aria-invalid={invalid !== undefined}
          autoComplete="off"
          spellCheck={false}
          onFocus={() => (valueAtFocus.current = value)}
          onChange={({ target }) => {
            setTyped(target.value);
            // On the way to "5000", k is 5, 50 and 500. None of those is the value to fall back on.
            if (type.parse(target.value.trim()) === undefined) onChoose(valueAtFocus.current);
            onChoose(target.value);
          }}
          onBlur={() => setTyped(undefined)}
        />
      )}
      {invalid !== undefined && <p className="problem">Enter {type.expects}.</p>}
      <Help id={`${id}-help`}>{help}</Help>
    </div>
  );
}

/** Shown at the foot of the sidebar while the enclosing `.helped` element is pointed at or focused. */
export function Help({ id, children }: { id: string; children: ReactNode }) {
  return (
    <p id={id} className="help note">
      {children}
    </p>
  );
}
