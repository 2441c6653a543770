/** Linear CCA on the inputs themselves: the baseline. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation } from "../backend/operations";
import type { Gate } from "../common/gate";
import { mapInTurn, type ViewIndex, type Views } from "../common/views";
import { writeScaled, type Input } from "../data/scaling";
import type { BySplit } from "../data/views";
import { sum, zeros, type Matrix } from "../math/matrix";
import { times } from "../math/products";
import { gated } from "../math/steps";
import { rankInSteps } from "../math/whiten";
import { CovariancePasses, hostCovariances } from "./covariances";
import { projection as unitProjection, type Layer } from "./encoder";
import { withOutcomeValue } from "./guidance";
import {
  componentsInSteps,
  pairCorrelations,
  pairCorrelationsOfProjected,
  varyingComponents,
  type ViewCovariances,
} from "./multiset";
import { scoresOf, type Scores } from "./scores";
import { uploadViews } from "./upload";

export interface LinearFit {
  scores: Scores;
  layers: Views<Layer[]>;
  /** For two views with no ridge: every canonical correlation, however few were asked for, and each view's rank. */
  classical?: { correlations: number[]; ranks: number[] };
}

/** The covariances of some rows, projected first if a projection is given. */
type Measure = (inputs: Views<Input>, projection?: Views<Matrix>) => Promise<ViewCovariances>;

/** Up to this many multiply-adds, float64 on the host takes no time to speak of. */
const MODEST_WORK = 5e8;
/** A smaller ridge cannot hide float32's rounding of a covariance. */
const SMALLEST_FLOAT32_RIDGE = 1e-6;

export async function linearCca(
  inputs: BySplit<Views<Input>>,
  { k, ridge, guided }: { k: number; ridge: Views<number>; guided?: boolean },
  backend: Backend,
  gate: Gate,
): Promise<LinearFit> {
  const { rows } = inputs.train[0].view;
  const modest = (rows * sum(inputs.train.map(({ view }) => view.cols)) ** 2) / 2 <= MODEST_WORK;
  const measure =
    modest || Math.min(...ridge) < SMALLEST_FLOAT32_RIDGE ? onHost(gate) : onBackend(backend, gate);

  const covariances = await measure(inputs.train);
  const { weights } = await gated(varyingComponents(covariances, ridge, Math.min(k, rows - 1), guided), gate);
  const score = async (held: Views<Input> | null) =>
    held && pairCorrelationsOfProjected(await measure(held, weights));
  const train = pairCorrelations(weights, covariances);

  const rank = (covariance: Matrix) => gated(rankInSteps(covariance, covariances.noise), gate);
  const classical = async () => ({
    correlations: [...(await gated(componentsInSteps(covariances, ridge, Infinity), gate)).values],
    ranks: [...(await mapInTurn(covariances.within, rank))],
  });
  return {
    scores: scoresOf({ train, dev: await score(inputs.dev), test: await score(inputs.test) }),
    layers: weights.map((a, view) => [unitProjection(a, covariances, view)]),
    classical: ridge.length === 2 && Math.max(...ridge) === 0 ? await classical() : undefined,
  };
}

function onHost(gate: Gate): Measure {
  return (inputs, projection) => {
    const rowsAt = (first: number, count: number) =>
      inputs.map((input, view) => {
        const rows = zeros(count, input.view.cols);
        writeScaled(input, first, count, rows.values, rows.cols);
        return projection ? times(rows, projection[view]) : rows;
      });
    const cols = inputs.map((input, view) => (projection?.[view] ?? input.view).cols);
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

async function covariancePasses(workspace: Workspace, inputs: Views<Input>, projection?: Views<Matrix>) {
  const { rows, tables } = await uploadViews(workspace, inputs);
  if (!projection) return new CovariancePasses(workspace, rows, tables);

  const weights = Blocks.holding(workspace, projection);
  const outputs = projection.map(({ cols }) => workspace.table(rows, cols));
  const project = tables.map((input, v): Operation => ({
    kind: "product",
    input,
    weights: weights.blocks[v],
    out: outputs[v],
  }));
  return new CovariancePasses(workspace, rows, outputs, project);
}

/** An outcome has no ridge to speak of. It gets a token one only so as not to force the others into float64. */
export function ridgeWithOutcome(ridge: Views<number>, outcome: ViewIndex | undefined): Views<number> {
  return withOutcomeValue(ridge, outcome, Math.min(SMALLEST_FLOAT32_RIDGE, ...ridge.slice(0, outcome)));
}
