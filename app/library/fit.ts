import type { FittedRun } from "../analysis/fitted-run";
import { badInput } from "../common/errors";
import { joinedByAnd } from "../common/format";
import { NAMED_VIEWS, problemWithNames, type NamedView } from "../data/named-views";
import { FILE_SETTINGS } from "../data/slots";
import { mapSplits } from "../data/views";
import { sum } from "../math/matrix";
import { checkChoice, isSettingName, type Choices } from "../run/choices";
import type { Host } from "../run/host";
import { describePhase } from "../run/run-state";
import { SETTINGS } from "../run/settings-table";
import { validate } from "../run/validate";
import type { SavedRun } from "../saving/saved-run";
import { runHeadless } from "../study/headless";
import type { FoldsResult, RunResult } from "../study/result";
import type * as Api from "./api";
import { modelOf, plainResult } from "./model";
import { tablesOfData } from "./views";

/** These would make something else of the arrays, so going on without them would give a wrong answer. */
const REFUSED = [
  ...FILE_SETTINGS,
  "view",
  "view-test",
  "x-part",
  "y-part",
  "metadata-part",
  "header",
  "decimal",
  "transpose",
  "dataset",
];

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

type Rest = [settings?: Api.FitSettings | null, options?: Api.FitOptions | null];

/** `fit` in both of its forms. */
export function fitWith(openHost: () => Host): typeof Api.fit {
  async function fit(first: Api.Data | Api.Rows | Api.Packed, ...rest: unknown[]) {
    if (typeof first === "object" && first !== null && "views" in first) {
      const names = Object.keys(first.views ?? {});
      const problem =
        names.length === 0 || Array.isArray(first.views)
          ? "views must be an object with the rows of each view under its name."
          : problemWithNames(names);
      if (problem) throw badInput(problem);
      const named = names.map((name) => ({ name, part: "" }));
      return fitOn(openHost(), first, named, ...(rest as Rest));
    }
    const views = { x: first, y: rest[0] as Api.Rows };
    return fitOn(openHost(), { views }, [], ...(rest.slice(1) as Rest));
  }
  return fit as typeof Api.fit;
}

async function fitOn(
  host: Host,
  data: Api.Data,
  view: NamedView[],
  ...[settings, options]: Rest
): Promise<Api.Model<string>> {
  if ([settings, options].some((each) => typeof (each ?? {}) !== "object" || Array.isArray(each)))
    throw badInput("The settings and the options of fit must each be an object, such as { k: 2 }.");
  const { verdict, ...given } = settings ?? {};
  const { signal, onProgress, metadata = data.metadata } = options ?? {};
  const named = Object.entries(given).map(
    ([name, value]) => value !== undefined && value !== null && choiceFrom(name, value),
  );
  const choices: Choices = Object.assign({}, ...named);
  const diagnostics = validate(choices, { arrays: true });
  const refused = diagnostics.find(
    ({ code, particulars }) => code === "other-data" || REFUSED.includes(particulars?.setting as string),
  );
  if (refused) throw badInput(refused.wording);

  const tables = tablesOfData({ ...data, metadata }, view);
  let model!: [SavedRun, FittedRun];
  const result = await runHeadless(
    host,
    { ...choices, ...(view.length > 0 && { view: NAMED_VIEWS.format(view) }), dataset: "own" },
    {
      source: {
        origin: { name: joinedByAnd(Object.keys(data.views)), files: [], slots: {} },
        tables: async () => tables,
      },
      diagnostics,
      verdict: isOn(verdict),
      signal,
      onModel: (...ended) => (model = ended),
      onProgress({ fold }, state) {
        const { progress, iteration, iterations, scores } = state;
        const first = Object.values(scores).at(0);
        const totals = first && mapSplits(first, sum);
        onProgress?.({
          progress,
          fold: fold + 1,
          iteration,
          iterations,
          train: totals?.train,
          dev: totals?.dev ?? undefined,
          message: describePhase(state),
        });
      },
    },
  );
  return modelOf(plainResult(result as RunResult | FoldsResult), model[0], async () => model[1]);
}
