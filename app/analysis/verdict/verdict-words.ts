/** The verdict in sentences: first what could make it wrong, then what was found, and then its limits. */
import { counted, fixed, formatCount, joinedByAnd, listed } from "../../common/format";
import type { Views } from "../../common/views";
import { formatPositions } from "../../data/files/positions";
import { inSentence, titleOf, type MethodName } from "../../methods/registry";
import { GUIDED_AGREEMENT } from "../../run/cautions";
import { strataOf } from "../../statistics/re-pairing";
import type { OutcomeAssessment } from "../prediction/assessment";
import { describeBaselines, describeScore } from "../prediction/prediction-words";
import { standsOut } from "./chance";
import type { Arrangement, Estimate, Evidence } from "./evidence";
import { describeLinks, describeUnheld } from "./pair-words";
import { FAR, type Strays } from "./stray-rows";

export interface Finding {
  evidence: Evidence & { prediction?: OutcomeAssessment };
  rows: Arrangement;
  /** The share of the rows that the test could re-pair. */
  movable: number;
  strays?: Strays;
}

interface Found {
  findings: Finding[];
  main: Finding;
  names: Views<string>;
  differences: (Estimate & { method: MethodName; than: MethodName })[];
}

const FEW_GROUPS = 15;
/** Circular shifts of a shorter series are too few to tell much. */
const SHORT_SERIES = 40;
const SMALL_STRATUM = 4;

export function inWords({ findings, main, differences, names }: Found): string[] {
  const all = findings.map(({ evidence }) => evidence);
  const doubts: string[] = [];
  if (all.some(({ on }) => on === "dev"))
    doubts.push(
      "There are no test rows, so this is judged on dev rows. If those chose anything, such as tuned settings or the best iteration, it is too hopeful.",
    );
  const found = (method: MethodName) => all.some((each) => each.method === method && each.aboveChance > 0);
  const { prediction } = main.evidence;
  // A guided fit does not aim at the total.
  const comparisons = (prediction ? [] : differences)
    .filter(({ method }) => method === all[all.length - 1].method)
    .map(({ method, than, value, low, high }) => {
      const [first, second] = [titleOf(method), inSentence(than)];
      const figures = `${value.toFixed(2)}, 95% interval ${low.toFixed(2)} to ${high.toFixed(2)}`;
      if (low > 0 && found(method)) return `${first} beats ${second} here (by ${figures}).`;
      if (high < 0 && found(than)) return `${first} does worse than ${second} here (${figures}).`;
      return `These rows cannot tell ${first} from ${second} (difference ${figures}).`;
    });
  return [
    ...doubts,
    ...all
      .toReversed()
      .flatMap(({ method, prediction: each }) =>
        each
          ? [
              `${titleOf(method)}, predicting ${each.outcome}: ${describeScore(each)}`,
              ...(each === prediction ? describeBaselines(each, names) : []),
            ]
          : [],
      ),
    ...(prediction && prediction.components.length > 1 ? [GUIDED_AGREEMENT] : []),
    ...all.toReversed().map(describeFinding),
    ...describePairs(main.evidence, names),
    ...describeDisagreements(main.evidence),
    ...comparisons,
    ...findings.toReversed().flatMap(describeStrays),
    ...limitsOf(main),
  ];
}

/** Each method's total, with the rows that gave it. On a small sample, the methods are not all judged on the same rows. */
export function describeTotals(all: Evidence[]): string {
  const rowsOf = ({ rows, on }: Evidence) => `${formatCount(rows)} ${on} rows`;
  const totalOf = ({ method, total: { value, low, high } }: Evidence) =>
    `${inSentence(method)} totals ${fixed(value, 2)} (${fixed(low, 2)} to ${fixed(high, 2)})`;
  return [...new Set(all.map(rowsOf))]
    .map((rows) => `On ${rows}, ${joinedByAnd(all.filter((each) => rowsOf(each) === rows).map(totalOf))}.`)
    .join(" ");
}

function describeFinding({ method, components, aboveChance }: Evidence): string {
  if (aboveChance === 0) return `${titleOf(method)} found nothing above chance.`;
  const stand = `${titleOf(method)}: ${aboveChance} of ${counted(components.length, "component")} ${aboveChance === 1 ? "stands" : "stand"} above chance.`;
  if (components.slice(0, aboveChance).every(standsOut)) return stand;
  const numbers = formatPositions(components.flatMap((each, j) => (standsOut(each) ? j : [])));
  return `${stand} ${aboveChance === 1 ? "It is component" : "They are components"} ${numbers.replaceAll(",", ", ").replaceAll("-", " to ")}.`;
}

function describePairs({ pairs }: Evidence, names: Views<string>): string[] {
  if (!pairs?.some(({ linked }) => linked)) return [];
  const { found, missing } = describeLinks(pairs, names);
  return [`${found}.`, missing ?? [], describeUnheld(pairs, names) ?? []].flat();
}

/** An interval and its p-value are from the same rows, but they answer different questions, and can seem to disagree. */
function describeDisagreements({ components, adjustment, pairs }: Evidence): string[] {
  // The interval of a mean over several pairs is of something other than what any one test is of.
  if (pairs) return [];
  const [wide, clear] = [true, false].map((stands) =>
    components.flatMap((each, j) => (standsOut(each) === stands && each.low <= 0 === stands ? j : [])),
  );
  const named = (places: number[]) =>
    `Component${places.length > 1 ? "s" : ""} ${formatPositions(places).replaceAll(",", ", ").replaceAll("-", " to ")}`;
  const [stands, is] = [wide.length > 1 ? "stand" : "stands", clear.length > 1 ? "are" : "is"];
  return [
    wide.length > 0 &&
      `${named(wide)} ${stands} above chance with an interval that reaches 0. The test goes by ranks${adjustment === "stepwise" ? " and fits every row at once" : ""}, so it can show that a link exists where the model cannot yet reproduce it.`,
    clear.length > 0 &&
      `${named(clear)} ${is} at chance with an interval above 0. An interval is for one component alone, and a few far-out rows can move it. The test goes by ranks, and allows for ${components.length > 1 ? `all ${components.length} components` : "the design"}.`,
  ].filter((each) => each !== false);
}

function describeStrays({ evidence: { method, total }, strays }: Finding): string[] {
  if (!strays) return [];
  const { names, without } = strays;
  const [lie, them] = names.length === 1 ? ["lies", "it"] : ["lie", "them"];
  return [
    `In ${inSentence(method)}, ${counted(names.length, "held-out row")} ${lie} over ${FAR} standard deviations from the training rows: ${listed(names)}. Without ${them}, the total would be ${fixed(without, 2)} and not ${fixed(total.value, 2)}. Look for a wrong cell, or a feature that is rarely other than constant.`,
  ];
}

function limitsOf({ evidence, rows, movable }: Finding): string[] {
  const { samples, groups, series, standings, design } = rows;
  const limits: string[] = [];
  const rough = "the intervals are rough, and a real link can be missed.";
  if (series && samples.length < SHORT_SERIES)
    limits.push(`With only ${counted(samples.length, "held-out row")} in time order, ${rough}`);
  if (!series && groups.length < FEW_GROUPS)
    limits.push(
      `With only ${counted(groups.length, groups.length < samples.length ? "held-out group" : "held-out row")}, ${rough}`,
    );
  if (evidence.foldsWouldHelp)
    limits.push(
      `${titleOf(evidence.method)} was tested on only ${counted(samples.length, "held-out row")}, which are too few to show a weak link. With 5 folds, every row is tested.`,
    );
  if (design?.strata.length && (movable < 0.8 || samples.length < SMALL_STRATUM * strataOf(standings).length))
    limits.push(
      movable === 0
        ? "No row could be re-paired within its stratum, so this test can find nothing. Use coarser strata."
        : "The strata hold few rows each, which costs the test power: a real link can be missed.",
    );
  return limits;
}
