import type { FailureKind } from "../common/errors";
import { formatCount } from "../common/format";
import { type DataShape, SPLITS } from "../data/dataset";
import type { Choices } from "../experiment/settings";

const CHOICE_NAMES: Record<string, string> = {
  mnist: "MNIST: left and right halves",
  "noisy-mnist": "Noisy MNIST",
  synthetic: "Synthetic pairs",
  "simulated-speech": "Speech, simulated",
  kcca: "Kernel CCA",
  both: "Linear and kernel",
  rbf: "RBF",
  poly: "Polynomial",
  own: "Your own files",
  log1p: "log1p",
  drop: "Drop the pair",
  mean: "Training mean",
  columns: "Unit variance",
  cca: "Linear CCA",
  dcca: "Deep CCA",
  relu: "ReLU",
  lbfgs: "L-BFGS",
  auto: "Automatic",
  cpu: "CPU",
  webgpu: "WebGPU",
};

/** A setting's value as the page words it: "cube-root" is "Cube root". */
export function nameOf(choice: string): string {
  if (choice.startsWith("speech-")) return choice.replace("speech", "DCCA").replace("-small", ", laptop");
  return CHOICE_NAMES[choice] ?? choice[0].toUpperCase() + choice.slice(1).replaceAll("-", " ");
}

export function describeChoices(choices: Choices): string {
  return Object.entries(choices)
    .map((choice) => choice.join(" "))
    .join(", ");
}

export function describeRows({ rows }: DataShape): string {
  return SPLITS.map((split) => `${formatCount(rows[split])} ${split}`).join(" · ");
}

export const FAILURE_TITLES: Record<FailureKind, string> = {
  "bad-input": "These settings cannot run",
  download: "Something did not load",
  "no-webgpu": "This browser has no WebGPU",
  "no-adapter": "No graphics adapter",
  "no-simd": "This browser is too old",
  "out-of-memory": "Too little memory",
  "device-lost": "The GPU was lost",
  "non-finite": "The loss blew up",
  unexpected: "Something went wrong",
};
