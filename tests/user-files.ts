import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { runCommand, sweepCommand, tuneCommand } from "../app/cli/study-commands";
import { openFile } from "../app/data/files/open-file";
import { host } from "./backends";

export const partsOf = (content, name = "data") => openFile(new File([content], name));

export async function readTable(content, { part = "", header = "auto", decimal = "auto" } = {}) {
  const parts = await partsOf(content);
  return parts.find(({ name }) => name === part).read({ header, decimal });
}

export function rowsOf({ rows, cols, values }) {
  return Array.from({ length: rows }, (_, row) => [...values.subarray(row * cols, (row + 1) * cols)]);
}

/** `dcca-lab run --json` with these settings, or `tune` if they include trials, or `sweep` if they include vary. */
export async function runWith(settings) {
  const flags = Object.entries({ backend: "cpu", ...settings }).flatMap(([name, value]) =>
    value === true
      ? `--${name}`
      : (name.startsWith("view") ? value : [value]).map((each) => `--${name}=${each}`),
  );
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  return JSON.parse(
    await (settings.trials ? tuneCommand : settings.vary ? sweepCommand : runCommand)(
      [...flags, "--json"],
      host,
    ).finally(() => quiet.mockRestore()),
  );
}

/** Writes the files to a folder that lasts as long as the test, and gives their paths. */
export function filesOnDisk(files) {
  const folder = mkdtempSync(join(tmpdir(), "dcca-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return Object.fromEntries(Object.keys(files).map((name) => [name, join(folder, name)]));
}

/** A run, given each file's content by its setting. A file is named after its setting. */
export function runOn(files, settings = {}) {
  return runWith({ ...filesOnDisk(files), ...settings });
}
