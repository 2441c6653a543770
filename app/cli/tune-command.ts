import { shapeOf } from "../data/dataset";
import { flagsOf } from "../experiment/command-line";
import type { Host } from "../experiment/host";
import { resolveSettings, withoutChoices } from "../experiment/settings";
import { TRIALS, type Trial, bestTrial, checkTunable, tune } from "../experiment/tuning";
import { usageError } from "./arguments";
import { startExperiment } from "./experiment";

/** `dcca-lab tune`. Returns what goes to standard output. */
export async function tuneCommand(args: string[], host: Host): Promise<string> {
  const experiment = await startExperiment(args, host, ["trials"]);
  const text = experiment.flags.trials ?? String(TRIALS.usual);
  const budget = TRIALS.type.parse(text);
  if (budget === undefined) throw usageError(`--trials takes ${TRIALS.type.expects}, not "${text}".`);

  return experiment.eachFold(async ({ choices, data, own }) => {
    checkTunable(shapeOf(data).rows.dev);
    let trials: Trial[] = [];
    const best = await tune(budget, {
      settings: resolveSettings(choices, own),
      usual: (left) => resolveSettings(withoutChoices(choices, left), own),
      attempt: (changes) =>
        experiment
          .run({ choices: { ...choices, ...changes }, data: { ...data, test: null }, own })
          .then(({ state }) => state.report),
      onTrial: (all) => console.error(trialLine((trials = all), budget)),
    });
    const result = await experiment.result({ choices: { ...choices, ...best.settings }, data, own });
    return { ...result, best: best.settings, trials };
  });
}

function trialLine(trials: Trial[], budget: number): string {
  const { settings, dev, failure } = trials[trials.length - 1];
  const outcome =
    dev === null ? `failed: ${failure}` : `dev ${dev.toFixed(3)}, best ${bestTrial(trials)?.dev?.toFixed(3)}`;
  return `Trial ${trials.length} of ${budget}: ${flagsOf(settings)}: ${outcome}`;
}
