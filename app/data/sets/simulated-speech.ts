/** Simulated speech. Its synthesiser and its features load when they are first needed. */
import { SIMULATED_SHAPE } from "../speech/simulated-shape";
import type { BuiltIn } from "./built-in";

const code = () => import("../speech/simulated-set");

export const simulatedSpeech: BuiltIn = {
  title: "Speech, simulated",
  settings: {},
  mostRows: SIMULATED_SHAPE.rows.train,
  defaults: { "weight-decay": "0.003", gain: "1.5" },
  start: { dataset: "simulated-speech", preset: "speech-50-2-small" },
  presets: "speech",
  note: "This speech is simulated. Its scores are not a reproduction of the paper's.",
  shape: (train) => ({ ...SIMULATED_SHAPE, rows: { ...SIMULATED_SHAPE.rows, train } }),
  load: async (settings) => (await code()).simulatedRows(settings),
  utterance: async (name) => (await code()).simulatedUtterance(name),
};
