import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { warning, type Diagnostic } from "../common/diagnostics";
import { badInput, LabError } from "../common/errors";
import { checkChoice, isSettingName, type Choices } from "../run/choices";
import { SETTINGS } from "../run/settings-table";
import { suggestion } from "./suggestion";

export interface Arguments {
  switches: Set<string>;
  paths: string[];
  /** Of a flag that is given twice, the last counts. */
  values: Partial<Record<string, string>>;
  /** Every value of the flags that are given once for each view or file. */
  lists: Record<"view" | "view-test" | "files", string[]>;
  diagnostics: Diagnostic[];
}

/**
 * Undoes what Windows shells do. cmd.exe keeps single quotes, and parts the words between them. PowerShell can
 * hand a list such as 64,64 on as several words, which can be nothing else where a command takes no path.
 */
function asMeant(args: string[], mostPaths: number): string[] {
  const meant: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const [, flag = "", value] = /^(--[\w-]+=)?([^]*)$/.exec(args[at])!;
    const end =
      value.startsWith("'") && !existsSync(value)
        ? args.findIndex((each, place) => place >= at && each.endsWith("'"))
        : -1;
    const words = [value, ...args.slice(at + 1, end + 1)];
    const owner = meant.at(-2)?.slice(2) ?? "";
    if (end >= 0 && words.join(" ").length > 1 && !words.some((word) => word.startsWith("--"))) {
      meant.push(flag + words.join(" ").slice(1, -1));
      at = end;
    } else if (
      mostPaths === 0 &&
      !args[at].startsWith("-") &&
      meant.at(-2)?.startsWith("--") &&
      takesList(owner)
    )
      meant.push(`${meant.pop()},${value}`);
    else meant.push(args[at]);
  }
  return meant;
}

/** Only a list of numbers can be told from a name with spaces in it. */
function takesList(name: string): boolean {
  const { parse } = isSettingName(name) ? SETTINGS[name].type : { parse: () => undefined };
  return parse("1,1") !== undefined && parse("a b") === undefined;
}

/** Splits flags into the `switches`, which stand alone, and the rest, which each take a value. */
export function parseFlags(args: string[], switches: string[], valued: string[], mostPaths = 0): Arguments {
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args: asMeant(args, mostPaths), options, strict: false, tokens: true });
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
      throw usageError(
        `There is no option called ${token.rawName}.${suggestion(token.name, [...switches, ...valued], "--")}`,
      );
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
