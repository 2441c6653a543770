/** The data sets that come with the lab. */
import { type BySplit, type DataShape, type Dataset, SPLITS, mapSplits } from "../data/dataset";
import { wholePicture } from "../data/details";
import { type Digit, type Mnist, halvesOf, mnistShape } from "../data/mnist";
import { MNIST_ROWS, PIXELS, SIDE } from "../data/mnist-format";
import { noisyPairs } from "../data/noisy-mnist";
import { rotationOf } from "../data/own/options";
import { syntheticData, syntheticShape } from "../data/synthetic";
import { SIMULATED_SHAPE } from "../data/speech/simulated-shape";
import { DATA_SETTINGS } from "./data-settings";
import type { Choices } from "./settings";
import type { Settings } from "./settings-table";

export const BUILT_IN_NAMES = ["mnist", "noisy-mnist", "synthetic", "simulated-speech"] as const;

export const BUILT_IN: Record<(typeof BUILT_IN_NAMES)[number], { mostRows: number; defaults: Choices }> = {
  mnist: { mostRows: MNIST_ROWS.train, defaults: {} },
  "noisy-mnist": {
    mostRows: MNIST_ROWS.train,
    defaults: { k: "10", "weight-decay": "0.005", "linear-ridge": "0.01" },
  },
  "simulated-speech": {
    mostRows: SIMULATED_SHAPE.rows.train,
    defaults: { "weight-decay": "0.003", gain: "1.5" },
  },
  synthetic: {
    mostRows: 1_000_000,
    defaults: { "train-rows": "5000", k: "3", hidden: "64", activation: "relu", "weight-decay": "0.001" },
  },
};

export function usesMnist({ dataset }: Pick<Settings, "dataset">): boolean {
  return dataset === "mnist" || dataset === "noisy-mnist";
}

export function builtInShape({ dataset, "train-rows": rows }: Settings): DataShape {
  if (dataset === "synthetic") return syntheticShape(rows);
  if (dataset === "simulated-speech")
    return { ...SIMULATED_SHAPE, rows: { ...SIMULATED_SHAPE.rows, train: rows } };
  return dataset === "mnist" ? mnistShape(rows) : { ...mnistShape(rows), features: [PIXELS, PIXELS] };
}

export async function loadBuiltIn(settings: Settings, mnist: Mnist): Promise<Dataset> {
  const rotation = rotationOf(settings);
  if (settings.dataset === "simulated-speech") {
    const { folds, fold, seed, "train-rows": rows } = settings;
    const usual = Object.entries(DATA_SETTINGS).map(([name, { type, fallback }]) => [
      name,
      typeof fallback === "string" ? type.parse(fallback) : "",
    ]);
    return (await import("../data/speech/simulated-set")).simulatedSpeech({
      ...Object.fromEntries(usual),
      folds,
      fold,
      seed,
      "train-rows": rows,
    });
  }
  if (settings.dataset === "synthetic") return syntheticData(settings, Math.round(rotation * settings.folds));
  return datasetOf(await mnist.digits(settings["train-rows"], rotation), settings.dataset === "mnist");
}

/** A shard each of training and test digits: enough to draw a saved run, without the download. */
export async function glimpseOfMnist(mnist: Mnist): Promise<Dataset> {
  return datasetOf(
    { train: await mnist.firstShard("train"), dev: null, test: await mnist.firstShard("test") },
    true,
  );
}

function datasetOf(digits: BySplit<Digit[]>, halves: boolean): Dataset {
  const picture = wholePicture(SIDE, halves ? SIDE / 2 : SIDE);
  const rows = mapSplits(digits, (own) => ({
    keys: own.map(({ key }) => key),
    labels: own.map(({ label }) => String(label)),
  }));
  return {
    ...mapSplits(digits, (own) =>
      halves
        ? halvesOf(own)
        : noisyPairs(
            own,
            SPLITS.findIndex((split) => digits[split] === own),
          ),
    ),
    details: { views: [{ picture }, { picture }], rows, fixedTest: true },
  };
}
