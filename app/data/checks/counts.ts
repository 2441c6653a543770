/** What counts and intensities need, and zeros and blanks that may mean the opposite of what they say. */
import { type Diagnostic, type Question, note, question } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { type ViewIndex, withViewValue } from "../../common/views";
import { accepting, isAccepted } from "../accept";
import { extended } from "../columns/column-lists";
import { codeItems } from "../columns/missing-values";
import { viewSource } from "../columns/roles";
import type { DataOptions } from "../options";
import { type Batch, type Samples, featureSource } from "../samples/samples";
import type { Profile } from "./profile";

const USUAL_PREVALENCE = 0.1;
const MANY_BLANKS = 0.05;
const FEWEST_VALUES = 10;
/** Only so many columns are searched for zeros that stand apart. If many have them, the answer holds for the whole view. */
const [MOST_SEARCHED, MOST_LISTED] = [2000, 50];

export function amountsNote(
  samples: Samples,
  { amounts, zeros }: Profile,
  view: ViewIndex,
  options: DataOptions,
): Diagnostic[] {
  const given = options.transform[view];
  const best =
    amounts === "counts" && options.context === "auto"
      ? "clr"
      : amounts === "shares"
        ? "rank-normal"
        : "log1p";
  if (!amounts || !(given === "none" || (given === "log1p" && best === "clr"))) return [];
  const filter = zeros > 0.5 && options.prevalence[view] === 0;
  const answers = [...new Set([best, "rank-normal"])].map((transform) => ({
    label: `Use ${transform}${filter ? ", without the rarest features" : ""}`,
    choices: {
      transform: withViewValue(options.transform, view, transform),
      ...(filter && { prevalence: withViewValue(options.prevalence, view, USUAL_PREVALENCE) }),
    },
  }));
  const advice = {
    clr: "If the rows' totals mean nothing, as with sequencing depth, clr takes them out.",
    log1p: "A few large values can decide the result, and log1p prevents that.",
    "rank-normal": "A few large values can decide the result, and rank-normal prevents that.",
  }[best];
  const rare = filter
    ? ` ${Math.round(100 * zeros)}% of its cells are 0, so the rarest features are best left out.`
    : "";
  const said = `${samples.title(view)} looks like ${amounts}. ${advice}${rare}`;
  return [
    { ...note("amounts", { view: samples.viewKeys[view], kind: amounts, transform: best }, said), answers },
  ];
}

/** A list of what was seen has no zeros, and leaves blank what was not. */
export function blanksQuery(
  samples: Samples,
  profile: Profile,
  view: ViewIndex,
  options: DataOptions,
): Question[] {
  const { blanks, zeros, whole, least, most } = profile;
  const { source, long } = samples.table(view);
  const couldBeCounts = whole && least >= 1 && least <= 3 && (most > FEWEST_VALUES || most === 1 || long);
  if (options.missing[view] !== "auto" || blanks < MANY_BLANKS || zeros > 0 || !couldBeCounts) return [];
  return [
    question("blank-or-zero", {
      particulars: { source, share: blanks },
      wording: `${source} holds counts but no zero, and ${Math.round(100 * blanks)}% of its cells ${long ? "are not listed" : "are blank"}. They are taken as missing.`,
      question: "Do they mean zero?",
      answers: [
        { label: "Yes, they mean zero", choices: { missing: withViewValue(options.missing, view, "zero") } },
        {
          label: "No, they were not measured",
          choices: { missing: withViewValue(options.missing, view, "mean") },
        },
      ],
    }),
  ];
}

/** On a logarithmic scale, a true zero lies near the smallest values. One for "not measured" lies far below them all. */
export function zerosQuery(
  samples: Samples,
  files: Batch,
  { zeros, amounts }: Profile,
  view: ViewIndex,
  options: DataOptions,
): Question[] {
  const { table, columns } = featureSource(files, view);
  if (
    zeros === 0 ||
    table.image ||
    table.sparse ||
    options.missing[view] === "zero" ||
    isAccepted(options, "zeros")
  )
    return [];
  // Counts below some small number are often set to 0.
  const floor = Math.log(amounts === "counts" ? 1000 : 10);
  const [apart, near]: number[][] = [[], []];
  for (const [index, column] of samples.columns(view, [...columns.keys()].slice(0, MOST_SEARCHED))) {
    if (!column.includes(0) || column.some((value) => value < 0)) continue;
    const positive = column.filter((value) => value > 0).sort();
    if (positive.length < FEWEST_VALUES || new Set(positive).size < FEWEST_VALUES) continue;
    const [lowest, middle] = [positive[0], positive[positive.length >> 1]].map(Math.log1p);
    (lowest > Math.max(floor, 1.5 * (middle - lowest)) ? apart : near).push(columns[index]);
  }
  if (apart.length === 0 || apart.length < near.length) return [];
  const names = apart.map((col) => table.names[col]);
  const scope = apart.length > MOST_LISTED ? [...new Set(columns)] : apart;
  const items = codeItems(files.sources, viewSource(files.sources, view), scope, 0);
  return [
    question("zero-or-missing", {
      particulars: { source: table.source, columns: names.slice(0, 100) },
      wording: `In ${table.source}, zero lies far below every other value of ${listed(names)}. It is taken as a measurement.`,
      question: "Does zero mean that the value is missing?",
      answers: [
        {
          label: "Yes, it means missing",
          choices: { "missing-values": extended(options["missing-values"], ...items) },
        },
        accepting(options, "zeros", "No, it is a true zero, or too little to measure"),
      ],
    }),
  ];
}
