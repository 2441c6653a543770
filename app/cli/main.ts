#!/usr/bin/env node
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { version } from "../../package.json";
import { describeFailure } from "../common/errors";
import { printable } from "../common/format";
import { whole } from "../experiment/value-types";
import { applyCommand } from "./apply-command";
import { parseFlags, usageError } from "./arguments";
import { helpText } from "./help";
import { nodeHost } from "./node-host";
import { runCommand } from "./run-command";
import { serve } from "./serve";
import { tuneCommand } from "./tune-command";

const siteFolder = fileURLToPath(new URL("../site", import.meta.url));
const threadFile = fileURLToPath(new URL("thread.js", import.meta.url));

async function serveCommand(args: string[]): Promise<void> {
  const text = parseFlags(args, [], ["port"]).values.at(-1)?.[1];
  const ports = whole(0, 65535);
  const port = text === undefined ? undefined : ports.parse(text);
  if (text !== undefined && port === undefined)
    throw usageError(`--port takes ${ports.expects}, not "${text}".`);
  const server = await serve(siteFolder, port);
  console.log(`DCCA Lab is at http://localhost:${(server.address() as AddressInfo).port}/`);
}

/** Dawn keeps the event loop alive, so the process has to end itself, once its output has drained. */
function exit(code: number, output = ""): void {
  process.stdout.write(output, () => process.exit(code));
}

async function main(args: string[]): Promise<void> {
  if (args.includes("--help") || args.includes("-h")) exit(0, helpText());
  else if (args[0] === "--version") exit(0, `${version}\n`);
  else if (args[0] === "run") exit(0, await runCommand(args.slice(1), nodeHost(siteFolder, threadFile)));
  else if (args[0] === "tune") exit(0, await tuneCommand(args.slice(1), nodeHost(siteFolder, threadFile)));
  else if (args[0] === "apply") exit(0, await applyCommand(args.slice(1)));
  else await serveCommand(args);
}

main(process.argv.slice(2)).catch((error) => {
  const { kind, message } = describeFailure(error);
  console.error(kind === "unexpected" ? error : `dcca-lab: ${printable(message)}`);
  exit(kind === "bad-input" ? 2 : 1);
});
