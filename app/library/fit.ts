import { badInput } from "../common/errors";
import { SLOTS } from "../data/options";
import { mapSplits } from "../data/views";
import { sum } from "../math/matrix";
import { checkChoice, type Choices, isSettingName } from "../run/choices";
import type { Host } from "../run/host";
import { describePhase } from "../run/run-state";
import { SETTINGS } from "../run/settings-table";
import { validate } from "../run/validate";
import type { SavedRun } from "../saving/saved-run";
import { runHeadless } from "../study/headless";
import type { FoldsResult, RunResult } from "../study/result";
import type * as Api from "./api";
import { modelOf, plainResult } from "./model";
import { tableOfMetadata, tableOfView } from "./views";

/** These would make something else of the arrays, so going on without them would give a wrong answer. */
const REFUSED = [...SLOTS, "x-part", "y-part", "metadata-part", "header", "decimal", "transpose", "dataset"];

/** A value as a flag would take it. A list is joined by commas, or by slashes where only that makes sense. */
function choiceFrom(name: string, value: NonNullable<Api.FitSettings[string]>): Choices {
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
  const slashes =
    Array.isArray(value) && isSettingName(name) && SETTINGS[name].type.parse(text) === undefined;
  return checkChoice(name, slashes ? value.join("/") : text);
}

function isOn(verdict: Api.FitSettings[string]): boolean {
  const text = String(verdict ?? false).toLowerCase();
  if (/^(true|yes|on|1|false|no|off|0)$/.test(text)) return /^(true|yes|on|1)$/.test(text);
  throw badInput(`"${verdict}" is not a valid value for verdict. It takes true or false.`);
}

export async function fitOn(
  host: Host,
  ...[x, y, settings, options]: Parameters<typeof Api.fit>
): Promise<Api.Model> {
  if ([settings, options].some((each) => typeof (each ?? {}) !== "object" || Array.isArray(each)))
    throw badInput("The settings and the options of fit must each be an object, such as { k: 2 }.");
  const [{ verdict, ...given }, { signal, onProgress, metadata }] = [settings ?? {}, options ?? {}];
  const named = Object.entries(given).map(
    ([name, value]) => value !== undefined && value !== null && choiceFrom(name, value),
  );
  const choices: Choices = Object.assign({}, ...named);
  const diagnostics = validate(choices, { arrays: true });
  const refused = diagnostics.find(
    ({ code, particulars }) => code === "other-data" || REFUSED.includes(particulars?.setting as string),
  );
  if (refused) throw badInput(refused.wording);

  const views = { x: tableOfView("x", x), y: tableOfView("y", y) };
  const details = tableOfMetadata(metadata, views.x.rows);
  const tables = { ...views, ...(details && { metadata: details }) };
  let last: SavedRun | undefined;
  const result = await runHeadless(
    host,
    { ...choices, dataset: "own" },
    {
      source: { origin: { name: "x and y", files: [], slots: {} }, tables: async () => tables },
      diagnostics,
      verdict: isOn(verdict),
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
    },
  );
  return modelOf(plainResult(result as RunResult | FoldsResult), "folds" in result ? undefined : last);
}
