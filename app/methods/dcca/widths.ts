/** Ways of changing the hidden layers, for tuning and for sweeps. */
import { badInput } from "../../common/errors";
import { isConvolution, widthOf, withWidth, type HiddenLayer } from "../../common/hidden-layers";
import type { Views } from "../../common/views";
import type { DataShape } from "../../data/dataset";
import { layerShapes, parameterCount } from "../../models/network";
import { whole } from "../../settings/value-types";
import type { CommonSettings } from "../common-settings";
import { MOST_HIDDEN_LAYERS, WIDEST_LAYER, type Dimension, type Sweep } from "../method";
import { DEEP_SETTINGS, gridInUse, type DeepSettings } from "./settings";

/** All of a view's hidden layers grow or shrink together. */
export function widthDimension({ hidden }: DeepSettings): Dimension<DeepSettings> {
  const widest = (layers: HiddenLayer[]) => Math.max(1, ...layers.map(widthOf));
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
          layers.map((each) =>
            withWidth(each, Math.max(1, Math.round((widthOf(each) * values[view]) / widest(layers)))),
          ),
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

/** Equal dense widths that give each network about as many weights as it has now. As in the paper, the output is a layer. Convolutions stay, and are not counted. */
export function atDepth(
  depth: number,
  settings: DeepSettings & CommonSettings,
  shape: DataShape,
): Views<HiddenLayer[]> {
  return settings.hidden.map((now, view) => {
    const input = gridInUse(settings, shape, view) ?? shape.features[view];
    const count = (layers: HiddenLayer[]) =>
      parameterCount(layerShapes([input, ...layers, settings.k], "linear", "linear"));
    const layers = (width: number) => withDense(now, depth - 1, width);
    const miss = (width: number) => Math.abs(count(layers(width)) - count(now));
    let width = 1;
    while (width < WIDEST_LAYER && miss(width + 1) < miss(width)) width++;
    return layers(width);
  });
}

function withDense(layers: HiddenLayer[], count: number, width: number): HiddenLayer[] {
  return [...layers.filter(isConvolution), ...Array<number>(count).fill(width)];
}

/** Three widths for the dense layers, at the depth that each network has now. */
export function widthSweep(hidden: DeepSettings["hidden"]): string {
  const atWidth = (width: number) =>
    hidden.map((layers) =>
      withDense(layers, Math.max(1, layers.filter((each) => !isConvolution(each)).length), width),
    );
  return [16, 64, 256].map((width) => DEEP_SETTINGS.hidden.type.format(atWidth(width))).join(" ");
}
