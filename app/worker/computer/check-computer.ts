/** The text of "Check this computer": conformance checks and a short benchmark on each back end. */
import { version } from "../../../package.json";
import type { Backend } from "../../backend/backend";
import { openCpu } from "../../backend/cpu/cpu-backend";
import { findAdapter, isSoftware } from "../../backend/webgpu/device";
import { describeFailure } from "../../common/errors";
import { counted, formatBytes, formatCount } from "../../common/format";
import { type CheckSize, QUICK_CHECK, selfCheck } from "../../models/self-check";
import type { Host } from "../../run/host";
import { measureSpeed } from "../../run/speed";

const SIZES: CheckSize[] = [
  QUICK_CHECK,
  { rows: 37, chunkRows: 64, width: 5 },
  { rows: 1100, chunkRows: 512, width: 67 },
  { rows: 2049, chunkRows: 4096, width: 258 },
];

/** `onLine` is given each line as it comes. */
export async function checkComputer(host: Host, onLine: (line: string) => void): Promise<void> {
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
  for (const [name, open] of Object.entries(openers)) {
    onLine(`\n${name}`);
    let backend: Backend | undefined;
    try {
      await describe((backend = await open()), (line) => onLine(`  ${line}`));
    } catch (error) {
      onLine(`  ${backend ? "FAILED" : "Not available"}: ${describeFailure(error).message}`);
    } finally {
      backend?.close();
    }
  }
}

async function describe(backend: Backend, onLine: (line: string) => void): Promise<void> {
  onLine(`Device: ${backend.device}`);
  for (const size of SIZES) {
    const checks = await selfCheck(backend, size);
    const [failed, subject] = [
      checks.filter(({ passed }) => !passed),
      `${formatCount(size.rows)} rows and ${size.width} units`,
    ];
    for (const { name, error } of failed)
      onLine(`FAILED with ${subject}: ${name} is off by ${error.toExponential(1)}`);
    if (failed.length === 0)
      onLine(
        `Passed ${checks.length} checks with ${subject}. The largest error is ${Math.max(...checks.map(({ error }) => error)).toExponential(1)}.`,
      );
  }
  const { dense, ink, wait } = await measureSpeed(backend);
  onLine(
    `Speed: ${((2 * dense) / 1e9).toFixed(1)} GFLOP/s on dense rows, and ${((2 * ink) / 1e9).toFixed(1)} on rows like digits. A readback takes ${(1000 * wait).toFixed(1)} ms.`,
  );
}
