import { METHODS, lengthSetting, methodsOf } from "../../experiment/methods";
import type { SettingName, Settings } from "../../experiment/settings-table";
import { useSettings } from "../settings-store";
import { study, useStudy } from "../study/study-store";
import { Field } from "./Field";
import { useCanStart } from "./use-can-start";

function kernelFields({ kernel }: Settings): SettingName[] {
  return [
    "kernel",
    ...(kernel === "rbf" ? (["bandwidth"] as const) : (["degree", "offset"] as const)),
    "landmarks",
  ];
}

function shownFields(settings: Settings): SettingName[] {
  const { method, optimizer } = settings;
  if (method !== "dcca") return [...(method === "kcca" ? kernelFields(settings) : []), METHODS[method].ridge];
  const adam: SettingName[] = optimizer === "adam" ? ["batch-size", "learning-rate"] : [];
  return ["optimizer", lengthSetting(settings), ...adam, "pretrain-iterations"];
}

function deepFields(settings: Settings): SettingName[] {
  const pretraining: SettingName[] =
    settings["pretrain-iterations"] > 0 ? ["noise", "pretrain-decay", "pretrain-rows"] : [];
  return ["ridge", "weight-decay", "patience", ...pretraining, "output-activation", "gain"];
}

const fields = (names: SettingName[]) => names.map((name) => <Field key={name} name={name} />);

export function TrainingPanel() {
  const settings = useSettings((state) => state.settings);
  const studying = useStudy((state) => state.running);
  const canStart = useCanStart();
  const deep = settings.method === "dcca";
  const baselines = methodsOf(settings)
    .filter((method) => method !== settings.method)
    .flatMap((method) => [...(method === "kcca" ? kernelFields(settings) : []), METHODS[method].ridge]);
  const general: SettingName[] = ["seed", "backend"];
  const rare: SettingName[] = [
    ...(settings.fold > 0 ? (["fold"] as const) : []),
    ...(settings["shuffle-pairs"] === "yes" ? (["shuffle-pairs"] as const) : []),
  ];
  return (
    <section>
      <h2>3 Training</h2>
      {fields([...shownFields(settings), "folds", ...rare, ...(deep ? [] : general)])}
      {deep && (
        <details>
          <summary>Regularisation, seed, back end</summary>
          {fields([...deepFields(settings), ...general])}
        </details>
      )}
      <details>
        <summary>Baselines to compare with</summary>
        {fields(["baselines", ...baselines])}
      </details>
      <div className="studies">
        <button
          disabled={studying}
          title="Search for better settings on dev rows"
          onClick={() => study.open("tuning")}
        >
          Tune…
        </button>
        <button
          disabled={studying}
          title="Vary one setting, and overlay the runs"
          onClick={() => study.open("sweep")}
        >
          Sweep…
        </button>
        <button
          disabled={studying || !canStart}
          title="Train on broken pairs. Whatever the model then finds is overfitting."
          onClick={() => study.train(false, { "shuffle-pairs": "yes" })}
        >
          Shuffle pairs
        </button>
      </div>
    </section>
  );
}
