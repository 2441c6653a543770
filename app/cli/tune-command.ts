import { shapeOf } from "../data/dataset";
import type { Host } from "../experiment/host";
import { resolveSettings, withoutChoices } from "../experiment/settings";
import { SETTING_NAMES } from "../experiment/settings-table";
import { TRIALS, type Trial, bestTrial, checkTunable, tune } from "../experiment/tuning";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { Experiment } from "./experiment";
import { flagsOf, printed } from "./printed";

/** `dcca-lab tune`. Returns what goes to standard output. */
export async function tuneCommand(args: string[], host: Host): Promise<string> {
  const { switches, values } = parseFlags(args, ["json"], [...SETTING_NAMES, "trials"]);
  const text = values.findLast(([name]) => name === "trials")?.[1] ?? String(TRIALS.usual);
  const budget = TRIALS.type.parse(text);
  if (budget === undefined) throw usageError(`--trials takes ${TRIALS.type.expects}, not "${text}".`);
  const experiment = new Experiment(choicesOf(values.filter(([name]) => name !== "trials")), host);

  const results = await experiment.eachFold(async ({ choices, data, own }) => {
    checkTunable(shapeOf(data).rows.dev);
    let trials: Trial[] = [];
    const best = await tune(budget, {
      settings: resolveSettings(choices, own),
      usual: (left) => resolveSettings(withoutChoices(choices, left), own),
      attempt: (changes) =>
        experiment.run({ choices: { ...choices, ...changes }, data: { ...data, test: null }, own }),
      onTrial: (all) => console.error(trialLine((trials = all), budget)),
    });
    const result = await experiment.result({ choices: { ...choices, ...best.settings }, data, own });
    return { ...result, best: best.settings, trials };
  });
  return printed(results, switches.has("json"));
}

function trialLine(trials: Trial[], budget: number): string {
  const { settings, dev, failure } = trials[trials.length - 1];
  const outcome =
    dev === null ? `failed: ${failure}` : `dev ${dev.toFixed(3)}, best ${bestTrial(trials)?.dev?.toFixed(3)}`;
  return `Trial ${trials.length} of ${budget}: ${flagsOf(settings)}: ${outcome}`;
}
