/** The text of "Check this computer": conformance checks and a short benchmark on each back end. */
import { version } from "../../../package.json";
import type { Backend } from "../../backend/backend";
import { openCpu } from "../../backend/cpu/cpu-backend";
import { findAdapter, isSoftware } from "../../backend/webgpu/device";
import { describeFailure } from "../../common/errors";
import { counted, formatBytes, formatCount, toTwoDigits } from "../../common/format";
import { Features } from "../../data/features";
import { Mnist } from "../../data/mnist/mnist";
import { QUICK_CHECK, selfCheck, type CheckSize } from "../../models/self-check";
import { resolveSettings } from "../../run/choices";
import type { Host } from "../../run/host";
import { Run } from "../../run/run";
import { measureSpeed } from "../../run/speed";

const SIZES: CheckSize[] = [
  QUICK_CHECK,
  { rows: 37, chunkRows: 64, width: 5 },
  { rows: 1100, chunkRows: 512, width: 67 },
  { rows: 2049, chunkRows: 4096, width: 258 },
];

/** The run is timed for this many iterations, or for as many as fit in this time. */
const [ITERATIONS, MOST_SECONDS] = [10, 3];

/** An iteration's seconds, if a run could be timed. */
type Outcome = { passed: boolean; seconds?: number } | undefined;

/** `onLine` is given each line as it comes. Returns the conclusion. */ export async function checkComputer(
  host: Host,
  mnist: Mnist,
  onLine: (line: string) => void,
): Promise<string> {
  onLine(`DCCA Lab ${version}`);
  onLine(navigator.userAgent);
  onLine(`${counted(host.cores, "thread")}, and ${formatBytes(host.memoryLimit)} of memory for a run`);
  const openers = {
    CPU: () => openCpu(host),
    // The usual check on opening is passed by, so that a faulty GPU shows all that is wrong with it.
    async WebGPU() {
      const adapter = await findAdapter(host);
      if (isSoftware(adapter))
        onLine("  This adapter only imitates a GPU, so the automatic choice is the CPU.");
      return (await import("../../backend/webgpu/webgpu-backend")).openWebGpu(adapter, host);
    },
  };
  const outcomes: Outcome[] = [];
  for (const [name, open] of Object.entries(openers)) {
    let outcome: Outcome;
    onLine(`\n${name}`);
    let backend: Backend | undefined;
    try {
      outcome = await describe((backend = await open()), mnist, (line) => onLine(`  ${line}`));
    } catch (error) {
      outcome = backend && { passed: false };
      onLine(`  ${backend ? "FAILED" : "Not available"}: ${describeFailure(error).message}`);
    } finally {
      backend?.close();
    }
    outcomes.push(outcome);
  }
  return conclusionOf(outcomes[0], outcomes[1]);
}

export function conclusionOf(cpu: Outcome, gpu: Outcome): string {
  if (!cpu?.passed) return "The CPU back end does not work here, so do not trust this browser's results.";
  if (!gpu) return "The CPU computes correctly. There is no GPU that the lab can use.";
  if (!gpu.passed) return "The CPU computes correctly. The GPU does not, so use the CPU.";
  if (!cpu.seconds || !gpu.seconds) return "The CPU and the GPU both compute correctly.";
  const [ratio, order] =
    gpu.seconds < cpu.seconds ? [cpu.seconds / gpu.seconds, "GPU"] : [gpu.seconds / cpu.seconds, "CPU"];
  return `The CPU and the GPU both compute correctly, and the ${order} trains the classroom preset ${toTwoDigits(ratio)} times as fast.`;
}

/** The first iteration also compiles and uploads, so it is not counted. */
async function secondsPerIteration(backend: Backend, mnist: Mnist): Promise<number> {
  const settings = resolveSettings({ preset: "classroom" });
  const { train } = await mnist.load(settings["train-rows"]);
  const run = new Run(settings, new Features({ train, dev: null, test: null }), backend);
  try {
    await run.advance();
    const start = performance.now();
    const seconds = () => (performance.now() - start) / 1000;
    let count = 0;
    for (; count < ITERATIONS && seconds() < MOST_SECONDS; count++) await run.advance();
    return seconds() / count;
  } finally {
    run.dispose();
  }
}

async function describe(backend: Backend, mnist: Mnist, onLine: (line: string) => void): Promise<Outcome> {
  let passed = true;
  onLine(`Device: ${backend.device}`);
  for (const size of SIZES) {
    const checks = await selfCheck(backend, size);
    const [failed, subject] = [
      checks.filter(({ passed }) => !passed),
      `${formatCount(size.rows)} rows and ${size.width} units`,
    ];
    passed &&= failed.length === 0;
    for (const { name, error } of failed)
      onLine(`FAILED with ${subject}: ${name} is off by ${error.toExponential(1)}`);
    if (failed.length === 0)
      onLine(
        `Passed ${checks.length} checks with ${subject}, all within ${Math.max(...checks.map(({ error }) => error)).toExponential(1)}.`,
      );
  }
  const { dense, ink, wait } = await measureSpeed(backend);
  onLine(
    `Speed: ${((2 * dense) / 1e9).toFixed(1)} GFLOP/s on dense rows, and ${((2 * ink) / 1e9).toFixed(1)} on rows like digits.`,
  );
  onLine(`A readback takes ${(1000 * wait).toFixed(1)} ms.`);
  if (!passed) return { passed };
  try {
    const seconds = await secondsPerIteration(backend, mnist);
    onLine(
      `Training: an iteration of the classroom preset takes ${formatCount(Math.round(1000 * seconds))} ms.`,
    );
    return { passed, seconds };
  } catch (error) {
    if (describeFailure(error).kind !== "download") throw error;
    onLine("Training was not timed, since the digits could not be loaded.");
    return { passed };
  }
}
