/** `dcca-lab run`, `tune` and `sweep`. Each returns what goes to standard output. */
import { needsAdam } from "../methods/dcca/settings";
import { type Choices, isSettingName, onlyFor, resolveSettings } from "../run/choices";
import type { Host } from "../run/host";
import { presetFamily } from "../run/presets";
import { SETTING_NAMES, type SettingName } from "../run/settings-table";
import { planSweep, planTuning, TRIALS } from "../study/plans";
import { sweepsFor } from "../study/sweeps";
import { type Planner, runHeadless, type HeadlessOptions } from "../study/headless";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { Commentary } from "./commentary";
import { Interruption } from "./interruption";
import { userFiles } from "./load-data";
import { printed } from "./printed";
import { checkSavePath, saveTo } from "./save";

export async function runCommand(args: string[], host: Host): Promise<string> {
  return studyCommand(flagsIn(args, ["save"]), host);
}

export async function tuneCommand(args: string[], host: Host): Promise<string> {
  const flags = flagsIn(args, ["save", "trials"]);
  const text = flags.others.trials ?? String(TRIALS.usual);
  const trials = TRIALS.type.parse(text);
  if (trials === undefined) throw usageError(`--trials takes ${TRIALS.type.expects}, not "${text}".`);
  return studyCommand(flags, host, (spec) => planTuning(spec, { trials, runsBest: true }));
}

export async function sweepCommand(args: string[], host: Host): Promise<string> {
  const flags = flagsIn(args, ["vary", "values"]);
  const { vary, values } = flags.others;
  if (!vary) throw usageError("sweep needs --vary, with the name of a setting.");
  if (isSettingName(vary)) checkDataChoices(flags.choices, [vary]);
  return studyCommand(flags, host, (spec, mostRows) => {
    const offered = sweepsFor(spec.settings);
    if (!isSettingName(vary) && !Object.hasOwn(offered, vary))
      throw usageError(`--vary takes a setting, such as ${Object.keys(offered).join(", ")}, not "${vary}".`);
    const text = values ?? offered[vary]?.values;
    if (text === undefined) throw usageError(`To vary ${vary}, give --values, with spaces between them.`);
    return planSweep(spec, vary, text, mostRows);
  });
}

interface Flags {
  choices: Choices;
  switches: Set<string>;
  others: Partial<Record<string, string>>;
}

function flagsIn(args: string[], others: string[]): Flags {
  const { switches, values } = parseFlags(args, ["json", "verdict"], [...SETTING_NAMES, ...others]);
  const choices = choicesOf(values.filter(([name]) => isSettingName(name)));
  checkDataChoices(choices);
  return { choices, switches, others: Object.fromEntries(values) };
}

async function studyCommand(
  { choices, switches, others: { save } }: Flags,
  host: Host,
  planner?: Planner,
): Promise<string> {
  const settings = resolveSettings(choices);
  if (save !== undefined) await checkSavePath(save, settings);
  const [commentary, interruption] = [new Commentary(), new Interruption()];
  const options: HeadlessOptions = {
    source: settings.dataset === "own" ? userFiles(settings, host.memoryLimit) : undefined,
    verdict: switches.has("verdict"),
    signal: interruption.signal,
    onStep: commentary.onStep,
    onProgress: commentary.onProgress,
    onOutcome: commentary.onOutcome,
    onJudging: commentary.onShare("Testing against chance"),
    onRefitting: commentary.onShare("Refitting to halves of the rows"),
    onStart(step, backend, sofar) {
      commentary.onStart(backend, sofar());
      if (save && step.role === "run") interruption.watch(sofar);
    },
    async onRun(run) {
      commentary.onRun(run);
      if (save) await saveTo(save, run);
      interruption.release();
    },
  };
  try {
    const result = await runHeadless(host, choices, options, planner);
    if (options.verdict && !("runs" in result) && !result.verdict)
      console.error(
        "Note: There is no verdict, since every row was trained on. Hold some out with --split 60/20/20 or --folds. With recordings, that takes at least four utterances.",
      );
    return printed(result, switches.has("json"));
  } catch (error) {
    throw interruption.signal.aborted ? await interruption.keep(save!) : error;
  } finally {
    interruption.release();
  }
}

/** A setting that would have no effect is more likely a slip than a wish. */
function checkDataChoices(choices: Choices, names = Object.keys(choices) as SettingName[]): void {
  const settings = resolveSettings(choices);
  const { dataset, preset, x } = settings;
  if (choices.iterations && settings.optimizer === "adam" && !choices.optimizer && needsAdam(settings))
    throw usageError(
      "InfoNCE, input noise and dropout train with Adam, whose length is set by --epochs, not --iterations.",
    );
  const stray = names.find((name) => (onlyFor(name) ?? dataset) !== dataset);
  if (stray) {
    const owner = onlyFor(stray);
    throw usageError(
      `--${stray} is for ${owner === "own" ? "your own data, which needs --x and no other --dataset" : `--dataset ${owner}`}.`,
    );
  }
  if (dataset === "own" && !x) throw usageError("Your own data needs --x.");
  if (dataset === "own" && presetFamily(preset) === "digits")
    throw usageError("That preset is a recipe for MNIST, and cannot be used with --x.");
}
