/** Kernel CCA (§2.1): linear CCA on kernel features. With thousands of features, only the top k pairs are found. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Table } from "../backend/operations";
import { badInput, LabError } from "../common/errors";
import type { Gate } from "../common/gate";
import { eachPair, mapInTurn, type Views } from "../common/views";
import type { Input } from "../data/scaling";
import type { BySplit } from "../data/views";
import { matrixOf, sum, type Matrix } from "../math/matrix";
import { gated } from "../math/steps";
import { tileMaker } from "../math/tile-jobs";
import { timesWhitener, type Tiles } from "../math/tiles";
import { covarianceFrom, CovariancePasses, isTooLarge } from "./covariances";
import { fused, projection, type Layer } from "./encoder";
import type { LandmarkKernel } from "./kernel";
import { areConfirmed, topComponents, type TiledCovariances } from "./kernel-components";
import { KernelFeatures, type KernelRows } from "./kernel-features";
import { kernelWeights, LANDMARK_GROUP } from "./kernel-size";
import { componentLimit, pairCorrelationsOfProjected, type ViewCovariances } from "./multiset";
import { scoresOf, type Scores } from "./scores";

/** The CPU back end still gives a model this large two threads. The run's plan has allowed for their memory. */
const TWO_THREADS_WEIGHTS = 2e7;

export interface KernelOptions {
  k: number;
  kernels: Views<LandmarkKernel>;
  /** Eq. 5's r, in feature space. */
  ridge: Views<number>;
  /** Whether the last view is an outcome. */
  guided?: boolean;
}

export interface KernelFit {
  scores: Scores;
  layers: Views<Layer[]>;
  /** The regularised correlations. */
  objective: number[];
  /** Why the components may not be the best ones. */
  doubt?: "rounding" | "ties";
}

export async function kernelCca(
  inputs: BySplit<Views<Input>>,
  { k, kernels, ridge, guided }: KernelOptions,
  backend: Backend,
  gate: Gate,
): Promise<KernelFit> {
  const count = sum(kernels[0].landmarks.map(({ rows }) => rows));
  const widest = Math.max(LANDMARK_GROUP, ...inputs.train.map(({ view }) => view.cols + 1));
  const make = tileMaker(gate, backend.tileWorkers);
  const features = await Promise.all(kernels.map((kernel) => KernelFeatures.fit(kernel, make)));

  async function onBackend<T>(
    split: Views<Input>,
    weights: number,
    work: (uploaded: Uploaded) => Promise<T>,
  ) {
    const { rows } = split[0].view;
    // Every group of landmarks has a scratch table, so a row is as wide as all of them.
    const widestRow = Math.max(widest, kernels.length * count);
    const shape = { rows, largestMatrix: widest * Math.max(count, LANDMARK_GROUP), widestRow };
    const workspace = backend.open(backend.chunkRows(shape), gate, { weights });
    try {
      const views = await mapInTurn(split, (input, view) => features[view].onRows(workspace, input));
      return await work({ workspace, rows, views });
    } finally {
      workspace.dispose();
    }
  }

  const options = {
    k: Math.min(k, componentLimit(kernels.map(({ dimensions }) => dimensions))),
    ridge: ridge.map((r, view) => r / kernels[view].unit),
    guided,
  };
  // Most of these are sums, of which a thread holds fewer copies than of a network's weights.
  const weights = Math.min(kernelWeights(count, widest, kernels.length) / 4, TWO_THREADS_WEIGHTS);
  const { found, coefficients, onTrain } = await onBackend(inputs.train, weights, async (uploaded) => {
    const found = await topComponents(await featureCovariances(uploaded), options, make, gate);
    if (found.values.length === 0)
      throw badInput("With this kernel, no row differs from another. Change the bandwidth or the offset.");
    const coefficients = await mapInTurn(found.projections, (each, view) =>
      gated(timesWhitener(each, features[view].factor), gate),
    );
    return { found, coefficients, onTrain: await componentCovariances(uploaded, coefficients) };
  });
  const { values, tied } = found;
  // With a ridge, only rounding can take a correlation to 1.
  const rounded = !areConfirmed(found, onTrain, options) || values[0] >= 1;

  const score = (split: Views<Input> | null) =>
    split &&
    onBackend(split, count * (widest + k), async (uploaded) =>
      pairCorrelationsOfProjected(await componentCovariances(uploaded, coefficients)),
    );
  const train = pairCorrelationsOfProjected(onTrain);
  const identity = matrixOf(values.length, values.length, (i, j) => Number(i === j));
  return {
    scores: scoresOf({ train, dev: await score(inputs.dev), test: await score(inputs.test) }),
    layers: features.map((map, view) => {
      const [kernel, combination] = map.layers(coefficients[view]);
      return [kernel, fused(combination, projection(identity, onTrain, view))];
    }),
    objective: values,
    doubt: rounded ? "rounding" : tied ? "ties" : undefined,
  };
}

/** One split's rows on a back end. */
interface Uploaded {
  workspace: Workspace;
  rows: number;
  views: Views<KernelRows>;
}

async function componentCovariances(
  { workspace, rows, views }: Uploaded,
  coefficients: Views<Matrix[]>,
): Promise<ViewCovariances> {
  const outputs = coefficients.map(([tile]) => workspace.table(rows, tile.rows));
  const produce = views.flatMap((view, v) => view.combination(coefficients[v], outputs[v]));
  return (await new CovariancePasses(workspace, rows, outputs, produce).measure()).covariances;
}

async function featureCovariances({ workspace, rows, views }: Uploaded): Promise<TiledCovariances> {
  const features = views.map((view) => view.features());
  const tables = features.map(({ tables }) => tables);
  const operations = features.flatMap(({ operations }) => operations);

  const all = tables.flat();
  const sums = Blocks.forSums(workspace, all);
  all.forEach((input, i) => operations.push({ kind: "row-sum", input, into: sums.blocks[i] }));
  const momentRow = (left: Table, rights: Table[]) => {
    const shapes = rights.map(({ cols }) => [left.cols, cols] as const);
    const packed = new Blocks(workspace, shapes);
    rights.forEach((right, j) => operations.push({ kind: "outer-sum", left, right, into: packed.blocks[j] }));
    return { left, rights, packed };
  };
  const moments = [
    ...tables.map((tiles) => tiles.map((left, i) => momentRow(left, tiles.slice(0, i + 1)))),
    ...eachPair(tables).map(([first, second]) => first.map((left) => momentRow(left, second))),
  ];
  await workspace.compile(rows, operations)();

  const totals = await sums.read();
  const totalOf = (table: Table) => totals[all.indexOf(table)];
  const covariances = moments.map((): Tiles => []);
  for (const [index, tiles] of covariances.entries()) {
    for (const { left, rights, packed } of moments[index]) {
      const products = await packed.read();
      tiles.push(products.map((tile, j) => covarianceFrom(tile, totalOf(left), totalOf(rights[j]), rows)));
    }
  }
  const within = covariances.slice(0, views.length);
  if (within.flat(2).some((tile) => isTooLarge(tile, 2)))
    throw new LabError(
      "non-finite",
      "The kernel's values overflowed. Lower the degree, or widen the bandwidth.",
    );
  return { within, cross: covariances.slice(views.length) };
}
