/** What training will do and cost, from the settings and the data's shape alone. */
import { mostChunkRows, padded, storedLength } from "../../backend/layout";
import type { Views } from "../../common/views";
import type { DataShape } from "../../data/dataset";
import { sum } from "../../math/matrix";
import { gridSize, patchCount } from "../../math/patches";
import {
  layerShapes,
  multiplyAdds,
  parameterCount,
  parameterShapes,
  type LayerShape,
} from "../../models/network";
import { ADAM_VECTORS } from "../../optimize/adam";
import { LBFGS_VECTORS } from "../../optimize/lbfgs-size";
import type { CommonSettings } from "../common-settings";
import { componentsFor, OVERHEAD, type Pace } from "../method";
import { candidates } from "./input-noise";
import { gridInUse, lengthSetting, type DeepSettings } from "./settings";

/** Hidden values beyond this are computed again on the way back, not kept. */
const HIDDEN_BUDGET_BYTES = 800e6;

const TYPICAL_CHUNK_ROWS = 4096;
/** The float64 algebra of one evaluation. */
const SECONDS_PER_EVALUATION = 0.01;
/** A step that needs none of that still has to be set going. */
const SECONDS_PER_DEVICE_STEP = 0.003;
/** Scoring dev rows may add this share to the cost of training. */
const SCORING_SHARE = 0.07;
/** An evaluation this small is over so soon that a smooth curve matters more than the cost of scoring. */
const SLIGHT_WORK = 1e9;

/** With Adam, the curves come from a final CCA on at most this many training rows. */
export const CURVE_ROWS = 10_000;

/** A trial of a noise level is as long as the run, or else has about this many steps. */
const TRIAL_STEPS = 700;

export interface Plan {
  k: number;
  /** The rows in one evaluation of the deep objective. */
  batchRows: number;
  networks: Views<LayerShape[]>;
  weights: number;
  keepHidden: boolean;
  /** The most that the run holds on the back end at one time, roughly. */
  bytes: number;
  /** Dev rows are scored after every so many iterations. */
  scoreEvery: number;
  pretrainRows: number;
  /** The trials that choose the input noise. They have no epochs if there is nothing to choose, or no dev rows to choose on. */
  trials: { count: number; epochs: number };
  /** Multiply-adds in taking every training row through the networks and back. */
  evaluationWork: number;
}

export function planNetworks(settings: DeepSettings & CommonSettings, shape: DataShape): Plan {
  const [{ rows, features }, k] = [shape, componentsFor(settings, shape)];
  const networks = features.map((inputs, view) =>
    shape.outcome?.isView && view === features.length - 1
      ? layerShapes([inputs, k], "linear", "linear")
      : layerShapes(
          [gridInUse(settings, shape, view) ?? inputs, ...settings.hidden[view], k],
          settings.activation,
          settings["output-activation"],
        ),
  );
  const layers = networks.flat();
  const weights = parameterCount(layers);
  const hiddenWidth = sum(
    networks
      .flatMap((each) => each.slice(0, -1))
      .map(({ outputs, convolution }) => patchCount(convolution) * padded(outputs)),
  );
  const patchWidth = sum(
    layers.map(({ inputs, convolution }) => (convolution ? patchCount(convolution) * padded(inputs) : 0)),
  );
  const inputWidth = sum(
    networks.map(([{ inputs, convolution }]) => padded(convolution ? gridSize(convolution) : inputs)),
  );
  const chunkRows = Math.min(
    TYPICAL_CHUNK_ROWS,
    patchWidth > 0 ? mostChunkRows(chunkShape(layers).widestRow) : Infinity,
  );
  const adam = settings.optimizer === "adam";
  const batchRows = adam ? Math.min(settings["batch-size"], rows.train) : rows.train;
  const keepHidden = 4 * batchRows * hiddenWidth <= HIDDEN_BUDGET_BYTES;

  const floats =
    (rows.train + rows.dev + rows.test) * (inputWidth + 2 * padded(k)) +
    (keepHidden ? batchRows : chunkRows) * hiddenWidth +
    chunkRows * (hiddenWidth + patchWidth + 10 * padded(k)) +
    ((adam ? ADAM_VECTORS : LBFGS_VECTORS) + 3) * storedLength(parameterShapes(layers));

  const pretrainRows = Math.min(settings["pretrain-rows"], rows.train);
  // A layer's autoencoder holds its input, clean and noisy, and its output.
  const pretrainingFloats = (settings["pretrain-iterations"] > 0 ? layers : []).map(
    (layer) =>
      (pretrainRows + TYPICAL_CHUNK_ROWS) * (2 * padded(layer.inputs) + padded(layer.outputs)) +
      (LBFGS_VECTORS + 3) * storedLength(parameterShapes([layer])),
  );

  // Each layer costs a product forward, one for its weights' gradient, and one to pass the gradient down.
  const evaluationWork =
    rows.train * (3 * multiplyAdds(layers) - multiplyAdds(networks.map(([first]) => first)));
  const affordable = Math.ceil((rows.dev * multiplyAdds(layers)) / (SCORING_SHARE * evaluationWork));
  const count = candidates(settings).length;
  const trialEpochs = Math.min(settings.epochs, Math.ceil(TRIAL_STEPS / Math.floor(rows.train / batchRows)));
  return {
    trials: { count, epochs: count > 1 && rows.dev > 0 ? trialEpochs : 0 },
    k,
    batchRows,
    networks,
    weights,
    keepHidden,
    bytes: 4 * Math.max(floats, ...pretrainingFloats),
    scoreEvery: adam ? 1 : Math.max(1, Math.min(affordable, evaluationWork < SLIGHT_WORK ? 2 : 10)),
    pretrainRows,
    evaluationWork,
  };
}

/** Multiply-adds in one evaluation of a layer's autoencoder, which takes five products. */
export function pretrainingWork({ pretrainRows }: Plan, { inputs, outputs }: LayerShape): number {
  return 5 * pretrainRows * inputs * outputs;
}

export function chunkShape(layers: LayerShape[]): { largestMatrix: number; widestRow: number } {
  return {
    largestMatrix: Math.max(
      ...layers.map(({ inputs, outputs, convolution }) => patchCount(convolution) * inputs * outputs),
    ),
    widestRow: Math.max(
      ...layers.map(
        ({ inputs, outputs, convolution }) => patchCount(convolution) * Math.max(inputs, outputs),
      ),
    ),
  };
}

export function trainingSeconds(
  settings: DeepSettings & CommonSettings,
  shape: DataShape,
  pace: Pace,
): number {
  const [plan, rows] = [planNetworks(settings, shape), shape.rows.train];
  const firstLayers =
    2 * rows * parameterCount(plan.networks.flatMap(([first]) => (first.convolution ? [] : first)));
  const pass = firstLayers / pace.inputs + (plan.evaluationWork - firstLayers) / pace.dense;
  const [adam, steps] = [settings.optimizer === "adam", rows / plan.batchRows];
  const onDevice = adam && settings.objective === "eckart-young";
  const waits = 2 + (adam && !onDevice ? steps : 0);
  const pretraining = sum(plan.networks.flat().map((layer) => pretrainingWork(plan, layer))) / pace.dense;
  return (
    (settings[lengthSetting(settings)] + plan.trials.count * plan.trials.epochs) *
      (OVERHEAD * pass +
        steps * (onDevice ? SECONDS_PER_DEVICE_STEP : SECONDS_PER_EVALUATION) +
        waits * (pace.wait ?? 0)) +
    settings["pretrain-iterations"] * OVERHEAD * pretraining
  );
}
