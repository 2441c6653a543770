import { formatDuration, printable } from "../common/format";
import { Mnist, mnistShape } from "../data/mnist";
import { type Host, openBackend } from "../experiment/host";
import { DATA_SETTING_NAMES } from "../experiment/data-settings";
import { remarksFor, summarise } from "../experiment/own-data";
import { checkPlan, planRun } from "../experiment/plan";
import { type Report, describePhase } from "../experiment/report";
import { Run } from "../experiment/run";
import { type Choices, checkChoice, resolveSettings } from "../experiment/settings";
import { SETTING_NAMES, type Settings } from "../experiment/settings-table";
import { parseFlags, usageError } from "./arguments";
import { loadOwnData } from "./load-data";
import { describeResult, resultOf } from "./result";

const SECONDS_BETWEEN_LINES = 2;

/** `dcca-lab run`. Returns what goes to standard output. */
export async function runCommand(args: string[], host: Host): Promise<string> {
  const { switches, values } = parseFlags(args, ["json"], SETTING_NAMES);
  const choices: Choices = Object.assign({}, ...values.map(([name, text]) => checkChoice(name, text)));
  const given = resolveSettings(choices);
  checkDataChoices(choices, given);
  const prepared = given.dataset === "own" ? await loadOwnData(given) : undefined;
  const own = prepared && summarise(prepared, { searchRidge: !choices.ridge && choices.method !== "dcca" });
  const settings = resolveSettings(choices, own);
  const shape = own?.shape ?? mnistShape(settings["train-rows"]);
  checkPlan(planRun(settings, shape), settings, host.memoryLimit);

  const backend = await openBackend(host, settings.backend);
  try {
    console.error(`Back end: ${backend.name} (${backend.device})`);
    const remarks = remarksFor(own, settings);
    for (const note of remarks.notes) console.error(`Note: ${printable(note)}`);
    for (const warning of remarks.warnings) console.error(`Warning: ${printable(warning)}`);
    const data = prepared?.data ?? (await new Mnist(host.openAsset).load(settings["train-rows"]));
    const run = new Run(settings, data, backend);
    for (let nextLine = 0; !run.finished;) {
      await run.advance();
      if (run.finished || run.report.seconds < nextLine) continue;
      console.error(progressLine(run.report));
      nextLine = run.report.seconds + SECONDS_BETWEEN_LINES;
    }
    const { seconds, scoringSeconds } = run.report;
    const scoring =
      settings.method === "dcca" ? `, of which live scoring took ${scoringSeconds.toFixed(1)} s` : "";
    console.error(`Finished in ${seconds.toFixed(1)} s${scoring}`);
    for (const warning of run.report.warnings) console.error(`Warning: ${warning}`);

    const result = resultOf(run.report, settings, { shape, ...own, ...remarks }, backend.name);
    return switches.has("json") ? `${JSON.stringify(result, null, 2)}\n` : describeResult(result);
  } finally {
    backend.close();
  }
}

/** A setting that would have no effect is more likely a slip than a wish. */
function checkDataChoices(choices: Choices, { dataset, preset, x }: Settings): void {
  const stray = DATA_SETTING_NAMES.find((name) => name in choices);
  if (dataset === "mnist" && stray)
    throw usageError(`--${stray} is for your own data, which needs --x and no other --dataset.`);
  if (dataset === "own" && !x) throw usageError("Your own data needs --x.");
  if (dataset === "own" && preset !== "none")
    throw usageError("A preset is a recipe for MNIST, and cannot be used with --x.");
}

function progressLine(report: Report): string {
  const scored = report.curve.findLast(({ dev }) => dev !== undefined);
  return [
    describePhase(report),
    scored && `dev ${scored.dev?.toFixed(2)} at iteration ${scored.iteration}`,
    report.secondsLeft && `about ${formatDuration(report.secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}
