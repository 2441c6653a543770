import { formatDuration } from "../common/format";
import { Mnist, mnistShape } from "../data/mnist";
import { type Host, openBackend } from "../experiment/host";
import { checkPlan, planRun } from "../experiment/plan";
import { type Report, describePhase } from "../experiment/report";
import { Run } from "../experiment/run";
import { type Choices, checkChoice, resolveSettings } from "../experiment/settings";
import { SETTING_NAMES } from "../experiment/settings-table";
import { parseFlags } from "./arguments";
import { describeResult, resultOf } from "./result";

const SECONDS_BETWEEN_LINES = 2;

/** `dcca-lab run`. Returns what goes to standard output. */
export async function runCommand(args: string[], host: Host): Promise<string> {
  const { switches, values } = parseFlags(args, ["json"], SETTING_NAMES);
  const choices: Choices = Object.assign({}, ...values.map(([name, text]) => checkChoice(name, text)));
  const settings = resolveSettings(choices);
  const shape = mnistShape(settings["train-rows"]);
  checkPlan(planRun(settings, shape), settings, host.memoryLimit);

  const backend = await openBackend(host, settings.backend);
  try {
    console.error(`Back end: ${backend.name} (${backend.device})`);
    const run = new Run(settings, await new Mnist(host.openAsset).load(settings["train-rows"]), backend);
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

    const result = resultOf(run.report, settings, shape, backend.name);
    return switches.has("json") ? `${JSON.stringify(result, null, 2)}\n` : describeResult(result);
  } finally {
    backend.close();
  }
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
