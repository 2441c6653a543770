/** What a command prints of its results, which are one for each fold. */
import type { Verdict } from "../analysis/verdict";
import { counted, formatCount } from "../common/format";
import { SPLITS, type SplitName } from "../data/dataset";
import { flagsOf } from "../experiment/command-line";
import { mean, spread } from "../experiment/folds";
import { METHODS, describeLandmarks } from "../experiment/methods";
import type { Choices } from "../experiment/settings";
import type { Result } from "./result";

type Outcome = Result & { best?: Choices };

export function printed(results: Outcome[], verdict: Verdict | undefined, json: boolean): string {
  const [first] = results;
  if (json)
    return `${JSON.stringify({ ...(results.length > 1 ? overFolds(results) : first), verdict }, null, 2)}\n`;
  const lines = [
    first.best && results.length === 1 ? [`Best settings: ${flagsOf(first.best)}`] : [],
    verdict?.sentences ?? [],
  ];
  const totals = results.length > 1 ? describeFolds(results) : describeResult(first) + describeWilks(first);
  return (
    totals +
    lines
      .flat()
      .map((line) => `${line}\n`)
      .join("")
  );
}

function describeWilks({ wilks, correlations }: Result): string {
  if (!wilks) return "";
  const rows = wilks.map(({ lambda, f, df1, df2, p }, i) => [
    i + 1,
    correlations.train[i].toFixed(6),
    lambda.toPrecision(6),
    f.toFixed(4),
    df1,
    df2.toFixed(2),
    p.toPrecision(3),
  ]);
  return [["component", "correlation", "Wilks", "F", "df1", "df2", "p"], ...rows]
    .map((cells) => `${cells.map((cell) => String(cell).padStart(12)).join("")}\n`)
    .join("");
}

/** The figures are means. A component that a fold lacks counts as 0 there, so that the components add up to the total. */
function overFolds(folds: Result[]) {
  const [{ method, backend, settings, rows, features, total, trueTotal }] = folds;
  const k = Math.max(...folds.map((fold) => fold.k));
  const bySplit = <T>(figure: (split: SplitName) => T) =>
    Object.fromEntries(SPLITS.map((split) => [split, total[split] === null ? null : figure(split)]));
  const totals = (split: SplitName) => folds.map((fold) => fold.total[split]!);
  // A setting that the folds chose differently is given only with each of them.
  const shared = Object.entries(settings).filter(([name, text]) =>
    folds.every((fold) => fold.settings[name as keyof Choices] === text),
  );
  return {
    method,
    backend,
    k,
    settings: Object.fromEntries(shared),
    rows,
    features,
    correlations: bySplit((split) =>
      Array.from({ length: k }, (_, i) => mean(folds.map((fold) => fold.correlations[split]?.[i] ?? 0))),
    ),
    total: bySplit((split) => mean(totals(split))),
    spread: bySplit((split) => spread(totals(split))),
    trueTotal,
    warnings: [...new Set(folds.flatMap(({ warnings }) => warnings))],
    notes: [...new Set(folds.flatMap(({ notes }) => notes))],
    folds,
  };
}

function describeFolds(folds: Outcome[]): string {
  const { method, k, total, spread } = overFolds(folds);
  const splits = SPLITS.filter((split) => total[split] !== null);
  const line = (title: string, cell: (split: SplitName) => string, best?: Choices) =>
    `  ${title.padEnd(7)}${splits.map((split) => cell(split).padStart(9)).join("")}${best ? `   ${flagsOf(best)}` : ""}\n`;
  return [
    `${METHODS[method].title}, total correlation of ${counted(k, "component")}\n`,
    line("", (split) => split),
    ...folds.map((fold, i) => line(`fold ${i + 1}`, (split) => fold.total[split]!.toFixed(3), fold.best)),
    line("mean", (split) => total[split]!.toFixed(3)),
    line("sd", (split) => spread[split]!.toFixed(3)),
  ].join("");
}

function describeResult({ method, k, rows, total, kernel, trueTotal }: Result): string {
  const lines = SPLITS.flatMap((split) => {
    const value = total[split];
    return value === null
      ? []
      : `  ${split.padEnd(5)} ${value.toFixed(3).padStart(8)}   ${formatCount(rows[split])} rows\n`;
  });
  if (trueTotal !== undefined) lines.push(`  true  ${trueTotal.toFixed(3).padStart(8)}\n`);
  return `${METHODS[method].title}${kernel ? ` (${describeLandmarks(kernel)})` : ""}, total correlation of ${counted(k, "component")}\n${lines.join("")}`;
}
