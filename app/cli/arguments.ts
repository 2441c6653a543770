import { parseArgs } from "node:util";
import { LabError } from "../common/errors";
import { type Choices, checkChoice } from "../run/choices";

export interface Arguments {
  switches: Set<string>;
  paths: string[];
  /** In the order given. */
  values: [name: string, text: string][];
}

/** Splits flags into the `switches`, which stand alone, and the rest, which each take a value. */
export function parseFlags(args: string[], switches: string[], valued: string[], mostPaths = 0): Arguments {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const result: Arguments = { switches: new Set(), values: [], paths: [] };
  for (const token of tokens) {
    if (token.kind === "positional" && result.paths.push(token.value) > mostPaths)
      throw usageError(`"${token.value}" was not expected.`);
    if (token.kind !== "option") continue;
    if (switches.includes(token.name)) {
      if (token.value !== undefined) throw usageError(`${token.rawName} takes no value.`);
      result.switches.add(token.name);
    } else if (!valued.includes(token.name)) {
      throw usageError(`There is no option called ${token.rawName}.`);
    } else if (token.value === undefined || (!token.inlineValue && token.value.startsWith("--"))) {
      throw usageError(`${token.rawName} needs a value.`);
    } else {
      result.values.push([token.name, token.value]);
    }
  }
  return result;
}

export function usageError(problem: string): LabError {
  return new LabError("bad-input", `${problem} See dcca-lab --help.`);
}

export function choicesOf(values: Arguments["values"]): Choices {
  return Object.assign({}, ...values.map(([name, text]) => checkChoice(name, text)));
}
