/** `dcca-lab inspect`: what would be read, guessed, left out and asked. Nothing is fitted. */
import { bySeverity, type Diagnostic } from "../common/diagnostics";
import { LabError } from "../common/errors";
import { counted, formatCount, printable } from "../common/format";
import { Gate } from "../common/gate";
import { doubtsAsWarnings } from "../data/checks/doubts";
import type { TableName } from "../data/columns/roles";
import { prepare } from "../data/prepare";
import { guessRoles } from "../data/sources/guess-roles";
import { type Preview, previewsOf } from "../data/sources/preview";
import { resolveSettings } from "../run/choices";
import { flagsOf, printedDiagnostic, withFlags } from "../run/command-line";
import { type DataSummary, diagnosticsFor, summarise } from "../run/data-summary";
import type { Host } from "../run/host";
import { SETTING_NAMES } from "../run/settings-table";
import { choicesOf, parseFlags, usageError } from "./arguments";
import { userFiles } from "./load-data";
import { writeOutput } from "./output";

const SHOWN = { columns: 8, characters: 18 };

export async function inspectCommand(args: string[], host: Host): Promise<string> {
  const flags = parseFlags(args, ["json"], SETTING_NAMES);
  const choices = choicesOf(flags.values);
  if (!choices.x) throw usageError("inspect needs your own files, with --x.");
  const settings = resolveSettings(choices);
  const { tables: read } = (await userFiles(settings, host.memoryLimit))!;
  const { x, y, metadata } = await read(settings);
  const sources = { x: x!, y, metadata };
  const tables = Object.entries(previewsOf(sources, settings)).map(([slot, preview]) => ({
    slot,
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
  const ofReading = [x, y, metadata].flatMap((table) =>
    table ? [...table.diagnostics, ...doubtsAsWarnings(table)] : [],
  );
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
      features: { x: summary.features[0], y: summary.features[1] },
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
  const others = [...roles.keys()].filter((col) => col >= SHOWN.columns && !roles[col].startsWith("view"));
  const chosen = [...[...names.keys()].slice(0, SHOWN.columns), ...others.slice(0, SHOWN.columns / 2)];
  const columns = chosen.map((col) => ({
    position: col + 1,
    name: names[col],
    role: roles[col],
    cells: cells[col] ?? [],
  }));
  return { rows, cols, transposed: Boolean(transposed), columns };
}

function describeTable({
  source,
  rows,
  cols,
  transposed,
  columns,
}: ReturnType<typeof shown> & { source: string }): string[] {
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
  const [train, dev, test, x, y] = [rows.train, rows.dev, rows.test, ...features].map(formatCount);
  return `${counted(rows.train + rows.dev + rows.test, "pair")} (${train} training, ${dev} dev and ${test} test), with ${x} and ${y} features. Left out: ${counted(dropped, "row")}.`;
}
