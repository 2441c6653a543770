/** `dcca-lab inspect`: what would be read, guessed, left out and asked. Nothing is fitted. */
import { type Diagnostic, bySeverity } from "../common/diagnostics";
import { LabError } from "../common/errors";
import { counted, formatCount, joinedByAnd, printable } from "../common/format";
import { Gate } from "../common/gate";
import { byKey } from "../common/views";
import { doubtsAsWarnings } from "../data/checks/doubts";
import { isFeature } from "../data/columns/role-names";
import { tableSetOf } from "../data/columns/roles";
import { viewKeys } from "../data/named-views";
import { prepare } from "../data/prepare";
import type { TableName } from "../data/slots";
import { guessRoles } from "../data/sources/guess-roles";
import { type Preview, previewsOf } from "../data/sources/preview";
import { checkCounts, resolveSettings } from "../run/choices";
import { flagsOf, printedDiagnostic, withFlags } from "../run/command-line";
import { type DataSummary, diagnosticsFor, summarise } from "../run/data-summary";
import type { Host } from "../run/host";
import { SETTING_NAMES } from "../run/settings-table";
import { parseFlags, usageError } from "./arguments";
import { userFiles } from "./load-data";
import { writeOutput } from "./output";
import { choicesAndPaths } from "./view-flags";

const SHOWN = { columns: 8, characters: 18 };

export async function inspectCommand(args: string[], host: Host): Promise<string> {
  const flags = parseFlags(args, ["json"], SETTING_NAMES);
  const { choices, paths } = choicesAndPaths(flags);
  if (!paths.x) throw usageError("inspect needs your own files, with --x or --view.");
  checkCounts(choices);
  const settings = resolveSettings(choices);
  const { tables: read } = await userFiles(paths, host.memoryLimit);
  const sources = tableSetOf(await read(settings));
  const tables = Object.entries(previewsOf(sources, settings)).map(([slot, preview]) => ({
    slot: preview.viewName ?? slot,
    source: sources[slot as TableName]!.source,
    ...shown(preview),
  }));

  // The tables are worth seeing most of all when they cannot be paired.
  let [summary, failure]: [DataSummary?, LabError?] = [];
  try {
    summary = await summarise(prepare(await read(settings), settings), () => false, new Gate());
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    failure = error;
  }
  const ofReading = Object.values(sources).flatMap((table) => [
    ...table.diagnostics,
    ...doubtsAsWarnings(table),
  ]);
  const found = bySeverity([
    ...flags.diagnostics,
    ...(summary ? diagnosticsFor(summary, choices) : ofReading),
  ]);
  const guess = guessRoles(sources);
  const suggested = Object.fromEntries(Object.entries(guess.choices).filter(([name]) => !(name in choices)));
  const reasons = guess.reasons.filter(({ about }) => about && about in suggested).map(({ text }) => text);

  const report = {
    tables,
    ...(summary && {
      rows: { ...summary.shape.rows, dropped: summary.dropped },
      features: byKey(viewKeys(settings), summary.features),
    }),
    suggested: { settings: suggested, reasons },
    warnings: [...found.questions, ...found.warnings].map(withFlags),
    notes: found.notes.map(withFlags),
    diagnostics: Object.values<Diagnostic[]>(found).flat().map(printedDiagnostic),
    ...(failure && { error: failure.message }),
  };
  const list = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  const sections = [
    ...tables.map(describeTable),
    summary ? [describePairs(summary)] : [],
    list("Questions", found.questions.map(withFlags)),
    list("Warnings", found.warnings.map(withFlags)),
    list("Notes", report.notes),
    list(
      "The page would also guess",
      reasons.length > 0 ? [...reasons, `To do the same here, add ${flagsOf(suggested)}`] : [],
    ),
  ];
  const text = flags.switches.has("json")
    ? `${JSON.stringify(report, null, 2)}\n`
    : `${sections
        .filter(({ length }) => length > 0)
        .map((lines) => lines.map(printable).join("\n"))
        .join("\n\n")}\n`;
  if (!failure) return text;
  await writeOutput(text);
  throw failure;
}

/** The first columns, and any later ones that are not features. */
function shown({ rows, cols, names, roles, cells, transposed }: Preview) {
  const others = [...roles.keys()].filter((col) => col >= SHOWN.columns && !isFeature(roles[col]));
  const chosen = [...[...names.keys()].slice(0, SHOWN.columns), ...others.slice(0, SHOWN.columns / 2)];
  const columns = chosen.map((col) => ({
    position: col + 1,
    name: names[col],
    role: roles[col],
    cells: cells[col] ?? [],
  }));
  return { rows, cols, transposed: Boolean(transposed), columns };
}

function describeTable(table: ReturnType<typeof shown> & { source: string }): string[] {
  const { source, rows, cols, transposed, columns } = table;
  const short = (text: string) =>
    text.length > SHOWN.characters ? `${text.slice(0, SHOWN.characters - 1)}…` : text;
  const texts = columns.map(({ name, role, cells }) => [name, `(${role})`, ...cells].map(short));
  const padded = texts.map((column) =>
    column.map((text) => text.padEnd(Math.max(...column.map(({ length }) => length)))),
  );
  return [
    `${source}: ${counted(rows, "sample")} and ${counted(cols, "column")}${transposed ? ", once it is turned" : ""}`,
    ...padded[0].map((_, line) => `  ${padded.map((column) => column[line] ?? "").join("  ")}`.trimEnd()),
    ...(cols > columns.length ? [`  and ${counted(cols - columns.length, "more column")}`] : []),
  ];
}

function describePairs({ shape: { rows }, features, dropped }: DataSummary): string {
  const [train, dev, test, ...widths] = [rows.train, rows.dev, rows.test, ...features].map(formatCount);
  return `${counted(rows.train + rows.dev + rows.test, widths.length > 2 ? "sample" : "pair")} (${train} training, ${dev} dev and ${test} test), with ${joinedByAnd(widths)} features. Left out: ${counted(dropped, "row")}.`;
}
