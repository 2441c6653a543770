import { spawnSync } from "node:child_process";
import { expect } from "@playwright/test";
import { vulkanEnvironment } from "../scripts/browser";

export const COMMAND = "dist/cli/main.js";

export function dccaLab(line) {
  // Playwright sets FORCE_COLOR, and Node warns on standard error if the user has set NO_COLOR.
  const env = { ...process.env, ...vulkanEnvironment(), FORCE_COLOR: undefined };
  return spawnSync(process.execPath, [COMMAND, ...line.split(" ")], { encoding: "utf8", env });
}

export function runJson(flags) {
  const { status, stdout, stderr } = dccaLab(`run ${flags} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
