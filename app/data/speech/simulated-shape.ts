import type { DataShape } from "../dataset";

export const SIMULATED_UTTERANCES = 100;
export const SIMULATED_SHAPE: DataShape = {
  rows: { train: 12_000, dev: 4000, test: 4000 },
  features: [273, 112],
};
