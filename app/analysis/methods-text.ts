/** A methods paragraph, written from what was done to the rows and from the method's own account. */
import { version } from "../../package.json";
import { counted, formatCount, joinedByAnd, numberWord, toTwoDigits } from "../common/format";
import { grouped } from "../common/grouped";
import type { Features } from "../data/features";
import type { Transform } from "../data/options";
import { testSlotOf, VIEW_SLOTS } from "../data/slots";
import { SPLITS } from "../data/views";
import type { MethodsText } from "../methods/methods-text";
import { inSentence, METHOD_NAMES, METHODS, type MethodName } from "../methods/registry";
import { BETWEEN_VIEWS } from "../models/guidance";
import type { CrossValidation } from "../run/cross-validation";
import type { UserData } from "../run/run-spec";
import type { Settings } from "../run/settings-table";
import { RESAMPLES } from "../statistics/re-pairing";
import type { FeatureFindings } from "./features/which-features";
import type { FittedMethod } from "./fitted-run";
import type { Verdict } from "./verdict/verdict";

export interface MethodsParagraph {
  /** On the data, and then on the model. */
  paragraphs: string[];
  references: MethodsText["references"];
}

/** What the run's record adds to its rows. `verdict` and `findings` are those that were worked out, if any. */
export interface MethodsFacts extends Pick<FeatureFindings, "stability" | "importance"> {
  userData?: UserData;
  verdict?: Verdict;
}

const SEVERAL =
  "The components of all the views were found together, as the leading solutions of the generalised eigenproblem of multiset CCA (Kettenring, 1971).";

export async function methodsParagraph(
  fitted: FittedMethod,
  facts: MethodsFacts = {},
): Promise<MethodsParagraph> {
  const { method, features, settings, fit } = fitted;
  const { state } = fit;
  const others = METHOD_NAMES.filter((each) => each !== method && state.scores[each]);
  const [own, ...rivals] = await Promise.all(
    [method, ...others].map((each) => METHODS[each].methodsText(settings, state.details[each] ?? {}, state)),
  );
  const k = state.scores[method]!.train.length;
  const guidance = describeGuidance(fitted);
  const several = features.views.length > 2 && !METHODS[method].selection;
  const inference = describeInference(method, facts);
  const paragraphs = [
    [
      `The analysis was done with DCCA Lab ${version}.`,
      ...describeFiles(features, facts.userData),
      fitted.crossValidation
        ? describeFolds(fitted.crossValidation, features, settings)
        : describeSplit(features, settings),
      ...describePreparation(features, settings),
      settings["shuffle-pairs"] === "yes" ? "As a control, the pairs were shuffled within each split." : "",
    ],
    [
      `${own.text}${several ? ` ${SEVERAL}` : ""} The model had ${counted(k, "component")}, ${k === 1 ? "which was" : "each"} scored by the Pearson correlation of ${features.views.length > 2 ? "each pair of views, and by their mean" : features.outcome?.isView ? "the view with the outcome" : "its two views"}.`,
      guidance?.text ?? "",
      ...describeSearches([method, ...others], facts.userData),
    ],
    rivals.length > 0
      ? [
          `For comparison, ${joinedByAnd(others.map(inSentence))} ${rivals.length > 1 ? "were" : "was"} fitted to the same rows.`,
          ...rivals.map(({ text }) => text),
        ]
      : [],
    [...new Set(inference.map(({ text }) => text))],
  ];
  return {
    paragraphs: paragraphs.map((sentences) => sentences.filter(Boolean).join(" ")).filter(Boolean),
    references: [
      ...(several ? (["kettenring"] as const) : []),
      ...(guidance?.references ?? []),
      ...[own, ...rivals, ...inference].flatMap(({ references }) => references),
    ],
  };
}

/** The ridges that were searched for before the run, for the methods that it fitted. */
function describeSearches(methods: MethodName[], userData?: UserData): string[] {
  const searched = (userData?.diagnostics ?? []).flatMap(({ code, particulars }) =>
    code === "chosen-setting" ? Object.keys(particulars?.settings ?? {}) : [],
  );
  return methods.flatMap((method) =>
    searched.includes(METHODS[method].ridge!)
      ? `The ridge of ${inSentence(method)} was chosen by cross-validation within the training rows, on up to five folds that each held out a fifth of them.`
      : [],
  );
}

function describeGuidance({ features, crossValidation }: FittedMethod): MethodsText | undefined {
  const { outcome, measured } = features;
  if (!outcome) return undefined;
  const design =
    measured.length > 1
      ? `, with a weight of 1 between it and each view and of ${BETWEEN_VIEWS} between views, as in DIABLO (Singh and others, 2019)`
      : "";
  const predictor = outcome.classes
    ? "Its classes were predicted by linear discriminant analysis, with equal priors,"
    : "It was predicted by least squares";
  return {
    text: `The outcome “${outcome.name}” guided the fit as one more view${outcome.classes ? ", of its classes' indicators" : ""}${design}. ${predictor} from the ${measured.length > 1 ? "mean of the views' " : ""}components. Whatever was chosen by looking at the outcome was chosen without the rows that scored the model${crossValidation ? ", within each fold" : ""}.`,
    references: design ? ["singh"] : [],
  };
}

function describeFolds({ folds, rows }: CrossValidation, features: Features, settings: Settings): string {
  const { design } = features.data.details ?? {};
  const how =
    design?.dates || design?.time
      ? "consecutive stretches of time"
      : `random (seed ${settings.seed})${design?.grouped ? ", keeping each group whole" : ""}${features.outcome?.classes ? ", keeping the classes in proportion" : ""}`;
  return `The scores were cross-validated over ${folds} folds, which were ${how}. Each fold had its own preparation and choices, and about ${formatCount(rows.train)} training, ${formatCount(rows.dev)} dev (validation) and ${formatCount(rows.test)} test rows. The final model was then fitted to ${formatCount(features.count("train"))} rows, with the medians of the folds' choices.`;
}

function describeFiles(features: Features, userData?: UserData): string[] {
  const [{ data }, names] = [features, features.measured.map((view) => features.names[view])];
  if (!userData) return [];
  const { slots, inFolders, name, dropped, diagnostics } = userData;
  const files =
    inFolders || !slots.x
      ? name
      : joinedByAnd([
          ...new Set([...VIEW_SLOTS, ...VIEW_SLOTS.map(testSlotOf)].flatMap((slot) => slots[slot] ?? [])),
        ]);
  const filled = diagnostics.some(({ code }) => code === "filled-cells");
  const prediction = data.details?.views[0].preprocessor?.covariates?.fillsAfter;
  const lags = data.details?.views[0].preprocessor?.window?.lags;
  return [
    `The ${numberWord(names.length)} view${names.length > 1 ? "s" : ""}${data.details?.names ? `, ${joinedByAnd(names)},` : ""} ${names.length > 1 ? "were" : "was"} read from ${files}${slots.metadata ? `, and the samples' details from ${slots.metadata}` : ""}.`,
    dropped
      ? `${counted(dropped, "row")} ${dropped === 1 ? "was" : "were"} left out as unmatched, incomplete or unwanted.`
      : "",
    filled
      ? `Missing cells were filled with ${prediction ? "the values that the covariates predicted" : "their feature's training mean"}.`
      : "",
    lags
      ? `Each row was joined to its neighbours, in windows of ${2 * Math.max(...lags.map(Math.abs)) + 1}.`
      : "",
  ];
}

function describeInference(
  method: MethodName,
  { verdict, stability, importance }: MethodsFacts,
): MethodsText[] {
  const said = (text: string, ...references: MethodsText["references"]) => ({ text, references });
  const evidence = verdict?.methods.find((each) => each.method === method);
  const tested =
    verdict && evidence ? [evidence, ...verdict.methods.filter(({ test }) => test !== evidence.test)] : [];
  const tests = grouped(tested, ({ test }) => test).flatMap((same, index) => {
    const [{ test, adjustment, components, pairs, pairsApart }] = same;
    const subject =
      index === 0
        ? "Significance was judged by a permutation test."
        : `For ${joinedByAnd(same.map((each) => inSentence(each.method)))}, the test differed.`;
    const adjusted =
      adjustment === "stepwise"
        ? said(
            "Each component was tested with the earlier ones taken out, and its p-value was at least theirs, after Winkler and others (2020).",
            "winkler",
          )
        : said(
            `The p-values were adjusted for the number of components${pairs && !pairsApart ? " and of pairs of views together" : ""} by the step-down method of Westfall and Young (1993).`,
            "westfall",
          );
    const ofPairs =
      pairs &&
      said(
        `Each of the ${pairs.length} pairs of views was tested${pairsApart ? " by itself, with Bonferroni's correction for their number. In a pair that was linked, the joint fit's components were also tested out of fold" : ""}, and a component's p-value was the least of its pairs'.`,
      );
    return [
      said(`${subject} ${test}`),
      ofPairs,
      components.length > 1 || (pairs && !pairsApart) ? adjusted : undefined,
    ];
  });
  const compared = verdict?.differences.length
    ? " The methods' totals were compared on the same resamples of the held-out rows."
    : "";
  return [
    ...tests,
    evidence &&
      said(
        `Correlations and their 95% intervals are from the ${formatCount(evidence.rows)} ${evidence.on} rows, by a percentile bootstrap with ${RESAMPLES} resamples${evidence.on === "out-of-fold" ? ", widened by √2 since the folds' models share rows" : ""}.${compared}`,
      ),
    evidence?.prediction &&
      said(
        `The predictions were tested in the same way, by the ranks of the predicted ${evidence.prediction.classes ? "probabilities against the classes" : "values against the true ones"}. The baseline was ridge regression on all the features, with its ridge chosen by leaving out each training row in turn${evidence.prediction.classes ? ", followed by the same discriminant" : ""}.`,
      ),
    stability &&
      said(
        `The stability of the features was judged by ${stability.refits} refits to complementary halves of ${formatCount(stability.rows)} rows, after Shah and Samworth (2013), with each refit's components and signs matched to the original's.`,
        "shah",
      ),
    importance &&
      said(
        `The importance of each feature was measured by permuting it (Breiman, 2001) ${importance.shuffles === 1 ? "once" : `${importance.shuffles} times`} among ${formatCount(importance.rows)} ${importance.on} rows.`,
        "breiman",
      ),
  ].filter((each) => each !== undefined);
}

function describeSplit(features: Features, settings: Settings): string {
  const { design, fixedTest } = features.data.details ?? {};
  const [train, dev, test] = SPLITS.map((split) => formatCount(features.count(split)));
  if (!features.data.dev && !features.data.test)
    return `All ${train} rows were used for fitting, and none was held out.`;
  const sizes = `${train} training, ${dev} dev (validation) and ${test} test rows`;
  if (!design) return `The data set's ${sizes} were used.`;
  const how = settings["split-column"]
    ? `by the column “${settings["split-column"]}” into`
    : design.dates
      ? `by “${settings["time-column"]}” into consecutive stretches of dates, the same for every series, to give`
      : design.grouped
        ? `at random (seed ${settings.seed}), keeping each group whole, into`
        : design.time
          ? "into consecutive stretches of time, to give"
          : `at random (seed ${settings.seed})${features.outcome?.classes ? ", keeping the classes in proportion," : ""} into`;
  const fold =
    settings.folds > 1
      ? ` The split was rotated through ${settings.folds} folds, each with its own preparation and choices. The figures given for those are from fold ${Math.max(1, settings.fold)}.`
      : "";
  return `The rows were split ${how} ${sizes}.${fixedTest ? " The test rows came from files of their own." : ""}${fold}`;
}

const TRANSFORMED: Record<Transform, string | false> = {
  none: false,
  log1p: "transformed by log(1 + x)",
  clr: "turned into centred log-ratios with a pseudocount of 1",
  "rank-normal": "turned into normal scores by their ranks",
};

function describePreparation(features: Features, settings: Settings): string[] {
  const { preprocessors, data } = features;
  const steps = preprocessors
    .slice(0, features.measured.length)
    .map(({ transform, missingIsZero, covariates, factor, names }, view) => {
      const { basis, retained } = data.details?.views[view] ?? {};
      const terms = [...new Set(covariates?.terms.map(({ name }) => name))];
      const list = [
        missingIsZero && "taken as 0 where missing",
        TRANSFORMED[transform],
        "centred",
        terms.length > 0 && `regressed on ${joinedByAnd(terms)} to leave their residuals`,
        data.details?.design &&
          factor.some((each) => each !== 1 && each !== 1 / 255) &&
          "scaled to unit variance",
        retained && `reduced to ${counted(basis!.rows, "principal component")}`,
      ];
      const chosen = [
        settings.prevalence[view] > 0 &&
          `were not 0 in at least ${toTwoDigits(100 * settings.prevalence[view])}% of the training rows`,
        settings["top-features"][view] === names.length && "varied most",
      ].filter(Boolean);
      const top = chosen.length > 0 ? `, those that ${chosen.join(" and ")},` : "";
      return `The ${counted(names.length, "feature")} of ${features.names[view]}${top} ${names.length === 1 ? "was" : "were"} ${joinedByAnd(list.filter((each) => typeof each === "string"))}.`;
    });
  return features.data.dev || features.data.test
    ? [...steps, "These steps were fitted on the training rows alone."]
    : steps;
}
