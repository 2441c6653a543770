import { MNIST_PRESETS, PRESETS, SPEECH_PRESETS } from "../../experiment/presets";
import type { SettingName } from "../../experiment/settings-table";
import { BESIDE_PRESET, choosePreset, isSpeech, shapeFor, useSettings } from "../settings-store";
import { Field } from "./Field";
import { NetworkDiagram } from "./NetworkDiagram";

export function ModelPanel() {
  const { choices, settings, own } = useSettings();
  const shape = shapeFor({ settings, own });
  const { preset, method } = settings;
  const presets = isSpeech({ settings, own })
    ? SPEECH_PRESETS
    : settings.dataset === "mnist" && MNIST_PRESETS;
  const edited = Object.keys(choices).some(
    (name) => name !== "preset" && !BESIDE_PRESET.includes(name as SettingName),
  );
  return (
    <section>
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
      {method === "dcca" && (
        <>
          {shape && <NetworkDiagram shape={shape} />}
          <Field name="activation" />
        </>
      )}
      <Field name="k" />
    </section>
  );
}
