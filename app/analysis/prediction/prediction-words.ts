/** An assessment of predictions, in sentences and as a table. */
import { counted, fixed, joinedByAnd, numberWord } from "../../common/format";
import type { Views } from "../../common/views";
import { titleOfView } from "../../data/view-names";
import type { Clustering } from "../downstream/clustering";
import { formatP, standsOut } from "../verdict/chance";
import type { Estimate } from "../verdict/evidence";
import type { Assessment, OutcomeAssessment } from "./assessment";

type Assessed = Assessment & Pick<OutcomeAssessment, "classes">;

export function formatScore({ classes }: Assessed, value: number): string {
  return classes ? `${fixed(100 * value, 0)}%` : fixed(value, 2);
}

const measureOf = ({ classes }: Assessed) => (classes ? "Balanced accuracy" : "R²");

/** A test on ranks can find a link that is too weak for the predictions to be of any use. */
export function isUseful(assessed: Assessed): boolean {
  return standsOut(assessed) && assessed.score.value > assessed.chance;
}

export function describeScore(assessed: Assessed): string {
  const { score, chance, classes, rows, p } = assessed;
  const [value, low, high] = [score.value, score.low, score.high].map((each) => formatScore(assessed, each));
  const test = `${standsOut(assessed) ? "beyond" : "within"} chance (p ${p < 1e-5 ? "" : "= "}${formatP(p)})`;
  return `${measureOf(assessed)} is ${value} (95% interval ${low} to ${high}) in ${counted(rows, "sample")} that the model had not seen. ${classes ? "Guessing" : "Always guessing the mean"} gives ${formatScore(assessed, chance)}, and the link is ${test}.`;
}

/** Whether the components help, and whether one view would do. `names` go with the baselines' views. */
export function describeBaselines(assessed: Assessed, names: Views<string>): string[] {
  const { raw, gain, views } = assessed.baselines;
  const theirs = formatScore(assessed, raw.value);
  const beside =
    gain.low > 0 && isUseful(assessed)
      ? `The components do better than the raw features, which score ${theirs}.`
      : gain.high < 0
        ? `The components do not help: the raw features do better, with ${theirs}.`
        : `The components predict no better than the raw features, which score ${theirs}, as far as these samples can tell.`;
  const values = Object.values(views).map(({ value }) => value);
  const best = values.indexOf(Math.max(...values));
  const suffices = isUseful(assessed) && values[best] >= assessed.score.value;
  return suffices
    ? [beside, `The ${names[best]} data alone do as well, with ${formatScore(assessed, values[best])}.`]
    : [beside];
}

/** `names` are those of the views that the predictions came from. */
export function baselinesTable(assessed: Assessed, names: Views<string>) {
  const { raw, views } = assessed.baselines;
  const row = (title: string, { value, low, high }: Estimate) => [
    title,
    formatScore(assessed, value),
    `${formatScore(assessed, low)} to ${formatScore(assessed, high)}`,
  ];
  return {
    title: "Beside the baselines",
    header: ["Predicted from", measureOf(assessed), "95% interval"],
    rows: [
      row("The components", assessed.score),
      row("The raw features", raw),
      ...Object.values(views).map((each, view) => row(`${titleOfView(names[view])} alone`, each)),
      [assessed.classes ? "Guessing" : "The mean", formatScore(assessed, assessed.chance), ""],
    ],
  };
}

/** `target` is what was predicted, and `names` are the views that it came from. */
export function headlineOf(
  assessed: Assessed,
  target: string,
  names: Views<string>,
  doubted = false,
): string {
  const data = names.some((name) => name !== titleOfView(name))
    ? `the ${names.length > 1 ? "views'" : names[0]} data`
    : names.length > 4
      ? `the ${numberWord(names.length)} views`
      : `the ${joinedByAnd(names)} data`;
  const subject = data.replace("t", "T");
  if (isUseful(assessed)) return `${subject} ${doubted ? "seem to " : ""}predict ${target}.`;
  return standsOut(assessed)
    ? `${subject} seem linked to ${target}, but predict it no better than a guess.`
    : `No way was found to predict ${target} from ${data}.`;
}

export function describeClustering(
  { accuracy, nmi, clusters, components, rows }: Clustering,
  view: string,
): string {
  return `K-means puts ${fixed(100 * accuracy, 1)}% of ${counted(rows, "held-out sample")} in the cluster of their own label, with a normalised mutual information of ${fixed(nmi, 2)}. It was given only the number of clusters, ${clusters}, and the ${counted(components, "component")} of ${view} above chance.`;
}
