/** Between a run as the lab holds it, and as the file format has it. */
import { METHOD_NAMES } from "../methods/registry";
import { type Choices, checkChoice, formatSettings, resolveSettings, withOwnRidge } from "../run/choices";
import type { RunHeading } from "../run/heading";
import type { Report } from "../run/report";
import { SETTINGS, SETTING_NAMES } from "../run/settings-table";
import { FORMAT, type FileHead, type RunFile, VERSION } from "./format";
import type { Outline, SavedRun } from "./saved-run";

export function toFile(run: SavedRun): RunFile {
  const { settings, choices, label, shape, own, preparations, files, result } = run;
  const { report, encoders, checkpoint } = run.state;
  const { iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration } = report;
  const methods = METHOD_NAMES.filter((method) => report.scores[method]).map((method) => [
    method,
    { scores: report.scores[method], details: report.details[method], hasWeights: Boolean(encoders[method]) },
  ]);
  return {
    format: FORMAT,
    version: VERSION,
    settings: formatSettings(settings),
    choices,
    label,
    shape,
    own,
    finished: report.phase === "finished",
    interrupted: report.interrupted,
    backend: report.backend,
    seconds: report.seconds,
    warnings: report.warnings,
    methods: Object.fromEntries(methods),
    training: {
      ...{ iteration, iterations, unit, converged, curve, pretraining, bestIteration, keptIteration },
      progress: report.progress,
      scoringSeconds: report.scoringSeconds,
    },
    preparations,
    encoders,
    checkpoint,
    files,
    result,
  };
}

export function fromFile(file: RunFile): SavedRun {
  const { preparations, encoders, checkpoint, files, result } = file;
  return {
    ...headingOf(file),
    preparations,
    state: { report: reportOf(file), encoders, checkpoint },
    files,
    result,
  };
}

export function headOf(file: RunFile): FileHead {
  const heavy = ["preparations", "encoders", "checkpoint", "files", "result"];
  return Object.fromEntries(
    Object.entries(file).filter(([name]) => !heavy.includes(name)),
  ) as unknown as FileHead;
}

export function fromHead(head: FileHead): Outline {
  const without = METHOD_NAMES.filter((method) => head.methods[method]?.hasWeights === false);
  return { ...headingOf(head), report: reportOf(head), without };
}

/** A setting that the file lacks takes the value that gives the old behaviour. */
function headingOf(head: FileHead): RunHeading {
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
  const { shape, own, label } = head;
  return { settings, choices: withOwnRidge(choices, settings.method), shape, own, label };
}

function reportOf({
  finished,
  training,
  methods,
  interrupted,
  backend,
  seconds,
  warnings,
}: FileHead): Report {
  const each = <Field extends "scores" | "details">(field: Field) =>
    Object.fromEntries(
      Object.entries(methods).flatMap(([name, own]) => (own[field] ? [[name, own[field]]] : [])),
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
    warnings,
  };
}
