/** Between a run as the lab holds it, and as the file format has it. */
import { METHOD_NAMES } from "../methods/registry";
import { checkChoice, type Choices, formatSettings, resolveSettings, withMethodRidge } from "../run/choices";
import type { RunSpec } from "../run/run-spec";
import type { RunState } from "../run/run-state";
import { SETTING_NAMES, SETTINGS } from "../run/settings-table";
import { type FileHead, FORMAT, type RunFile, VERSION } from "./format";
import type { RunListing, SavedRun } from "./saved-run";

export function toFile(run: SavedRun): RunFile {
  const { settings, choices, label, shape, userData, crossValidation, preprocessors, files, result } = run;
  const { state, encoders, predictors, checkpoint } = run.fit;
  const { iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration } = state;
  const methods = METHOD_NAMES.filter((method) => state.scores[method]).map((method) => [
    method,
    { scores: state.scores[method], details: state.details[method], hasWeights: Boolean(encoders[method]) },
  ]);
  return {
    format: FORMAT,
    version: VERSION,
    settings: formatSettings(settings),
    choices,
    label,
    shape,
    own: userData,
    crossValidation,
    finished: state.phase === "finished",
    interrupted: state.interrupted,
    backend: state.backend,
    seconds: state.seconds,
    diagnostics: state.diagnostics,
    methods: Object.fromEntries(methods),
    training: {
      ...{ iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration },
      progress: state.progress,
      scoringSeconds: state.scoringSeconds,
    },
    preprocessors,
    encoders,
    predictors,
    checkpoint,
    files,
    result,
  };
}

export function fromFile(file: RunFile): SavedRun {
  const { preprocessors, encoders, predictors, checkpoint, files, result } = file;
  return {
    ...specOf(file),
    preprocessors,
    fit: { state: stateOf(file), encoders, predictors, checkpoint },
    files,
    result,
  };
}

export function headOf(file: RunFile): FileHead {
  const heavy = ["preprocessors", "encoders", "predictors", "checkpoint", "files", "result"];
  return Object.fromEntries(
    Object.entries(file).filter(([name]) => !heavy.includes(name)),
  ) as unknown as FileHead;
}

export function fromHead(head: FileHead): RunListing {
  const without = METHOD_NAMES.filter((method) => head.methods[method]?.hasWeights === false);
  return { ...specOf(head), state: stateOf(head), without };
}

/** A setting that the file lacks takes the value that gives the old behaviour. */
function specOf(head: FileHead): RunSpec {
  const [texts, choices]: Choices[] = [{ ...head.settings }, { ...head.choices }];
  for (const [name, text] of [texts, choices].flatMap(Object.entries)) checkChoice(name, text);
  for (const name of SETTING_NAMES) {
    const { formerly, fallback } = SETTINGS[name];
    if (formerly === undefined) continue;
    texts[name] ??= formerly;
    // So that Use settings and Copy command repeat the run, although the default has moved on.
    if (texts[name] !== fallback && (head.own || name !== "data-version")) choices[name] = texts[name];
  }
  const settings = resolveSettings(texts);
  const { shape, own: userData, label, crossValidation } = head;
  return {
    settings,
    choices: withMethodRidge(choices, settings.method),
    shape,
    userData,
    label,
    crossValidation,
  };
}

function stateOf(head: FileHead): RunState {
  const { finished, training, methods, interrupted, backend, seconds, diagnostics } = head;
  const each = <Field extends "scores" | "details">(field: Field) =>
    Object.fromEntries(
      Object.entries(methods).flatMap(([name, entry]) => (entry[field] ? [[name, entry[field]]] : [])),
    );
  return {
    ...training,
    phase: finished ? "finished" : training.curve.length > 0 ? "training" : "fitting",
    scoredIteration: training.curve.findLast(({ dev }) => dev !== undefined)?.iteration,
    scores: each("scores"),
    details: each("details"),
    interrupted,
    backend,
    seconds,
    diagnostics,
  };
}
