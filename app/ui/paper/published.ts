/** The paper's figures, and how to tell which of the user's runs and studies answer to them. */
import recipes from "../../../results/recipes.json";
import type { SplitName } from "../../data/views";
import { sum } from "../../math/matrix";
import { METHOD_SETTINGS, type MethodName, METHODS } from "../../methods/registry";
import { type Choices, resolveSettings, sameSettings } from "../../run/choices";
import { SETTING_NAMES, type SettingName } from "../../run/settings-table";
import type { Outcome, Study } from "../../study/study";
import type { RunRecord } from "../../worker/session/session-view";

export type RecipeName = keyof typeof recipes;
export const RECIPES: Record<RecipeName, Choices> = recipes;

export interface TableOneRow {
  name: RecipeName;
  title: string;
  short: string;
  /** The dev and test totals in the paper's Table 1. */
  published?: string[];
}

export const TABLE_ONE: TableOneRow[] = [
  { name: "linear", title: "Linear CCA", short: "Linear", published: ["28.1", "28.0"] },
  {
    name: "kernel-1024",
    title: "Kernel CCA, 1,024 landmarks",
    short: "Kernel, 1,024",
    published: ["33.5", "33.0"],
  },
  { name: "kernel-4096", title: "Kernel CCA, 4,096 landmarks", short: "Kernel, 4,096" },
  {
    name: "paper",
    title: "Deep CCA, the paper's DCCA-50-2",
    short: "Deep, paper's",
    published: ["39.4", "39.7"],
  },
  { name: "best", title: "Deep CCA, our best dense", short: "Deep, dense" },
  { name: "convolutional", title: "Deep CCA, with convolutions", short: "Deep, convolutional" },
];

export const methodOfRow = ({ name }: TableOneRow) => resolveSettings(RECIPES[name]).method;

/** Whether a run follows a recipe, whatever its seed, its back end and its baselines. */
export function follows({ settings }: RunRecord, name: RecipeName): boolean {
  const { seed, backend, baselines, preset } = settings;
  const recipe = { ...resolveSettings(RECIPES[name]), seed, backend, baselines, preset };
  const bears = (each: SettingName) =>
    !(each in METHOD_SETTINGS) || each in METHODS[settings.method].settings;
  const compared = SETTING_NAMES.filter((each) => each !== "data-version" && bears(each));
  return sameSettings(settings, recipe, compared);
}

export const SPEECH_MODELS = { linear: "Linear", rbf: "RBF kernel", poly: "Polynomial", deep: "DCCA-50-2" };

/** The paper's Table 2, a list of folds for each model, and its Table 3. */
export const PUBLISHED = {
  folds: [
    [16.8, 15.8, 16.9, 16.6, 16.2],
    [29.2, 25.3, 30.8, 28.6, 26.2],
    [32.3, 29.1, 34.0, 32.4, 29.9],
    [38.2, 34.1, 39.4, 37.1, 34.0],
  ],
  dev: [66.7, 68.1, 70.1, 72.5, 76.0, 79.1],
  test: [80.4, 81.9, 84.0, 86.1, 88.5, 88.6],
};
export const DEPTHS = [3, 4, 5, 6, 7, 8];

/** Which of the paper's speech results a study repeats, if it was begun from the Paper page. */
export function repeatedBy({ plan }: Study): "Table 2" | "Figure 3" | "Table 3" | undefined {
  if (plan.kind === "folds") return plan.beside?.label === SPEECH_MODELS.poly ? "Table 2" : undefined;
  if (plan.kind !== "comparison") return undefined;
  return plan.variations[0].label === SPEECH_MODELS.linear ? "Figure 3" : "Table 3";
}

export function totalOf({ scores, method }: Outcome, split: SplitName, of = method): number | undefined {
  const correlations = scores[of]?.[split];
  return correlations ? sum(correlations) : undefined;
}

/** A list of test totals for each model of Table 2. */
export function foldTotals({ outcomes }: Study): number[][] {
  const column = (role: Outcome["role"], method: MethodName) =>
    outcomes.filter((each) => each.role === role).flatMap((each) => totalOf(each, "test", method) ?? []);
  return [column("run", "cca"), column("run", "kcca"), column("beside", "kcca"), column("run", "dcca")];
}
