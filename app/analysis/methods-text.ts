import { counted, formatCount, toTwoDigits } from "../common/format";
import type { Features } from "../data/features";
import type { Transform } from "../data/options";
import { SPLITS } from "../data/views";
import type { MethodsText } from "../methods/methods-text";
import { METHODS } from "../methods/registry";
import type { Settings } from "../run/settings-table";
import type { FittedMethod } from "./fitted-run";

/** A methods paragraph, written from what was done to the rows and from the method's own account. */

export interface MethodsParagraph {
  /** On the data, and then on the model. */
  paragraphs: string[];
  references: MethodsText["references"];
}

export async function methodsParagraph({
  method,
  features,
  settings,
  details,
  fit: { state },
}: FittedMethod): Promise<MethodsParagraph> {
  const { text, references } = await METHODS[method].methodsText(settings, details, state);
  const k = state.scores[method]!.train.length;
  const shuffled =
    settings["shuffle-pairs"] === "yes"
      ? ["The pairs were shuffled within each split, as a control, so there is no link to find."]
      : [];
  return {
    paragraphs: [
      [describeSplit(features, settings), ...describePreparation(features, settings), ...shuffled].join(" "),
      `${text} ${counted(k, "component")} ${k === 1 ? "was" : "were"} kept. Each is scored by the Pearson correlation of its two views.`,
    ],
    references,
  };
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
    : design.grouped
      ? `at random (seed ${settings.seed}), keeping each group whole, into`
      : design.time
        ? "into consecutive stretches of time, to give"
        : `at random (seed ${settings.seed}) into`;
  const fold =
    settings.folds > 1
      ? ` This is fold ${Math.max(1, settings.fold)} of ${settings.folds} rotations of that split. The settings below are this fold's, and each fold chose its own wherever they were not given.`
      : "";
  return `The rows were split ${how} ${sizes}.${fixedTest ? " The test rows came from files of their own." : ""}${fold}`;
}

const TRANSFORMED: Record<Transform, string | false> = {
  none: false,
  log1p: "transformed by log(1 + x)",
  clr: "turned into centred log-ratios with a pseudocount of 1",
  "rank-normal": "turned into normal scores by their ranks",
};

function describePreparation({ preprocessors, data }: Features, settings: Settings): string[] {
  const steps = preprocessors.map(({ transform, missingIsZero, covariates, factor, names }, view) => {
    const { basis, retained } = data.details?.views[view] ?? {};
    const terms = [...new Set(covariates?.terms.map(({ name }) => name))];
    const list = [
      missingIsZero && "taken as 0 where missing",
      TRANSFORMED[transform],
      "centred",
      terms.length > 0 &&
        `regressed on ${new Intl.ListFormat("en-GB").format(terms)} to leave their residuals`,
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
    return `View ${view + 1}'s ${counted(names.length, "feature")}${top} ${names.length === 1 ? "was" : "were"} ${new Intl.ListFormat("en-GB").format(list.filter((each) => typeof each === "string"))}.`;
  });
  return [
    ...steps,
    "These steps were fitted on the training rows alone.",
    ...(data.details?.design
      ? [
          "Any rows that were left out, missing cells that were filled and context windows are listed under Data.",
        ]
      : []),
  ];
}
