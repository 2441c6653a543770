import { builtInOf } from "../../data/sets/registry";
import { METHODS } from "../../methods/registry";
import { shapeFor } from "../../run/preflight";
import { PRESET_FAMILIES, PRESETS } from "../../run/presets";
import type { SettingName } from "../../run/settings-table";
import { BESIDE_PRESET, choosePreset, useForm } from "../form-store";
import { Field } from "./Field";
import { NetworkDiagram } from "./NetworkDiagram";

export function ModelPanel() {
  const { choices, settings, summary } = useForm();
  const shape = shapeFor(settings, summary);
  const { preset, method } = settings;
  const family = summary?.recordings ? "speech" : builtInOf(settings)?.presets;
  const presets = family && PRESET_FAMILIES[family];
  const edited = Object.keys(choices).some(
    (name) => name !== "preset" && !BESIDE_PRESET.includes(name as SettingName),
  );
  const control = (name: SettingName) =>
    name === "hidden" ? (
      shape && <NetworkDiagram key={name} shape={shape} />
    ) : (
      <Field key={name} name={name} />
    );
  return (
    <section className="column">
      <h2>2 Model</h2>
      {presets && <Field name="preset" only={[...presets, "none"]} onChoose={choosePreset} />}
      {preset !== "none" && (
        <p className="note spread">
          {edited ? "With your changes." : PRESETS[preset].summary}
          {edited && (
            <button className="quiet" onClick={() => choosePreset(preset)}>
              Restore preset
            </button>
          )}
        </p>
      )}
      <Field name="method" />
      {METHODS[method].fields(settings).model?.map(control)}
      <Field name="k" />
    </section>
  );
}
