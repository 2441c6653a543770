/** Ways of changing the hidden layers, for tuning and for sweeps. */
import { badInput } from "../../common/errors";
import type { Views } from "../../common/views";
import type { DataShape } from "../../data/dataset";
import { layerShapes, parameterCount } from "../../models/network";
import { whole } from "../../settings/value-types";
import type { CommonSettings } from "../common-settings";
import { type Dimension, MOST_HIDDEN_LAYERS, type Sweep, WIDEST_LAYER } from "../method";
import { DEEP_SETTINGS, type DeepSettings } from "./settings";

/** All of a view's hidden layers grow or shrink together. */
export function widthDimension({ hidden }: DeepSettings): Dimension<DeepSettings> {
  const widest = (layers: number[]) => Math.max(1, ...layers);
  return {
    name: "hidden",
    keepsUsersValue: true,
    range: [
      Math.max(1, Math.min(...hidden.map(widest)) / 4),
      Math.min(WIDEST_LAYER, Math.max(256, 3 * widest(hidden.flat()))),
    ],
    read: (settings) => settings.hidden.map(widest),
    write: (values) =>
      DEEP_SETTINGS.hidden.type.format(
        hidden.map((layers, view) =>
          layers.map((each) => Math.max(1, Math.round((each * values[view]) / widest(layers)))),
        ),
      ),
  };
}

export const DEPTH_SWEEP: Sweep<DeepSettings & CommonSettings> = {
  values: "2 3 4 6",
  derived: {
    label: "Depth",
    hint: "Layers, with the output, at equal weights.",
    vary(value, settings, shape) {
      const depths = whole(2, MOST_HIDDEN_LAYERS + 1);
      const depth = depths.parse(value);
      if (!depth) throw badInput(`"${value}" is not a depth. It takes ${depths.expects}.`);
      const hidden = DEEP_SETTINGS.hidden.type.format(atDepth(depth, settings, shape));
      return { label: `${depth} layers`, changes: { hidden } };
    },
  },
};

/** Equal hidden widths that give each network about as many weights as it has now. As in the paper, the output is a layer. */
export function atDepth(
  depth: number,
  { hidden, k }: DeepSettings & CommonSettings,
  { features }: DataShape,
): Views<number[]> {
  return features.map((inputs, view) => {
    const count = (layers: number[]) =>
      parameterCount(layerShapes([inputs, ...layers, k], "linear", "linear"));
    const layers = (width: number) => Array<number>(depth - 1).fill(width);
    const miss = (width: number) => Math.abs(count(layers(width)) - count(hidden[view]));
    let width = 1;
    while (width < WIDEST_LAYER && miss(width + 1) < miss(width)) width++;
    return layers(width);
  });
}

/** Three widths, at the depth that each network has now. */
export function widthSweep(hidden: DeepSettings["hidden"]): string {
  const atWidth = (width: number) =>
    hidden.map(({ length }) => Array<number>(Math.max(1, length)).fill(width));
  return [16, 64, 256].map((width) => DEEP_SETTINGS.hidden.type.format(atWidth(width))).join(" ");
}
