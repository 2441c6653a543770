/** `dcca-lab run`, `tune` and `sweep`. Each returns what goes to standard output. */
import { resolve } from "node:path";
import type { FittedRun } from "../analysis/fitted-run";
import type { Diagnostic } from "../common/diagnostics";
import { spelledOut } from "../common/wording";
import { isSettingName, miscounts, resolveSettings, type Choices } from "../run/choices";
import type { Host } from "../run/host";
import { SETTING_NAMES, type SettingName } from "../run/settings-table";
import { validate } from "../run/validate";
import type { SavedRun } from "../saving/saved-run";
import { runHeadless, type HeadlessOptions, type Planner } from "../study/headless";
import { planSweep, planTuning, TRIALS } from "../study/plans";
import type { Step } from "../study/study";
import { checkVaried, sweepsFor } from "../study/sweeps";
import { parseFlags, usageError, type Arguments } from "./arguments";
import { Commentary } from "./commentary";
import { Interruption } from "./interruption";
import { userFiles } from "./load-data";
import { checkOutFolder, RESULT_FILES } from "./out-folder";
import { printed } from "./printed";
import { checkSavePath, saveTo } from "./save";
import { suggestion } from "./suggestion";
import { choicesAndPaths } from "./view-flags";
import { writeResults } from "./write-results";

export async function runCommand(args: string[], host: Host): Promise<string> {
  return studyCommand(flagsIn(args, ["save", "out"]), host);
}

export async function tuneCommand(args: string[], host: Host): Promise<string> {
  const flags = flagsIn(args, ["save", "out", "trials"]);
  const text = flags.values.trials ?? String(TRIALS.usual);
  const trials = TRIALS.type.parse(text);
  if (trials === undefined) throw usageError(`--trials takes ${TRIALS.type.expects}, not "${text}".`);
  return studyCommand(flags, host, (spec) => planTuning(spec, { trials, runsBest: true }));
}

export async function sweepCommand(args: string[], host: Host): Promise<string> {
  const flags = flagsIn(args, ["vary", "values"]);
  const { vary, values } = flags.values;
  if (!vary) throw usageError("sweep needs --vary, with the name of a setting.");
  if (isSettingName(vary)) checked(flags.choices, [vary]);
  return studyCommand(flags, host, (spec, mostRows) => {
    checkVaried(vary, spec.settings);
    const offered = sweepsFor(spec.settings);
    const names = Object.keys(offered);
    if (!isSettingName(vary) && !names.includes(vary))
      throw usageError(
        `--vary takes a setting, such as ${names.join(", ")}, not "${vary}".${suggestion(vary, [...names, ...SETTING_NAMES])}`,
      );
    const text = values ?? offered[vary]?.values;
    if (text === undefined) throw usageError(`To vary ${vary}, give --values, with spaces between them.`);
    return planSweep(spec, vary, text, mostRows);
  });
}

type Flags = Omit<Arguments, "paths"> & ReturnType<typeof choicesAndPaths>;

function flagsIn(args: string[], others: string[]): Flags {
  const flags = parseFlags(args, ["json", "verdict"], [...SETTING_NAMES, ...others]);
  const { choices, paths } = choicesAndPaths(flags);
  // In a sweep, a setting may have no effect on one run and yet count in the next.
  const unused = checked(choices).filter(() => !flags.values.vary);
  return { ...flags, choices, paths, diagnostics: [...flags.diagnostics, ...unused] };
}

async function studyCommand(
  { choices, paths, switches, diagnostics, values: { save, out } }: Flags,
  host: Host,
  planner?: Planner,
): Promise<string> {
  const settings = resolveSettings(choices);
  if (save !== undefined) await checkSavePath(save, Object.values(paths));
  if (out !== undefined) checkOutFolder(out);
  if (save && out && RESULT_FILES.some((name) => resolve(out, name) === resolve(save)))
    throw usageError(`--out writes ${save} itself, so leave out --save.`);
  const isKept = ({ role }: Step) => role === (settings.folds > 1 && settings.fold === 0 ? "final" : "run");
  let model: [SavedRun, FittedRun] | undefined;
  const [commentary, interruption] = [new Commentary(), new Interruption()];
  const options: HeadlessOptions = {
    source: settings.dataset === "own" ? await userFiles(paths, host.memoryLimit) : undefined,
    diagnostics,
    verdict: switches.has("verdict") || out !== undefined,
    onModel: save || out ? (...ended) => (model = ended) : undefined,
    signal: interruption.signal,
    onStep: commentary.onStep,
    onProgress: commentary.onProgress,
    onOutcome: commentary.onOutcome,
    onJudging: commentary.onShare("Testing against chance"),
    onRefitting: commentary.onShare("Refitting to halves of the rows"),
    onStart(step, backend, sofar) {
      commentary.onStart(backend, sofar());
      if (save && isKept(step)) interruption.watch(sofar);
    },
    async onRun(run, step) {
      commentary.onRun(run);
      if (save && isKept(step)) await saveTo(save, run);
      interruption.release();
    },
  };
  try {
    const result = await runHeadless(host, choices, options, planner);
    if (options.verdict && !("runs" in result) && !result.verdict)
      console.error(
        "Note: There is no verdict, since every row was trained on, and only linear and sparse CCA of rows that are not in time order can be judged without held-out rows. Hold some out with --split 60/20/20 or --folds.",
      );
    if (out) await writeResults(out, ...model!, result);
    return printed(result, switches.has("json"));
  } catch (error) {
    throw interruption.signal.aborted ? await interruption.keep(save!) : error;
  } finally {
    interruption.release();
  }
}

/** A flag that would have no effect is more likely a slip than a wish, so it is refused unless the user chose its rival too. */
function checked(choices: Choices, names?: SettingName[]): Diagnostic[] {
  const found = validate(choices, { names });
  const slip = found.find(
    ({ code, particulars }) =>
      code !== "no-effect" ||
      (particulars?.setting === "iterations" && !choices.optimizer && !choices.preset),
  );
  if (slip) throw usageError(spelledOut(slip.wording, ({ setting }) => `--${setting}`));
  if (resolveSettings(choices).dataset === "own" && !choices.x && !choices.view)
    throw usageError("Your own data needs --x or --view.");
  const [miscount] = miscounts(choices);
  if (miscount) throw usageError(spelledOut(miscount.wording, ({ setting }) => `--${setting}`));
  return found;
}
