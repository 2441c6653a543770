/** Whole steps of `tiny` on WebGPU: their waits and dispatches, and their time with and without slow readbacks. */
import { findAdapter } from "../../app/backend/webgpu/device";
import { openWebGpu } from "../../app/backend/webgpu/webgpu-backend";
import { Features } from "../../app/data/features";
import { Mnist } from "../../app/data/mnist/mnist";
import { type Choices, resolveSettings } from "../../app/run/choices";
import type { Host } from "../../app/run/host";
import { Run } from "../../app/run/run";
import { watchTraffic } from "../../tests/gpu-traffic";
import type { Entry } from "./problems";

const LATENCY_MS = 10;

export const STEP_CASES: Record<string, { choices: Choices; latencyMs: number }> = Object.fromEntries(
  Object.entries({
    iteration: {},
    epoch: { optimizer: "adam" },
    "noisy-epoch": { objective: "eckart-young", "input-noise": "0.1", dropout: "0.2", "batch-size": "50" },
  }).flatMap(([name, choices]) => [
    [`${name}-tiny`, { choices, latencyMs: 0 }],
    [`${name}-tiny-latency`, { choices, latencyMs: LATENCY_MS }],
  ]),
);

/** The counts are the fewest of any step, which for L-BFGS is an unscored iteration whose first step is accepted. */
export async function stepEntry(host: Host, name: string): Promise<Entry> {
  const { choices, latencyMs } = STEP_CASES[name];
  // A GPU does a whole step within one submission. A software adapter is made to as well, so that it gives a GPU's counts.
  const backend = await openWebGpu(await findAdapter(host), host, { firstWork: Infinity });
  const settings = resolveSettings({ preset: "tiny", ...choices });
  const { train, dev } = await new Mnist(host.openAsset).load(settings["train-rows"]);
  const run = new Run(settings, new Features({ train, dev, test: null }), backend);
  const [traffic, fewest] = [watchTraffic(latencyMs), { waits: Infinity, dispatches: Infinity }];
  return {
    async run() {
      const { waits, dispatches } = await traffic.during(() => run.advance());
      Object.assign(fewest, {
        waits: Math.min(fewest.waits, waits),
        dispatches: Math.min(fewest.dispatches, dispatches),
      });
    },
    answer: async () => [],
    details: () => fewest,
    dispose() {
      traffic.stop();
      run.dispose();
      backend.close();
    },
  };
}
