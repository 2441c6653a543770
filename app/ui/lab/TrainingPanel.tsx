import { METHODS, methodsOf } from "../../methods/registry";
import { shapeFor } from "../../run/preflight";
import type { SettingName } from "../../run/settings-table";
import { lab, mayInterrupt, singleClick } from "../actions";
import { useSession } from "../engine-client";
import { useForm } from "../form-store";
import { Field } from "./Field";
import { useCanStart } from "./use-can-start";
import { openStudyForm } from "./view-store";

const fields = (names: SettingName[]) => names.map((name) => <Field key={name} name={name} />);

export function TrainingPanel() {
  const settings = useForm((state) => state.settings);
  const hasPictures = useForm(({ summary }) => Boolean(shapeFor(settings, summary)?.grids));
  const studying = useSession(({ study }) => study?.running);
  const canStart = useCanStart();
  const { training, folded } = METHODS[settings.method].fields(settings, hasPictures);
  const baselines = methodsOf(settings)
    .filter((method) => method !== settings.method)
    .flatMap((method) => METHODS[method].fields(settings).training);
  // Folds matter for a user's own few rows, and seldom for a built-in set.
  const onFiles = settings.dataset === "own";
  const general: SettingName[] = onFiles ? ["seed", "backend"] : ["folds", "seed", "backend"];
  const shown: SettingName[] = [...training];
  if (onFiles) shown.push("folds");
  if (settings.fold > 0) shown.push("fold");
  if (settings["shuffle-pairs"] === "yes") shown.push("shuffle-pairs");
  return (
    <section className="column">
      <h2>3 Training</h2>
      {fields(folded ? shown : [...shown, ...general])}
      {folded && (
        <details>
          <summary>Objective, regularisation and more</summary>
          {fields([...folded, ...general])}
        </details>
      )}
      <details>
        <summary>Baselines and the test</summary>
        {fields(["baselines", ...baselines, "permutations"])}
      </details>
      <div className="studies wrap">
        <button
          disabled={studying}
          title="Search for better settings on dev rows"
          onClick={() => openStudyForm("tuning")}
        >
          Tune…
        </button>
        <button
          disabled={studying}
          title="Vary one setting, and overlay the runs"
          onClick={() => openStudyForm("sweep")}
        >
          Sweep…
        </button>
        <button
          disabled={studying || !canStart}
          title="Train on broken pairs. Whatever the model then finds is overfitting."
          onClick={singleClick(() => mayInterrupt() && lab.train({}, { "shuffle-pairs": "yes" }))}
        >
          Shuffle pairs
        </button>
      </div>
    </section>
  );
}
