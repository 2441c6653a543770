import { parseArgs } from "node:util";
import { type Diagnostic, warning } from "../common/diagnostics";
import { badInput, LabError } from "../common/errors";
import { checkChoice, type Choices, isSettingName } from "../run/choices";

export interface Arguments {
  switches: Set<string>;
  paths: string[];
  /** Of a flag that is given twice, the last counts. */
  values: Partial<Record<string, string>>;
  /** Every value of the flags that are given once for each view or file. */
  lists: Record<"view" | "view-test" | "files", string[]>;
  diagnostics: Diagnostic[];
}

/** Splits flags into the `switches`, which stand alone, and the rest, which each take a value. */
export function parseFlags(args: string[], switches: string[], valued: string[], mostPaths = 0): Arguments {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const result: Arguments = {
    switches: new Set(),
    values: {},
    lists: { view: [], "view-test": [], files: [] },
    paths: [],
    diagnostics: [],
  };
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
    } else if (Object.hasOwn(result.lists, token.name)) {
      result.lists[token.name as keyof Arguments["lists"]].push(token.value);
    } else {
      const [setting, ignored] = [token.name, result.values[token.name]];
      if (ignored !== undefined && ignored !== token.value)
        result.diagnostics.push(
          warning(
            "repeated-flag",
            { setting, ignored },
            `--${setting} is given twice, so ${ignored} is ignored, and ${token.value} is used.`,
          ),
        );
      result.values[setting] = token.value;
    }
  }
  return result;
}

export function usageError(problem: string): LabError {
  return badInput(`${problem} See dcca-lab --help.`);
}

export function choicesOf(values: Arguments["values"]): Choices {
  return Object.assign(
    {},
    ...Object.entries(values).map(([name, text]) => isSettingName(name) && checkChoice(name, text!)),
  );
}
