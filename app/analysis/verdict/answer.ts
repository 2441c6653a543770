/** The answer first: whether the views are linked, how strongly, what the link follows, and which features carry it. */
import type { Diagnostic } from "../../common/diagnostics";
import { counted, fixed, joinedByAnd } from "../../common/format";
import { eachPair, type ViewIndex, type Views } from "../../common/views";
import { columnOf } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { inSentence, METHOD_NAMES, METHODS, titleOf } from "../../methods/registry";
import { loadingsOf } from "../features/loadings";
import { planStability } from "../features/stability";
import { steadyViews } from "../features/stability-words";
import { findingsOf } from "../features/which-features";
import type { FittedMethod } from "../fitted-run";
import { describeBaselines, describeScore, headlineOf, isUseful } from "../prediction/prediction-words";
import { associationsOf, CLOSELY } from "./associations";
import { foundLink, standsOut, viewsSharing } from "./chance";
import type { Estimate, Evidence } from "./evidence";
import { describeLinks, describeUnheld } from "./pair-words";
import type { MethodEvidence, Verdict } from "./verdict";

export interface PlainAnswer {
  linked: boolean;
  headline: string;
  sentences: string[];
  /** Whether folds would give the test more to go on. */
  offersFolds: boolean;
}

/** The lists of features are checked for the answer only if that takes no more multiply-adds than this. */
const MOST_WORK = 1e10;
const [NAMED, LONGEST_NAME] = [3, 30];
/** A feature is said to carry a link from this loading up, and from this share of its view's highest. */
const CARRIES = { least: 0.4, share: 0.7 };
/** If a link this strong could have been missed, a figure would only mislead. */
const HARDLY_ANY = 0.85;

/** `diagnostics` are the run's. One that casts doubt on a finding is mentioned with it. */
export async function answerOf(
  fitted: FittedMethod,
  verdict: Verdict,
  diagnostics: Pick<Diagnostic, "code" | "severity">[],
): Promise<PlainAnswer | undefined> {
  const { method, features, settings } = fitted;
  const evidence = verdict.methods.find((each) => each.method === method);
  if (!evidence) return undefined;
  const { names } = features.data.details ?? {};
  const offersFolds = evidence.foldsWouldHelp;
  const { prediction } = evidence;
  const shuffled = settings["shuffle-pairs"] === "yes";
  if (shuffled || !(prediction || foundLink(evidence)))
    return {
      ...describeNothing(evidence, verdict, names, shuffled),
      linked: false,
      offersFolds,
    };

  const asked = diagnostics.some(({ severity }) => severity === "question");
  const doubted =
    asked ||
    evidence.on === "dev" ||
    diagnostics.some(({ code }) => code === "easy-link" || code === "two-kinds");
  const why = asked
    ? "An open question about the data could explain it, so answer that first."
    : evidence.on === "dev"
      ? "There are no test rows, and the dev rows may flatter it."
      : "The warning below could explain it.";
  if (prediction) {
    const [from, useful] = [features.measured.map((view) => features.names[view]), isUseful(prediction)];
    const sharing = viewsSharing(evidence, from.length)!;
    const first = sharing.findIndex(({ length }) => length > 0);
    const sentences = [
      describeScore(prediction),
      ...(useful ? describeBaselines(prediction, from) : []),
      useful &&
        first >= 0 &&
        (await describeFeatures(fitted, first, sharing[first], `component ${first + 1}`)),
      useful && doubted && why,
    ];
    return {
      linked: standsOut(prediction),
      headline: headlineOf(prediction, prediction.outcome, from, doubted),
      sentences: sentences.filter((each) => typeof each === "string"),
      offersFolds,
    };
  }
  const links = evidence.pairs && describeLinks(evidence.pairs, features.names, doubted ? "seem" : "are");
  const unheld = evidence.pairs && describeUnheld(evidence.pairs, features.names);
  if (links && evidence.aboveChance === 0)
    return {
      linked: true,
      headline: `${links.found}.`,
      sentences: [links.missing, unheld, doubted && why].filter((each) => typeof each === "string"),
      offersFolds: false,
    };
  const { component: best } = strongestOf(evidence);
  const [follows] = (await associationsOf(fitted))
    .filter(({ values }) => Math.abs(values[best]) >= CLOSELY)
    .sort((a, b) => Math.abs(b.values[best]) - Math.abs(a.values[best]));
  // A curved method can make several components from one cause, so they are not counted.
  const count = METHODS[method].curved ? 1 : evidence.aboveChance;
  const sentences = [
    links?.missing,
    `${count > 1 ? "The strongest" : evidence.aboveChance > 1 ? "Their strongest pattern" : "Their shared pattern"} ${describeStrength(evidence, features.names)}${follows ? `, and it follows ${follows.column}` : ""}.`,
    await describeFeatures(
      fitted,
      best,
      viewsSharing(evidence, features.views.length)?.[best] ?? features.views,
    ),
    doubted && why,
  ];
  return {
    linked: true,
    headline: `${links?.found ?? `${names ? `The ${joinedByAnd(names)} data` : "The two views"} ${doubted ? "seem" : "are"} linked`}${count > 1 ? `, in ${count === evidence.components.length ? "at least " : ""}${count} separate patterns` : ""}.`,
    sentences: sentences.filter((each) => typeof each === "string"),
    offersFolds: false,
  };
}

/** Of the components that stand above chance, the one that correlates most, in the pair of views where it does. */
function strongestOf({ components, pairs }: Evidence): Estimate & { component: number; pair?: number } {
  const all = pairs
    ? pairs.flatMap(({ correlations, p }, pair) =>
        correlations.map((each, component) => ({ ...each, p: p[component], component, pair })),
      )
    : components.map((each, component) => ({ ...each, component }));
  const strengths = Float64Array.from(all, (each) => (standsOut(each) ? each.value : -2));
  return all[largest(strengths, 1)[0]];
}

function describeStrength(evidence: Evidence, names?: Views<string>): string {
  const { value, low, high, pair } = strongestOf(evidence);
  const between = names && pair !== undefined ? ` between ${joinedByAnd(eachPair(names)[pair])},` : "";
  return `correlates ${low > 0 ? "" : "only "}${fixed(value, 2)} (95% interval ${fixed(low, 2)} to ${fixed(high, 2)})${between} in samples that the model had not seen`;
}

function describeNothing(
  evidence: MethodEvidence,
  { methods }: Verdict,
  names: Views<string> | undefined,
  shuffled: boolean,
) {
  if (shuffled)
    return {
      headline: "This run is a control.",
      sentences: [
        `Its pairs were shuffled, so it says nothing of the real ones. ${(evidence.prediction ? standsOut(evidence.prediction) : foundLink(evidence)) ? "It found a link all the same, as 1 control in 20 does." : "As it should, it found nothing."}`,
      ],
    };
  const other = methods.find(({ aboveChance }) => aboveChance > 0);
  if (other)
    return {
      headline: `${titleOf(evidence.method)} found no link, but ${inSentence(other.method)} did.`,
      sentences: [`That method's strongest pattern ${describeStrength(other, names)}, so prefer it here.`],
    };
  const missable = Math.min(...methods.map((each) => each.missable));
  const curved = methods.some((each) => METHODS[each.method].curved);
  const instead = METHOD_NAMES.find((each) => METHODS[each].curved)!;
  return {
    headline: `No link was found ${evidence.pairs ? "among" : "between"} ${names ? `the ${joinedByAnd(names)} data` : "the two views"}.`,
    sentences: [
      missable >= HARDLY_ANY
        ? "With so few samples for so many features, even a strong link could have been missed."
        : `A straight-line link with a correlation below about ${missable.toFixed(2)} could easily have been missed.`,
      curved
        ? `Curved links were tried too${evidence.foldsWouldHelp ? `, but on only ${counted(evidence.rows, "held-out sample")}. Folds would test them all` : ""}.`
        : `Curved links were not tried. ${titleOf(instead)} looks for those.`,
    ],
  };
}

async function describeFeatures(
  fitted: FittedMethod,
  component: number,
  sharing: Views<ViewIndex>,
  subject = "it",
): Promise<string | undefined> {
  const { method, features, layers } = fitted;
  if (features.data.details?.views.some(({ picture }) => picture)) return undefined;
  const { names, loadings } = await loadingsOf(fitted);
  if (component >= loadings[0].cols) return undefined;
  const checked =
    METHODS[method].parts && planStability(method, features, loadings[0].cols).work <= MOST_WORK;
  const { stability } = (checked && (await findingsOf(fitted))) || {};
  const views = stability ? steadyViews(stability, component, sharing) : sharing;
  if (views.length === 0)
    return `Which features carry ${subject} changes from one half of the samples to the other.`;
  const carriers = views.flatMap((view) => {
    const kept = METHODS[method].selection?.(layers[view])[component];
    const sizes = columnOf(loadings[view], component).map((loading, place) =>
      !kept || kept.includes(place) ? Math.abs(loading) : 0,
    );
    const top = largest(sizes, views.length > NAMED ? 1 : views.length > 2 ? 2 : NAMED);
    const isSteady = (place: number) =>
      stability?.lists[view][component].some(
        ({ feature, low, high }) => feature === names[view][place] && low * high > 0,
      ) ?? true;
    const places = top.filter(
      (place) => sizes[place] >= Math.max(CARRIES.least, CARRIES.share * sizes[top[0]]) && isSteady(place),
    );
    const short = (name: string) => (name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name);
    return places.length > 0
      ? `${joinedByAnd(places.map((place) => short(names[view][place])))} in ${features.names[view]}`
      : [];
  });
  return carriers.length > 0
    ? `${subject[0].toUpperCase()}${subject.slice(1)} ${stability ? "is" : "seems to be"} carried most by ${[carriers.slice(0, -1).join(", by "), carriers.at(-1)].filter(Boolean).join(", and by ")}.`
    : undefined;
}
