#!/usr/bin/env node
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { version } from "../../package.json";
import { describeFailure, type FailureKind } from "../common/errors";
import { printable } from "../common/format";
import { nodeHost } from "../hosts/node-host";
import { isSettingName } from "../run/choices";
import { whole } from "../settings/value-types";
import { applyCommand, predictCommand } from "./apply-command";
import { parseFlags, usageError } from "./arguments";
import { helpText } from "./help";
import { inspectCommand } from "./inspect-command";
import { writeOutput } from "./output";
import { serve, USUAL_PORT } from "./serve";
import { runCommand, sweepCommand, tuneCommand } from "./study-commands";
import { suggestion } from "./suggestion";

const siteFolder = fileURLToPath(new URL("../site", import.meta.url));
const threadFile = fileURLToPath(new URL("node-thread.js", import.meta.url));

async function serveCommand(args: string[]): Promise<void> {
  const text = parseFlags(args, [], ["port"]).values.port;
  const ports = whole(0, 65535);
  const port = text === undefined ? undefined : ports.parse(text);
  if (text !== undefined && port === undefined)
    throw usageError(`--port takes ${ports.expects}, not "${text}".`);
  const server = await serve(siteFolder, port);
  const taken = (server.address() as AddressInfo).port;
  console.log(`DCCA Lab is at http://localhost:${taken}/`);
  if (port === undefined && taken !== USUAL_PORT)
    console.error(
      `Warning: Port ${USUAL_PORT} is busy, so this is another address. A browser keeps runs apart for each address, and those that you stored at http://localhost:${USUAL_PORT}/ will not show here. They are not lost: use the lab that is running there, or free that port and start again.`,
    );
}

const EXIT_CODES: Partial<Record<FailureKind, number>> = {
  "bad-input": 2,
  "out-of-memory": 2,
  interrupted: 130,
};
const COMMANDS = new Map([
  ["run", runCommand],
  ["tune", tuneCommand],
  ["sweep", sweepCommand],
  ["apply", applyCommand],
  ["predict", predictCommand],
  ["inspect", inspectCommand],
  ["--version", async () => `${version}\n`],
]);

async function main(args: string[]): Promise<void> {
  const asked = args.findIndex(
    (each, place) => each === "--help" || each === "-h" || (each === "help" && place === 0),
  );
  // The first screen is about run. Any other command's help is under its name.
  const ofCommand = args[0] !== "run" && COMMANDS.has(args[0]) ? "commands" : undefined;
  const command =
    asked < 0
      ? COMMANDS.get(args[0])
      : async () => helpText(args[asked + 1]?.replace(/^--/, "") ?? ofCommand);
  if (!command && /^\w/.test(args[0] ?? ""))
    throw usageError(`There is no command called "${args[0]}".${suggestion(args[0], [...COMMANDS.keys()])}`);
  if (!command && isSettingName(args[0]?.slice(2).split("=")[0] ?? ""))
    throw usageError(`${args[0]} needs a command before it, such as run.`);
  if (!command) return serveCommand(args);
  await writeOutput(await command(args.slice(1), nodeHost(siteFolder, threadFile)));
  // Dawn keeps the event loop alive, so the process has to end itself.
  process.exit(0);
}

main(process.argv.slice(2)).catch((error) => {
  const { kind, message } = describeFailure(error);
  console.error(kind === "unexpected" ? error : `dcca-lab: ${printable(message)}`);
  process.stderr.write("", () => process.exit(EXIT_CODES[kind] ?? 1));
});
