/** Linear CCA on the inputs themselves: the baseline. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation } from "../backend/operations";
import type { Gate } from "../common/gate";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import { type Input, writeScaled } from "../data/scaling";
import type { BySplit } from "../data/views";
import { type Matrix, zeros } from "../math/matrix";
import { times } from "../math/products";
import { gated } from "../math/steps";
import { rankInSteps } from "../math/whiten";
import {
  canonicalPairsInSteps,
  correlationsOf,
  correlationsOfProjected,
  type Covariances,
  varyingPairs,
} from "./cca";
import { CovariancePasses, hostCovariances } from "./covariances";
import { type Layer, projection as unitProjection } from "./encoder";
import { uploadPair } from "./upload";

/** Each component's Pearson correlation, on each split. */
export type Scores = BySplit<number[]>;

export interface LinearFit {
  scores: Scores;
  layers: Pair<Layer[]>;
  /** With no ridge: every canonical correlation, however few were asked for, and each view's rank. */
  classical?: { correlations: number[]; ranks: number[] };
}

/** The covariances of some rows, projected first if a projection is given. */
type Measure = (inputs: Pair<Input>, projection?: Pair<Matrix>) => Promise<Covariances>;

/** Up to this many multiply-adds, float64 on the host takes no time to speak of. */
const MODEST_WORK = 5e8;
/** A smaller ridge cannot hide float32's rounding of a covariance. */
const SMALLEST_FLOAT32_RIDGE = 1e-6;

export async function linearCca(
  inputs: BySplit<Pair<Input>>,
  { k, ridge }: { k: number; ridge: Pair<number> },
  backend: Backend,
  gate: Gate,
): Promise<LinearFit> {
  const [{ view: first }, { view: second }] = inputs.train;
  const modest = (first.rows * (first.cols + second.cols) ** 2) / 2 <= MODEST_WORK;
  const measure =
    modest || Math.min(...ridge) < SMALLEST_FLOAT32_RIDGE ? onHost(gate) : onBackend(backend, gate);

  const covariances = await measure(inputs.train);
  const pairs = await gated(varyingPairs(covariances, ridge, Math.min(k, first.rows - 1)), gate);
  const score = async (rows: Pair<Input> | null) =>
    rows && correlationsOfProjected(await measure(rows, [pairs.a1, pairs.a2]));
  const train = correlationsOf(pairs, covariances);
  const rank = (covariance: Matrix) => gated(rankInSteps(covariance, covariances.noise), gate);
  const classical = async () => ({
    correlations: [...(await gated(canonicalPairsInSteps(covariances, ridge), gate)).values],
    ranks: [await rank(covariances.first), await rank(covariances.second)],
  });
  return {
    scores: { train, dev: await score(inputs.dev), test: await score(inputs.test) },
    layers: mapPair([pairs.a1, pairs.a2], (a, view) => [unitProjection(a, covariances, view)]),
    classical: Math.max(...ridge) === 0 ? await classical() : undefined,
  };
}

function onHost(gate: Gate): Measure {
  return (inputs, projection) => {
    const rowsAt = (first: number, count: number) =>
      mapPair(inputs, (input, view) => {
        const rows = zeros(count, input.view.cols);
        writeScaled(input, first, count, rows.values, rows.cols);
        return projection ? times(rows, projection[view]) : rows;
      });
    const cols = mapPair(inputs, (input, view) => (projection?.[view] ?? input.view).cols);
    return hostCovariances(inputs[0].view.rows, cols, rowsAt, gate);
  };
}

function onBackend(backend: Backend, gate: Gate): Measure {
  return async (inputs, projection) => {
    const widestRow = Math.max(...inputs.map(({ view }) => view.cols));
    const shape = { rows: inputs[0].view.rows, largestMatrix: widestRow ** 2, widestRow };
    const workspace = backend.open(backend.chunkRows(shape), gate);
    try {
      return (await (await covariancePasses(workspace, inputs, projection)).measure()).covariances;
    } finally {
      workspace.dispose();
    }
  };
}

async function covariancePasses(workspace: Workspace, inputs: Pair<Input>, projection?: Pair<Matrix>) {
  const { rows, tables } = await uploadPair(workspace, inputs);
  if (!projection) return new CovariancePasses(workspace, rows, tables);

  const weights = Blocks.holding(workspace, projection);
  const outputs = mapPair(projection, ({ cols }) => workspace.table(rows, cols));
  const project = VIEWS.map((v): Operation => ({
    kind: "product",
    input: tables[v],
    weights: weights.blocks[v],
    out: outputs[v],
  }));
  return new CovariancePasses(workspace, rows, outputs, project);
}
