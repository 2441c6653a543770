import { formatDuration } from "../../common/format";
import { builtInShape } from "../../experiment/built-in";
import { estimateSeconds } from "../../experiment/estimate";
import { type Choices, onlyChoices, resolveSettings } from "../../experiment/settings";
import { useLab } from "../lab-store";
import { restoreChoices, show, useSettings } from "../settings-store";
import { study } from "../study/study-store";

/** Puts a recipe in the Lab's form and trains it, with no baselines beside it. */
export function RunHere({ recipe, title }: { recipe: Choices; title: string }) {
  const speed = useLab((state) => state.speed);
  const settings = resolveSettings(recipe);
  function run() {
    restoreChoices({
      ...onlyChoices(useSettings.getState().choices, ["backend"]),
      ...recipe,
      baselines: "none",
    });
    show({ page: "lab" });
    study.train(false);
  }
  return (
    <>
      <button aria-label={`Run ${title} here`} onClick={run}>
        Run here
      </button>{" "}
      <span className="note">
        {speed && `about ${formatDuration(estimateSeconds(settings, builtInShape(settings), speed))}`}
      </span>
    </>
  );
}
