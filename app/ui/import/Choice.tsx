import { useState } from "react";
import type { ViewIndex } from "../../common/pair";
import type { DataOptions, Slot } from "../../data/options";
import { formatSetting, parseSetting } from "../../run/choices";
import { SETTINGS } from "../../run/settings-table";
import type { Guessing } from "../../worker/import/importer";
import { nameOf } from "../words";
import { draft, useDraft } from "./draft-store";

interface ChoiceProps {
  name: keyof DataOptions;
  /** For a setting with a value for each view: the views that this control sets. */
  views?: readonly ViewIndex[];
  /** What to guess again once it changes. */
  guessing?: Guessing;
}

/** The dialog's control for one setting. Typed text counts once it is left or entered, since a review can be slow. */
export function Choice({ name, views, guessing }: ChoiceProps) {
  const { label, help, type, fallback } = SETTINGS[name];
  const whole = useDraft((state) => state.choices[name]) ?? (typeof fallback === "string" ? fallback : "");
  const [first, second = first] = whole.split("/");
  const value = views ? [first, second][views[0]] : whole;
  const { choices, expects } = type.each ?? type;
  const [typed, setTyped] = useState<string>();
  const invalid = typed !== undefined && (type.each ?? type).parse(typed.trim()) === undefined;

  function set(text: string) {
    const joined = views
      ? [first, second].map((old, view) => (views.includes(view as ViewIndex) ? text : old)).join("/")
      : text;
    const tidy = formatSetting(name, parseSetting(name, joined));
    if (tidy !== whole) draft.change({ [name]: tidy === fallback ? "" : tidy }, guessing);
  }
  function enter() {
    if (typed === undefined || invalid) return;
    set(typed);
    setTyped(undefined);
  }

  if (choices?.join() === "no,yes") {
    return (
      <label className="choice" title={help}>
        <input
          type="checkbox"
          checked={value === "yes"}
          onChange={({ target }) => set(target.checked ? "yes" : "no")}
        />
        {label}
      </label>
    );
  }
  return (
    <label className="choice" title={help}>
      {label}
      {choices ? (
        <select value={value} onChange={({ target }) => set(target.value)}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {nameOf(choice)}
            </option>
          ))}
        </select>
      ) : (
        <input
          value={typed ?? value}
          aria-invalid={invalid}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={enter}
          onKeyDown={({ key }) => key === "Enter" && enter()}
        />
      )}
      {invalid && <span className="problem">Enter {expects}.</span>}
    </label>
  );
}

/** Picks one of the dropped files for a slot. `none` words the empty choice, where there may be one. */
export function FileChoice({
  slot,
  none,
  onChoose,
}: {
  slot: Slot;
  none?: string;
  onChoose(name: string): void;
}) {
  const { files, slots } = useDraft();
  return (
    <select
      aria-label={SETTINGS[slot].label}
      title={SETTINGS[slot].help}
      value={slots[slot] ?? ""}
      onChange={({ target }) => onChoose(target.value)}
    >
      {none && <option value="">{none}</option>}
      {files.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
