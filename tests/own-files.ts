import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { runCommand } from "../app/cli/run-command";
import { tuneCommand } from "../app/cli/tune-command";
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

/** `dcca-lab run --json` with these settings, or `dcca-lab tune` if they include trials. */
export async function runWith(settings) {
  const flags = Object.entries({ backend: "cpu", ...settings }).map(([name, value]) => `--${name}=${value}`);
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  return JSON.parse(
    await (settings.trials ? tuneCommand : runCommand)([...flags, "--json"], host).finally(() =>
      quiet.mockRestore(),
    ),
  );
}

/** The same, given each file's content by its setting. A file is named after its setting. */
export async function runOn(files, settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "dcca-lab-"));
  for (const [slot, content] of Object.entries(files)) writeFileSync(join(folder, slot), content);
  const paths = Object.fromEntries(Object.keys(files).map((slot) => [slot, join(folder, slot)]));
  return runWith({ ...paths, ...settings }).finally(() => rmSync(folder, { recursive: true }));
}
