import type { SettingName } from "../../experiment/settings-table";
import { useSettings } from "../settings-store";
import { Field } from "./Field";

const PRETRAINING: SettingName[] = ["noise", "pretrain-decay", "pretrain-rows"];

export function TrainingPanel() {
  const deep = useSettings((state) => state.settings.method === "dcca");
  const pretrains = useSettings((state) => state.settings["pretrain-iterations"] > 0);
  const own = useSettings((state) => state.settings.dataset === "own");
  const shown: SettingName[] = deep
    ? ["iterations", "pretrain-iterations"]
    : own
      ? ["ridge", "seed"]
      : ["ridge"];
  const folded: SettingName[] = deep
    ? [
        "ridge",
        "weight-decay",
        "patience",
        ...(pretrains ? PRETRAINING : []),
        "output-activation",
        "gain",
        "seed",
        ...(own ? [] : (["baselines"] as const)),
      ]
    : [];
  const fields = (names: SettingName[]) => names.map((name) => <Field key={name} name={name} />);
  return (
    <section>
      <h2>3 Training</h2>
      {fields([...shown, "backend"])}
      {deep && (
        <details>
          <summary>Regularisation, starting weights, seed</summary>
          {fields(folded)}
        </details>
      )}
    </section>
  );
}
