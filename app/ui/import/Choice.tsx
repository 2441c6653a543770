import { useState } from "react";
import { forViews, type ViewIndex, type Views } from "../../common/views";
import type { DataOptions } from "../../data/options";
import { isPicture } from "../../data/pictures/names";
import type { Slot } from "../../data/slots";
import { titleOfView, UNNAMED } from "../../data/view-names";
import { nameOf } from "../../figures/words";
import { formatSetting, parseSetting, type Choices } from "../../run/choices";
import { SETTINGS } from "../../run/settings-table";
import { splitViews } from "../../settings/value-types";
import type { Guessing } from "../../worker/import/importer";
import { Checkbox } from "../parts/Checkbox";
import { Select } from "../parts/Select";
import { draft, useDraft } from "./draft-store";

interface ChoiceProps {
  name: keyof DataOptions;
  /** For a setting with a value for each view: the views that this control sets. */
  views?: readonly ViewIndex[];
  /** What to guess again once it changes. */
  guessing?: Guessing;
}

/** What the dialog calls each view. */
export function titlesIn({ view = "" }: Choices): Views<string> {
  return view ? parseSetting("view", view).map(({ name }) => name) : UNNAMED.map(titleOfView);
}

const valuesIn = (text: string) => forViews(splitViews(text), titlesIn(useDraft.getState().choices).length);

/** A setting's text once `text` is put in for these views, or for the whole. Another view keeps its value. */
export function withText(name: keyof DataOptions, whole: string, text: string, views?: readonly number[]) {
  const each = views && valuesIn(whole).map((old, view) => (views.includes(view) ? text : old));
  return formatSetting(name, parseSetting(name, each?.join("/") ?? text));
}

/** The dialog's control for one setting. Typed text counts once it is left or entered, since a review can be slow. */
export function Choice({ name, views, guessing }: ChoiceProps) {
  const { label, help, type, fallback } = SETTINGS[name];
  const whole = useDraft((state) => state.choices[name]) ?? (typeof fallback === "string" ? fallback : "");
  const value = views ? valuesIn(whole)[views[0]] : whole;
  const { choices, expects } = type.each ?? type;
  const [typed, setTyped] = useState<string>();
  const invalid = typed !== undefined && (type.each ?? type).parse(typed.trim()) === undefined;

  function set(text: string) {
    const tidy = withText(name, whole, text, views);
    if (tidy !== whole) draft.change({ [name]: tidy === fallback ? "" : tidy }, guessing);
  }
  function enter() {
    if (typed === undefined || invalid) return;
    set(typed);
    setTyped(undefined);
  }

  if (choices?.join() === "no,yes") {
    return (
      <Checkbox
        className="choice"
        title={help}
        checked={value === "yes"}
        onChange={(on) => set(on ? "yes" : "no")}
      >
        {label}
      </Checkbox>
    );
  }
  return (
    <label className="choice" title={help}>
      {label}
      {choices ? (
        <Select values={choices} value={value} onChange={set} titleOf={nameOf} />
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

interface FileChoiceProps {
  slot: Slot;
  label: string;
  help?: string;
  none?: string;
  onChoose(name: string): void;
}

/** Picks one of the dropped files for a slot. `none` words the empty choice, where there may be one. */
export function FileChoice({ slot, label, help, none, onChoose }: FileChoiceProps) {
  const { files, slots } = useDraft();
  return (
    <Select
      label={label}
      title={help}
      values={[...(none ? [""] : []), ...files.flatMap((file) => (isPicture(file) ? [] : file.name))]}
      value={slots[slot] ?? ""}
      titleOf={(name) => name || none!}
      onChange={onChoose}
    />
  );
}
