import type { Host } from "../experiment/host";
import { SETTING_NAMES } from "../experiment/settings-table";
import { choicesOf, parseFlags } from "./arguments";
import { Experiment } from "./experiment";
import { printed } from "./printed";

/** `dcca-lab run`. Returns what goes to standard output. */
export async function runCommand(args: string[], host: Host): Promise<string> {
  const { switches, values } = parseFlags(args, ["json"], SETTING_NAMES);
  const experiment = new Experiment(choicesOf(values), host);
  return printed(await experiment.eachFold((fold) => experiment.result(fold)), switches.has("json"));
}
