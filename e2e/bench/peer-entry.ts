/** A peer's entry, in whichever of its variants proves fastest. */
import { mapPair } from "../../app/common/pair";
import { twoOf } from "../../app/common/views";
import { firstRows } from "../../app/data/dataset";
import type { Matrix } from "../../app/math/matrix";
import type { Peer } from "./peer";
import { peerEvaluation } from "./peer-evaluation";
import type { Variant } from "./peer-layers";
import type { Entry, EvaluationProblem, Problem, ProductProblem } from "./problems";
import { timeOnce } from "./timing";

const CHOICES: Partial<Variant>[] = [
  { pad: 16 },
  { pad: 64 },
  { root: "newton" },
  { fused: true },
  { chunkRows: 10_240 },
  { chunkRows: 512 },
];

/** A convolution costs the peers so much for each row that a few rows tell their variants apart. */
const CONVOLUTION_TRIAL_ROWS = 64;

/** Variants are tried on at most `trialRows` rows. */
export async function peerEntry<T>(peer: Peer<T>, problem: Problem, trialRows: number): Promise<Entry> {
  if (problem.kind === "product") return product(peer, problem);
  const inputs = mapPair(twoOf(problem.inputs), (input) => ({
    ...input,
    view: firstRows(input.view, problem.networks[0][0].convolution ? CONVOLUTION_TRIAL_ROWS : trialRows),
  }));
  return peerEvaluation(peer, problem, await fastestVariant(peer, { ...problem, inputs }));
}

/** Tries each change in turn, and keeps those that help. */
async function fastestVariant<T>(peer: Peer<T>, problem: EvaluationProblem): Promise<Variant> {
  let best = { variant: { pad: 1, root: "closed", fused: false, chunkRows: 2048 } as Variant, ms: Infinity };
  for (const change of [{}, ...CHOICES]) {
    if (Math.min(change.chunkRows ?? 0, best.variant.chunkRows) >= problem.inputs[0].view.rows) continue;
    // A convolution's rows are grids, which padding would break, and it has no cube root.
    if (problem.networks[0][0].convolution && (change.pad ?? change.root)) continue;
    const variant = { ...best.variant, ...change };
    const entry = peerEvaluation(peer, problem, variant);
    const ms = Math.min(await timeOnce(entry), await timeOnce(entry), await timeOnce(entry));
    entry.dispose();
    if (ms < best.ms) best = { variant, ms };
  }
  return best.variant;
}

function product<T>(peer: Peer<T>, { a, b, transposed }: ProductProblem): Entry {
  const upload = ({ rows, cols, values }: Matrix) => peer.array(Float32Array.from(values), rows, cols);
  const operands = [upload(a), upload(b)];
  const multiply = peer.stage((x, y) => [peer.matmul(x, y, transposed)]);
  const corner = peer.stage((x) => [peer.corner(x)]);
  let result: T[] = [];
  return {
    async run() {
      peer.dispose(result);
      result = multiply(...operands);
      const marker = corner(...result);
      await peer.read(marker[0]);
      peer.dispose(marker);
    },
    answer: async () => [await peer.read(result[0])],
    dispose: () => peer.dispose([...operands, ...result]),
    details: () => ({}),
  };
}
