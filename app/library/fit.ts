import { LabError } from "../common/errors";
import { SLOTS } from "../data/options";
import { mapSplits } from "../data/views";
import { sum } from "../math/matrix";
import { type Choices, checkChoice, onlyFor } from "../run/choices";
import type { Host } from "../run/host";
import { presetFamily } from "../run/presets";
import { describePhase } from "../run/run-state";
import type { SettingName } from "../run/settings-table";
import type { SavedRun } from "../saving/saved-run";
import type { FoldsResult, RunResult } from "../study/result";
import { runHeadless } from "../study/headless";
import type * as Api from "./api";
import { modelOf, plainResult } from "./model";
import { tableOfView } from "./views";

/** Settings about files and built-in data, which mean nothing for arrays. */
const FOR_FILES: SettingName[] = [
  ...SLOTS,
  "x-part",
  "y-part",
  "metadata-part",
  "header",
  "decimal",
  "transpose",
];

function choicesFrom(settings: Api.FitSettings): Choices {
  const choices: Choices = {};
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    Object.assign(
      choices,
      checkChoice(name, typeof value === "boolean" ? (value ? "yes" : "no") : String(value)),
    );
  }
  const stray = (Object.keys(choices) as SettingName[]).find(
    (name) =>
      FOR_FILES.includes(name) ||
      (onlyFor(name) ?? "own") !== "own" ||
      (name === "dataset" && choices.dataset !== "own") ||
      (name === "preset" && presetFamily(choices.preset) === "digits"),
  );
  if (stray)
    throw new LabError(
      "bad-input",
      `${stray} ${choices[stray]} is for files or built-in data, and fit takes arrays.`,
    );
  return { ...choices, dataset: "own" };
}

export async function fitOn(
  host: Host,
  ...[x, y, { verdict, ...settings } = {}, { signal, onProgress } = {}]: Parameters<typeof Api.fit>
): Promise<Api.Model> {
  const choices = choicesFrom(settings);
  const tables = { x: tableOfView("x", x), y: tableOfView("y", y) };
  let last: SavedRun | undefined;
  const result = await runHeadless(host, choices, {
    source: { origin: { name: "x and y", files: [], slots: {} }, tables: async () => tables },
    verdict: verdict !== undefined && ![false, "no", "false", 0].includes(verdict as never),
    signal,
    onRun: (run) => void (last = run),
    onProgress({ fold }, state) {
      const { progress, iteration, iterations, scores } = state;
      const [{ train = undefined, dev = undefined } = {}] = Object.values(scores).map((each) =>
        mapSplits(each, sum),
      );
      onProgress?.({
        progress,
        fold: fold + 1,
        iteration,
        iterations,
        train,
        dev: dev ?? undefined,
        message: describePhase(state),
      });
    },
  });
  return modelOf(plainResult(result as RunResult | FoldsResult), "folds" in result ? undefined : last);
}
