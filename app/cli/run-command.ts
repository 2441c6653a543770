import type { Host } from "../experiment/host";
import { startExperiment } from "./experiment";

/** `dcca-lab run`. Returns what goes to standard output. */
export async function runCommand(args: string[], host: Host): Promise<string> {
  const experiment = await startExperiment(args, host);
  return experiment.eachFold((fold) => experiment.result(fold));
}
