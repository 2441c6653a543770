/** A sweep repeats a run with one setting changed. */
import { LabError } from "../common/errors";
import { mapPair } from "../common/pair";
import type { DataShape } from "../data/dataset";
import { layerShapes, parameterCount } from "../models/network";
import type { Method } from "./methods";
import { type Choices, checkChoice, formatSetting } from "./settings";
import { MOST_HIDDEN_LAYERS, type SettingName, type Settings, WIDEST_LAYER } from "./settings-table";
import { whole } from "./value-types";

export type SweepName = "depth" | SettingName;

export interface Variation {
  label: string;
  changes: Choices;
}

const MOST_VALUES = 8;
const tenths = (rows: number) =>
  [30, 10, 3, 1].map((share) => Math.round(rows / share)).filter((each) => each >= 20);

/** What can be swept for each method, with the values to offer. */
export function sweepsFor({
  method,
  kernel,
  "train-rows": rows,
}: Settings): Partial<Record<SweepName, string>> {
  const byMethod: Record<Method, Partial<Record<SweepName, string>>> = {
    dcca: {
      depth: "2 3 4 6",
      activation: "cube-root tanh sigmoid relu",
      "pretrain-iterations": "0 20",
      optimizer: "lbfgs adam",
      hidden: "16 64 256",
      "weight-decay": "0.0001 0.001 0.01",
    },
    kcca: {
      landmarks: "64 256 1024",
      kernel: "rbf poly",
      ...(kernel === "rbf" ? { bandwidth: "1 4 16" } : { degree: "1 2 3" }),
    },
    cca: { "linear-ridge": "0.0001 0.01 1" },
  };
  return { ...byMethod[method], "train-rows": tenths(rows).join(" ") };
}

/** The changes for each of the values, which spaces separate. */
export function sweepRuns(name: SweepName, text: string, settings: Settings, shape: DataShape): Variation[] {
  const values = [...new Set(text.split(name === "hidden" ? /,?\s+/ : /[\s,]+/).filter(Boolean))];
  if (values.length < 2 || values.length > MOST_VALUES)
    throw new LabError("bad-input", `Give from 2 to ${MOST_VALUES} values, separated by spaces.`);
  return values.map((value) => {
    if (name !== "depth")
      return { label: /^\d/.test(value) ? `${name} ${value}` : value, changes: checkChoice(name, value) };
    const depths = whole(2, MOST_HIDDEN_LAYERS + 1);
    const depth = depths.parse(value);
    if (!depth) throw new LabError("bad-input", `"${value}" is not a depth. It takes ${depths.expects}.`);
    return {
      label: `${depth} layers`,
      changes: { hidden: formatSetting("hidden", atDepth(depth, settings, shape)) },
    };
  });
}

/** Equal hidden widths that give each network about as many weights as it has now. As in the paper, the output is a layer. */
export function atDepth(depth: number, { hidden, k }: Settings, { features }: DataShape): Settings["hidden"] {
  return mapPair(features, (inputs, view) => {
    const count = (widths: number[]) =>
      parameterCount(layerShapes([inputs, ...widths, k], "linear", "linear"));
    const layers = (width: number) => Array<number>(depth - 1).fill(width);
    const miss = (width: number) => Math.abs(count(layers(width)) - count(hidden[view]));
    let width = 1;
    while (width < WIDEST_LAYER && miss(width + 1) < miss(width)) width++;
    return layers(width);
  });
}
