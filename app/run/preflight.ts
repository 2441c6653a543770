/** What can be said of a run before it starts, from its settings and its data's shape. */
import { LabError } from "../common/errors";
import { formatBytes } from "../common/format";
import { gridsOf, type DataShape } from "../data/dataset";
import { builtInOf } from "../data/sets/registry";
import { sum } from "../math/matrix";
import { inSentence, METHODS, methodsOf, titleOf } from "../methods/registry";
import { resolveSettings, type Choices } from "./choices";
import type { DataSummary } from "./data-summary";
import { MOST_ROWS, type Settings } from "./settings-table";

/** Undefined for a method that is fitted in one go. */
export function scheduleOf(settings: Settings) {
  return METHODS[settings.method].schedule?.(settings);
}

/** Undefined for a user's data that has not been prepared. */
export function shapeFor(settings: Settings, summary?: DataSummary): DataShape | undefined {
  const set = builtInOf(settings);
  if (!set) return summary?.shape;
  const shape = set.shape(settings["train-rows"]);
  return { ...shape, ...gridsOf(shape.features.map(() => set.picture)) };
}

/** The best correlations that any method can reach, where they are known. Shuffled pairs have none to find. */
export function ceilingOf(settings: Settings, k = settings.k): number[] | undefined {
  const ceiling = builtInOf(settings)?.ceiling?.(settings, k);
  return settings["shuffle-pairs"] === "yes" ? ceiling?.map(() => 0) : ceiling;
}

/** Refuses a run that cannot work, before anything is loaded or allocated for it. */
export function checkRun(settings: Settings, shape: DataShape, memoryLimit: number): void {
  const methods = methodsOf(settings);
  for (const method of methods) METHODS[method].check?.(settings, shape);

  const beside = methods.filter((each) => each !== settings.method && METHODS[each].baseline === "beside");
  const together = [settings.method, ...(scheduleOf(settings) ? beside : [])];
  for (const stage of [together, ...methods.map((method) => [method])]) {
    const needs = stage.map((method) => METHODS[method].memory(settings, shape));
    const bytes = sum(needs.map((each) => each.bytes));
    if (bytes <= memoryLimit) continue;
    const company = stage.slice(1).map((method) => `, with ${inSentence(method)} beside it,`);
    throw new LabError(
      "out-of-memory",
      `${titleOf(stage[0])}${company.join("")} needs about ${formatBytes(bytes)} of memory, and this computer can spare ` +
        `${formatBytes(memoryLimit)}. Use ${needs.map(({ advice }) => advice).join(", ")} or fewer training rows.`,
    );
  }
}

/** The training rows that the data has, however few the choices use. */
export function mostRowsFor(choices: Choices, summary?: DataSummary): number {
  return resolveSettings({ ...choices, "train-rows": String(MOST_ROWS) }, summary)["train-rows"];
}

/** Multiply-adds a second of a modest computer, and the seconds of a readback and of a GPU's start. They are fixed, so that a run repeats. */
const NOMINAL = {
  cpu: { dense: 5e10, inputs: 5e10, host: 1e10 },
  gpu: { dense: 5e11, inputs: 5e11, host: 1e10, wait: 0.005 },
  startSeconds: 0.5,
};

/** Under `auto`, a job goes to the CPU if it is so small that a GPU's waits would outweigh its speed. */
export function backendFor(settings: Settings, shape: DataShape | undefined): Settings["backend"] {
  if (settings.backend !== "auto" || !shape) return settings.backend;
  const [onCpu, onGpu] = [NOMINAL.cpu, NOMINAL.gpu].map((pace) =>
    METHODS[settings.method].seconds(settings, shape, pace),
  );
  return onGpu + NOMINAL.startSeconds < onCpu ? "auto" : "cpu";
}
