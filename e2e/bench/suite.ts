import type { Backend } from "../../app/backend/backend";
import { findAdapter, isSoftware } from "../../app/backend/webgpu/device";
import { dot } from "../../app/math/matrix";
import { openBackend, type Host } from "../../app/run/host";
import { ALGEBRA, algebraEntry } from "./algebra";
import { jaxPeer } from "./jax-peer";
import { labEntry } from "./lab-entry";
import { peerEntry } from "./peer-entry";
import { CASES, type Entry, type Problem } from "./problems";
import { STEP_CASES, stepEntry } from "./round-trips";
import { tfjsPeer } from "./tfjs-peer";
import { timeInTurns } from "./timing";

export const CONTENDERS = ["dcca-lab", "jax-js", "tfjs"];

export const CASE_NAMES = [...Object.keys(CASES), ...Object.keys(STEP_CASES), ALGEBRA];

export interface Request {
  backend: Backend["name"];
  /** With none, every case that suits the device. */
  cases?: string[];
  contenders: string[];
}

export interface Measurement extends ReturnType<Entry["details"]> {
  case: string;
  backend: Backend["name"];
  contender: string;
  adapter: string;
  medianMs: number;
  runs: number;
}

/** Float32 sums in different orders, magnified by whitening, differ by less than this share of the answer. */
const AGREEMENT = 2e-3;
const ROUNDING = 1e-4;

const norm = (values: Float64Array) => Math.sqrt(dot(values, values));

export async function runSuite(
  host: Host,
  request: Request,
  log: (line: string) => void,
): Promise<Measurement[]> {
  const backend = await openBackend(host, request.backend);
  const software = backend.name === "webgpu" && isSoftware(await findAdapter(host));
  const hardware = backend.name === "webgpu" && !software;
  const trialRows = software ? 512 : hardware ? Infinity : 4096;
  const enter: Record<string, (problem: Problem) => Promise<Entry>> = {
    "dcca-lab": (problem) => labEntry(backend, problem),
    "jax-js": async (problem) => peerEntry(await jaxPeer(backend.name), problem, trialRows),
    tfjs: async (problem) => peerEntry(await tfjsPeer(backend.name), problem, trialRows),
  };

  const measurements: Measurement[] = [];
  const slow = Object.keys(CASES).filter((name) => !hardware && CASES[name].slowOn?.includes(backend.name));
  if (!request.cases && slow.length > 0)
    log(`Slow on ${backend.device}, and run only with --case: ${slow.join(", ")}`);
  for (const name of request.cases ?? CASE_NAMES.filter((each) => !slow.includes(each))) {
    const entries = new Map<string, Entry>();
    if (name === ALGEBRA) {
      if (backend.name === "cpu") entries.set("dcca-lab", await algebraEntry());
    } else if (name in STEP_CASES) {
      if (backend.name === "webgpu") entries.set("dcca-lab", await stepEntry(host, name));
      await entries.get("dcca-lab")?.run();
    } else {
      const problem = await CASES[name].problem(host.openAsset);
      for (const contender of request.contenders.filter(
        (each) => each === "dcca-lab" || !CASES[name].withoutPeers,
      )) {
        log(`${name} on ${backend.name}: warming up ${contender}`);
        const entry = await enter[contender](problem);
        await entry.run();
        entries.set(contender, entry);
      }
      await checkAgreement(name, entries);
    }
    const timings = await timeInTurns([...entries.values()]);
    [...entries].forEach(([contender, entry], index) => {
      const measurement = {
        case: name,
        backend: backend.name,
        contender,
        adapter: backend.device,
        ...timings[index],
      };
      measurements.push({ ...measurement, ...entry.details() });
      log(`${name} on ${backend.name}: ${contender} takes ${measurement.medianMs.toFixed(1)} ms`);
      entry.dispose();
    });
  }
  backend.close();
  return measurements;
}

async function checkAgreement(name: string, entries: Map<string, Entry>): Promise<void> {
  let reference: [string, ArrayLike<number>[]] | undefined;
  for (const [contender, entry] of entries) {
    const answer = await entry.answer();
    const [first, expected] = (reference ??= [contender, answer]);
    const sizes = expected.map((part) => norm(Float64Array.from(part)));
    expected.forEach((part, index) => {
      const error = norm(Float64Array.from(part, (value, i) => value - answer[index][i]));
      // A linear output's bias has a gradient of 0 but for rounding, so its error is set beside that of the layer's weights.
      const vanishes = sizes[index] < ROUNDING * sizes[index - 1];
      const share = error / sizes[vanishes ? index - 1 : index];
      if (!(share <= AGREEMENT))
        throw new Error(`${name}: ${contender} differs from ${first} by ${share} in part ${index}.`);
    });
  }
}
