import type { FailureKind } from "../common/errors";
import { formatCount, joinedByAnd } from "../common/format";
import { MOST_VIEWS } from "../common/views";
import type { DataShape } from "../data/dataset";
import { BUILT_IN, BUILT_IN_NAMES } from "../data/sets/registry";
import { SPLITS } from "../data/views";
import { METHOD_NAMES, titleOf } from "../methods/registry";
import { OBJECTIVE_TITLES } from "../models/objectives/names";
import type { Choices } from "../run/choices";
import type { Origin } from "../run/run-spec";

const CHOICE_NAMES: Record<string, string> = {
  ...Object.fromEntries(BUILT_IN_NAMES.map((name) => [name, BUILT_IN[name].title])),
  ...Object.fromEntries(METHOD_NAMES.map((name) => [name, titleOf(name)])),
  ...OBJECTIVE_TITLES,
  both: "Linear and kernel",
  rbf: "RBF",
  poly: "Polynomial",
  own: "Your own files",
  log1p: "log1p",
  clr: "Centred log-ratios (clr)",
  "rank-normal": "Normal scores (rank-normal)",
  drop: "Drop them",
  keep: "Keep them",
  time: "In time order",
  mean: "Training mean",
  columns: "Unit variance",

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

export const clipped = (name: string, most: number) =>
  name.length > most ? `${name.slice(0, most - 1)}…` : name;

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
  "gpu-fault": "The GPU cannot be trusted",
  "non-finite": "The loss blew up",
  interrupted: "The run was stopped",
  unwritable: "Something could not be written",
  unexpected: "Something went wrong",
};

/** The name that pasted cells get, as a file. */
export const PASTED = "Pasted cells";

/** A few files by their names, and many by what they are together. */
export function describeFiles({ files, name }: Origin): string {
  return files.length > 0 && files.length <= MOST_VIEWS + 1 ? joinedByAnd(files) : name;
}

export const CLASSICAL_SPLIT = "100/0/0";
export const CLASSICAL = {
  label: "Classical analysis: fit every row",
  help: "Linear CCA as textbooks give it, with Wilks' test and the coefficients. No rows are held out.",
};
