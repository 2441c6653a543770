/** What a command prints of its result. */
import {
  describeBaselines,
  describeClustering,
  describeScore,
  formatScore,
} from "../analysis/prediction/prediction-words";
import { describeAssociations } from "../analysis/verdict/associations";
import { componentsAtChance, formatP, standsOut, viewsSharing } from "../analysis/verdict/chance";
import { counted, fixed, formatCount, printable } from "../common/format";
import { viewsUpTo, type ViewIndex } from "../common/views";
import { UNNAMED } from "../data/view-names";
import { SPLITS, type BySplit, type SplitName } from "../data/views";
import { METHODS, titleOf } from "../methods/registry";
import { GUIDED_AGREEMENT } from "../run/cautions";
import { resolveSettings } from "../run/choices";
import { flagsOf } from "../run/command-line";
import type { FoldsResult, RunResult, StudyResult, SweepResult } from "../study/result";
import { USES } from "../study/uses";

export function printed(result: StudyResult, json: boolean): string {
  if (json) return `${JSON.stringify(result, null, 2)}\n`;
  const lines =
    "runs" in result
      ? describeSweep(result)
      : [
          ...describeAnswer(result),
          ...("folds" in result ? describeFolds(result) : describeRun(result)),
          ...describePairs(result),
          ...describePrediction(result),
          ...describeVerdict(result),
        ];
  return lines.map((line) => `${printable(line)}\n`).join("");
}

function describeAnswer({ answer }: RunResult | FoldsResult): string[] {
  return answer ? [[answer.headline, ...answer.sentences].join(" "), ""] : [];
}

/** The verdict's sentences say the rest, where there is one. */
function describePrediction({ prediction, verdict, views, clustering }: RunResult | FoldsResult): string[] {
  const names = views.map(({ name }) => name);
  const { classes, confusion } = prediction ?? {};
  const table = classes
    ? [
        ["true \\ predicted", ...classes],
        ...confusion!.map((counts, j) => [classes[j], ...counts.map(String)]),
      ]
    : [];
  const widths = table[0]?.map((_, col) => Math.max(...table.map((cells) => cells[col].length)) + 2);
  return [
    ...(prediction && !verdict
      ? [
          `Predicting ${prediction.outcome}: ${describeScore(prediction)}`,
          ...describeBaselines(prediction, names),
          ...(names.length > 1 ? [GUIDED_AGREEMENT] : []),
        ]
      : []),
    ...table.map((cells) => cells.map((cell, col) => cell.padStart(widths[col])).join("")),
    ...(clustering ? [describeClustering(clustering, names[0])] : []),
  ];
}

function aligned(cells: (string | number)[], width: number): string {
  return cells.map((cell) => String(cell).padStart(width)).join("");
}

/** Further components are left to the JSON. */
const MOST_COMPONENTS = 10;

/** Of several views: each pair's correlations, on the rows that the verdict judged, or else on the last split. */
function describePairs(result: RunResult | FoldsResult): string[] {
  const [{ pairs, verdict, k }, split] = [result, splitsOf(result).at(-1)!];
  if (pairs.length === 1) return [];
  const labels = pairs.map(({ views }) => views.join(" – "));
  const width = Math.max(...labels.map(({ length }) => length));
  const shown = [...Array(Math.min(k, MOST_COMPONENTS)).keys()];

  function cell(pair: number, j: number): string {
    const judged = verdict?.pairs?.[pair];
    const value = judged ? judged.correlations[j]?.value : pairs[pair].correlations[split]![j];
    return value === undefined
      ? ""
      : `${fixed(value, 2)}${judged && standsOut({ p: judged.p[j] }) ? "*" : " "}`;
  }
  const table = [
    ["", ...shown.map((j) => `${j + 1} `)],
    ...labels.map((label, pair) => [label, ...shown.map((j) => cell(pair, j))]),
  ];
  return [
    `Each component's correlation in each pair of views, on ${verdict?.on ?? split} rows${verdict ? " (* above chance)" : ""}`,
    ...table.map(([label, ...cells]) => `  ${label.padEnd(width)}${aligned(cells, 8)}`.trimEnd()),
  ];
}

function describeVerdict(result: RunResult | FoldsResult): string[] {
  const { verdict } = result;
  if (!verdict) return [];
  const { components, on } = verdict.methods[verdict.methods.length - 1];
  const rows = components
    .slice(0, MOST_COMPONENTS)
    .map((each, j) => [
      j + 1,
      ...[each.value, each.low, each.high].map((value) => value.toFixed(3)),
      formatP(each.p),
      standsOut(each) ? "" : "at chance",
    ]);
  const table = [["component", on, "low", "high", "p"], ...rows].map((cells) => aligned(cells, 12).trimEnd());
  const { tracks = [] } = "folds" in result ? result.folds.at(-1)! : result;
  return [
    ...verdict.sentences,
    ...describeAssociations(tracks, componentsAtChance({ components })),
    verdict.test,
    ...table,
    ...describeLists(result),
  ];
}

const NAMED = 8;

function describeLists(result: RunResult | FoldsResult): string[] {
  const { loadings, stability, unchecked, views, viewNames, verdict } = result;
  if (!loadings || !stability) return unchecked ? [unchecked] : [];
  const sharing = viewsSharing(verdict?.methods.at(-1), views.length);
  const line = (view: ViewIndex, j: number) => {
    const { name } = views[view];
    const steady = loadings[name][j].filter(({ low, high }) => low! * high! > 0).slice(0, NAMED);
    const features = steady.map(
      ({ feature, loading, selected }) =>
        `${feature} (${loading!.toFixed(2)}, ${Math.round(100 * selected!)}%)`,
    );
    return `  ${viewNames?.[name] ?? UNNAMED[view]}, with loading and share of refits: ${features.join(", ")}`;
  };
  return stability.components.slice(0, MOST_COMPONENTS).flatMap(({ sentence, stable }, j) => {
    const shown = stable ? (sharing?.[j] ?? viewsUpTo(views.length)) : [];
    return [sentence, ...shown.map((view) => line(view, j))];
  });
}

function title({ method, k, settings }: RunResult): string {
  const size = METHODS[method].size?.(resolveSettings(settings));
  return `${titleOf(method)}${size ? ` (${size})` : ""}, total correlation of ${counted(k, "component")}`;
}

function describeRun(result: RunResult): string[] {
  const { rows, total, trueTotal, best } = result;
  return [
    title(result),
    ...splitsOf(result).map(
      (split) =>
        `  ${split.padEnd(5)} ${total[split]!.toFixed(3).padStart(8)}   ${formatCount(rows[split])} rows`,
    ),
    ...(trueTotal === undefined ? [] : [`  true  ${trueTotal.toFixed(3).padStart(8)}`]),
    ...describeWilks(result),
    ...(best ? [`Best settings: ${flagsOf(best)}`] : []),
  ];
}

function describeWilks({ wilks, correlations }: RunResult): string[] {
  if (!wilks) return [];
  const rows = wilks.map(({ lambda, f, df1, df2, p }, i) => [
    i + 1,
    correlations.train[i].toFixed(6),
    lambda.toPrecision(6),
    f.toFixed(4),
    df1,
    df2.toFixed(2),
    p > 0 ? p.toPrecision(3) : "< 1e-300",
  ]);
  return [["component", "correlation", "Wilks", "F", "df1", "df2", "p"], ...rows].map((cells) =>
    aligned(cells, 12),
  );
}

const splitsOf = ({ total }: RunResult | FoldsResult) => SPLITS.filter((split) => total[split] !== null);

/** Returns a table's header, and a function that gives each of its lines. */
function totalsTable(splits: SplitName[], width: number) {
  const line = (name: string, cells: string[], remark = "") =>
    `  ${name.padEnd(width)}${aligned(cells, 9)}${remark && `   ${remark}`}`;
  const row = (name: string, totals?: BySplit<number>, remark?: string) =>
    line(name, totals ? splits.map((split) => totals[split]?.toFixed(3) ?? "") : [], remark);
  return [line("", splits), row] as const;
}

function describeFolds(result: FoldsResult): string[] {
  const [header, row] = totalsTable(splitsOf(result), 7);
  return [
    `${titleOf(result.method)}, total correlation of ${counted(result.k, "component")}`,
    header,
    ...result.folds.map(({ total, best }, i) => row(`fold ${i + 1}`, total, best && flagsOf(best))),
    row("mean", result.total),
    row("sd", result.spread),
  ];
}

function describeSweep({ runs }: SweepResult): string[] {
  const done = runs.flatMap((run) => ("failure" in run ? [] : run));
  const [header, row] = totalsTable(splitsOf(done[0]), Math.max(...runs.map(({ label }) => label.length)));
  const isOneMethod = done.every(({ method }) => method === done[0].method);
  return [
    `${isOneMethod ? `${titleOf(done[0].method)}, total` : "Total"} correlation. Choose by the dev column, and not by the test column.`,
    header,
    ...runs.map((run) =>
      "failure" in run
        ? row(run.label, undefined, `failed: ${run.failure}`)
        : row(
            run.label,
            run.total,
            `k ${run.k}${USES.map(({ title, of }) => (run.uses && of(run.uses) ? `, ${title.toLowerCase()} ${of(run.uses)}` : "")).join("")}${run.prediction ? `, ${run.prediction.on} prediction ${formatScore(run.prediction, run.prediction.score.value)}` : ""}`,
          ),
    ),
    ...done.flatMap(
      ({ label, verdict }) => verdict?.sentences.map((sentence) => `${label}: ${sentence}`) ?? [],
    ),
  ];
}
