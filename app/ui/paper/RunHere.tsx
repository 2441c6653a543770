import { formatDuration } from "../../common/format";
import { type Choices, onlyChoices, resolveSettings } from "../../run/choices";
import { shapeFor } from "../../run/preflight";
import { estimateSeconds } from "../../run/speed";
import { lab, mayInterrupt } from "../actions";
import { useMachine } from "../engine-client";
import { restoreChoices, show, useForm } from "../form-store";

/** Puts a recipe in the Lab's form and trains it, with no baselines beside it. */
export function RunHere({ recipe, title }: { recipe: Choices; title: string }) {
  const speed = useMachine((state) => state.speed);
  const settings = resolveSettings(recipe);
  function run() {
    if (!mayInterrupt()) return;
    restoreChoices({
      ...onlyChoices(useForm.getState().choices, ["backend"]),
      ...recipe,
      baselines: "none",
    });
    show({ page: "lab" });
    lab.train();
  }
  return (
    <>
      <button aria-label={`Run ${title} here`} onClick={run}>
        Run here
      </button>{" "}
      <span className="note">
        {speed && `about ${formatDuration(estimateSeconds(settings, shapeFor(settings)!, speed))}`}
      </span>
    </>
  );
}
