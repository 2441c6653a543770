import { mapPair, type Pair, BOTH_VIEWS } from "../../common/pair";
import type { Dataset } from "../../data/dataset";
import { at, type Matrix, matrixOf, meansOf, sum } from "../../math/matrix";
import { times } from "../../math/products";
import { Random } from "../../math/random";
import { largest } from "../../math/statistics";
import { type Layer, outputsOf } from "../../models/encoder";
import { agreement } from "../../models/objectives/agreement";
import { barlowTwins } from "../../models/objectives/barlow-twins";
import { infonce } from "../../models/objectives/infonce";
import type { Choices } from "../../run/choices";
import { covariancesOf } from "./toy-data";

/** Lesson 9's data, its four runs, and the measure that each objective lives by. */

export const OUTPUTS = 12;
export const EPOCHS = 30;
export const BATCHES = [25, 50, 100, 200];
const [CAUSES, FEATURES] = [16, 32];

export const RACERS = ["agreement", "trace-norm", "barlow-twins", "infonce"] as const;
export type Racer = (typeof RACERS)[number];

/** Each view mixes the same causes, some of them faintly, and bends the mixture. */
export function mixtures(): Dataset {
  const split = (count: number, key: number) => {
    const random = new Random(9, key);
    const causes = matrixOf(count, CAUSES, (_, j) => 0.88 ** j * random.normal());
    return mapPair(BOTH_VIEWS, (view) => {
      const source = new Random(9, 0, view);
      const mixing = matrixOf(CAUSES, FEATURES, () => 0.6 * source.normal());
      const mixed = times(causes, mixing);
      return {
        ...mixed,
        values: mixed.values.map((each) => Math.tanh(each) + 0.4 * Math.abs(each) + 0.75 * random.normal()),
        unit: 1,
      };
    });
  };
  return { train: split(1400, 1), dev: split(400, 2), test: null };
}

export function choicesOfRacer(objective: Racer, batch: number): Choices {
  return {
    method: "dcca",
    baselines: "none",
    objective,
    optimizer: "adam",
    k: String(OUTPUTS),
    hidden: "48",
    activation: "relu",
    epochs: String(EPOCHS),
    "batch-size": String(batch),
    "learning-rate": "0.02",
    "weight-decay": "0.001",
    gain: "1",
  };
}

/** The networks' own outputs on the new rows, before the final CCA. */
export function alignedOutputs({ train, dev }: Dataset, layers: Pair<Layer[]>): Pair<Matrix> {
  return mapPair(layers, (encoder, view) => {
    const [{ values: means }, rows] = [meansOf(train[view] as Matrix), dev![view] as Matrix];
    const centred = matrixOf(rows.rows, rows.cols, (i, j) => at(rows, i, j) - means[j]);
    return outputsOf(encoder.slice(0, -1), centred).at(-1)!;
  });
}

/** Under each objective's name, the measure that it pursues. `correlations` are the final CCA's. */
export function measuresOf(outputs: Pair<Matrix>, correlations: number[]): Record<Racer, number> {
  const covariances = covariancesOf(outputs);
  const options = { ridge: [1e-4, 1e-4] as const, redundancy: 1, temperature: 0.1 };
  return {
    agreement: agreement(covariances, options).loss,
    "trace-norm": sum(correlations),
    "barlow-twins": barlowTwins(covariances, options).loss,
    infonce: infonce(outputs, options).loss,
  };
}

/** For these, less is better. */
export const LOSSES: Racer[] = ["agreement", "barlow-twins", "infonce"];

export function winnerOn(measure: Racer, all: Record<Racer, number>[]): number {
  const merits = all.map((each) => (LOSSES.includes(measure) ? -1 : 1) * each[measure]);
  return largest(Float64Array.from(merits), 1)[0];
}
