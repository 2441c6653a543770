import { toTwoDigits } from "../../common/format";
import { clamp } from "../../math/statistics";
import type { Texts } from "../../settings/setting";
import type { DataDefaults, DataFacts } from "../method";
import type { DeepSettings } from "./settings";

/** Deep CCA's defaults for a user's data. docs/data.md gives them, and docs/results.md shows what they achieve. */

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

export function deepDefaults(data: DataFacts): DataDefaults<DeepSettings> {
  const texts = recommended(data);
  return {
    texts: { ...paperLike(data), ...(data.scaledTables && { clip: "4" }) },
    recipe: texts && { method: "dcca", texts, unless: ["optimizer", "iterations"] },
  };
}
