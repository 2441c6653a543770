/** Deep CCA's defaults for a user's data. docs/data.md gives them, and docs/results.md shows what they achieve. */
import { toTwoDigits } from "../../common/format";
import { joinViews } from "../../common/views";
import { gridSize, type PixelGrid } from "../../math/patches";
import { clamp } from "../../math/statistics";
import type { Texts } from "../../settings/setting";
import type { DataDefaults, DataFacts } from "../method";
import type { DeepSettings } from "./settings";

const FEWEST_STEPS = 600;
/** Adam's rate suits inputs whose spread lies in this range. Scaled features and pixels both do. */
const USUAL_SPREADS = [0.1, 10];

/** The paper's objective and optimiser, with one hidden layer. */
function paperLike({ shape: { rows }, variances }: DataFacts): Texts<DeepSettings> {
  return {
    hidden: rows.train < 2000 ? "32" : rows.train < 20_000 ? "128" : "256",
    "deep-ridge": "0.001",
    "weight-decay": String(toTwoDigits(clamp(20 / rows.train, 1e-4, 0.1))),
    gain: String(toTwoDigits(clamp(1 / Math.sqrt(Math.max(...variances)), 0.001, 3))),
    iterations: "200",
    patience: "30",
  };
}

/** Two layers of ReLU on small, noisy batches. */
function recommended({ shape: { rows, features }, variances }: DataFacts): Texts<DeepSettings> | undefined {
  const spreads = variances.map(Math.sqrt);
  if (spreads.some((each) => each !== clamp(each, USUAL_SPREADS[0], USUAL_SPREADS[1]))) return undefined;
  const many = rows.train >= 4000;
  const batch = rows.train >= 20_000 ? 512 : many ? 256 : 128;
  const epochs = String(clamp(Math.ceil(FEWEST_STEPS / Math.floor(rows.train / batch)), 30, 200));
  return {
    objective: "eckart-young",
    optimizer: "adam",
    hidden: many ? "256,256" : "128,128",
    activation: "relu",
    // Three layers each apply the gain, and together they undo the inputs' spread.
    gain: String(toTwoDigits(0.8 / spreads.reduce((a, b) => a * b) ** (1 / (3 * spreads.length)))),
    "input-noise": "auto",
    dropout: "auto",
    "batch-size": String(batch),
    // Adam moves every weight about equally far, so a step changes a unit more if it has more inputs.
    "learning-rate": String(
      toTwoDigits((many ? 0.016 : 0.024) / Math.min(Math.max(...features), 256) ** 0.25),
    ),
    "weight-decay": String(toTwoDigits(clamp(0.14 / Math.sqrt(rows.train), 0.001, 0.006))),
    epochs,
    // The best weights are kept, but training is not cut short, since the gains come late, as the rate falls.
    patience: "1000",
  };
}

/** A picture gets convolutions if its sides are at least this long, and as many as bring its maps down to this side. */
const [LEAST_SIDE, MAP_SIDE] = [12, 8];
/** The spread of pixels that run from 0 to 1. */
const PIXEL_SPREAD = 0.25;

/** Undefined if no view is a large enough picture. The others keep their `dense` layers. */
function convolutional(
  { shape: { grids = [], features }, variances }: DataFacts,
  dense: string,
): Texts<DeepSettings> | undefined {
  const pictures = features
    .map((_, view) => grids[view])
    .map((grid) => (grid && Math.min(grid.height, grid.width) >= LEAST_SIDE ? grid : undefined));
  const view = pictures.findIndex(Boolean);
  if (view < 0) return undefined;
  const layersOf = ({ height, width }: PixelGrid) => {
    const count = Math.max(2, Math.ceil(Math.log2(Math.max(height, width) / MAP_SIDE)));
    return ["c16", ...Array<string>(count - 1).fill("c32"), dense.split(",")[0]].join();
  };
  // A view that is held along a basis has the same variance in fewer features.
  const spread = Math.sqrt((variances[view] * features[view]) / gridSize(pictures[view]!));
  return {
    hidden: joinViews(pictures.map((grid) => (grid ? layersOf(grid) : dense))),
    gain: String(toTwoDigits((PIXEL_SPREAD / spread) ** 0.25)),
    "input-noise": "0",
    dropout: "0",
  };
}

export function deepDefaults(data: DataFacts): DataDefaults<DeepSettings> {
  const texts = recommended(data);
  const ofPictures = texts && convolutional(data, texts.hidden!);
  const unless: (keyof DeepSettings)[] = ["optimizer", "iterations"];
  return {
    texts: { ...paperLike(data), ...(data.scaledTables && { clip: "4" }) },
    recipes: !texts
      ? []
      : [
          { method: "dcca", texts, unless },
          ...(ofPictures
            ? [
                {
                  method: "dcca",
                  texts: ofPictures,
                  unless: [...unless, "hidden" as const, "pretrain-iterations" as const],
                },
              ]
            : []),
        ],
  };
}
