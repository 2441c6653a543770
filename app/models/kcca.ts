/** Kernel CCA (§2.1): linear CCA on kernel features. With thousands of features, only the top k pairs are found. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation, Table } from "../backend/operations";
import { badInput, LabError } from "../common/errors";
import type { Gate } from "../common/gate";
import { mapPair, type Pair, VIEWS } from "../common/pair";
import type { Input } from "../data/scaling";
import type { BySplit } from "../data/views";
import { leadingVectors } from "../math/leading-vectors";
import { type Matrix, matrixOf, plusIdentity, sum, transpose } from "../math/matrix";
import { tiledProduct, tiledWhitener, type Tiles, timesLower } from "../math/tiles";
import { correlationsOfProjected } from "./cca";
import { covarianceFrom, CovariancePasses, isTooLarge } from "./covariances";
import { fused, type Layer, projection } from "./encoder";
import type { LandmarkKernel } from "./kernel";
import { KernelFeatures } from "./kernel-features";
import { kernelWeights, LANDMARK_GROUP } from "./kernel-size";
import type { Scores } from "./linear";

/** A feature is dropped once its neighbours explain all but this share of it, which is float32's rounding. */
const TOLERANCE = 1e-7;

/** The CPU back end still gives a model this large two threads. The run's plan has allowed for their memory. */
const TWO_THREADS_WEIGHTS = 2e7;

export interface KernelOptions {
  k: number;
  kernels: Pair<LandmarkKernel>;
  /** Eq. 5's r, in feature space. */
  ridge: Pair<number>;
}

/** `objective` holds the regularised correlations. */
export async function kernelCca(
  inputs: BySplit<Pair<Input>>,
  { k, kernels, ridge }: KernelOptions,
  backend: Backend,
  gate: Gate,
): Promise<{ scores: Scores; objective: number[]; layers: Pair<Layer[]> }> {
  const count = sum(kernels[0].landmarks.map(({ rows }) => rows));
  const widest = Math.max(LANDMARK_GROUP, ...inputs.train.map(({ view }) => view.cols + 1));
  async function inWorkspace<T>(rows: number, weights: number, work: (workspace: Workspace) => Promise<T>) {
    // Every group of landmarks has scratch tables, so a row is as wide as all of them.
    const widestRow = Math.max(widest, 2 * count);
    const shape = { rows, largestMatrix: widest * Math.max(count, LANDMARK_GROUP), widestRow };
    const workspace = backend.open(backend.chunkRows(shape), gate, weights);
    return work(workspace).finally(() => workspace.dispose());
  }

  const features: Pair<KernelFeatures> = [
    await KernelFeatures.fit(kernels[0], gate),
    await KernelFeatures.fit(kernels[1], gate),
  ];
  // Most of these are sums, of which a thread holds fewer copies than of a network's weights.
  const covariances = await inWorkspace(
    inputs.train[0].view.rows,
    Math.min(kernelWeights(count, widest) / 4, TWO_THREADS_WEIGHTS),
    (workspace) => featureCovariances(workspace, inputs.train, features),
  );
  const scaledRidge = mapPair(ridge, (r, view) => r / kernels[view].unit);
  const wanted = Math.min(k, kernels[0].dimensions, kernels[1].dimensions);
  const { values, projections } = await topPairs(covariances, scaledRidge, wanted, gate);
  if (values.length === 0)
    throw badInput("With this kernel, no row differs from another. Change the bandwidth or the offset.");
  const coefficients: Matrix[][] = [];
  for (const view of VIEWS)
    coefficients.push(await timesLower(projections[view], features[view].whitener, gate));

  const measure = (rows: Pair<Input>) =>
    inWorkspace(rows[0].view.rows, count * (widest + k), async (workspace) => {
      const outputs = mapPair(rows, ({ view }) => workspace.table(view.rows, values.length));
      const produce: Operation[] = [];
      for (const v of VIEWS)
        produce.push(...(await features[v].operations(workspace, rows[v], [coefficients[v]], [outputs[v]])));
      const passes = new CovariancePasses(workspace, rows[0].view.rows, outputs, produce);
      return (await passes.measure()).covariances;
    });
  const score = async (rows: Pair<Input> | null) => rows && correlationsOfProjected(await measure(rows));
  const onTrain = await measure(inputs.train);
  const train = correlationsOfProjected(onTrain);
  const identity = matrixOf(values.length, values.length, (i, j) => Number(i === j));
  return {
    scores: { train, dev: await score(inputs.dev), test: await score(inputs.test) },
    layers: mapPair(features, (map, view) => {
      const [kernel, combination] = map.layers(coefficients[view]);
      return [kernel, fused(combination, projection(identity, onTrain, view))];
    }),
    objective: values,
  };
}

interface TiledCovariances {
  /** Lower triangles. */
  within: Pair<Tiles>;
  cross: Tiles;
}

async function featureCovariances(
  workspace: Workspace,
  inputs: Pair<Input>,
  features: Pair<KernelFeatures>,
): Promise<TiledCovariances> {
  const { rows } = inputs[0].view;
  const tables = mapPair(features, ({ whitener }) => whitener.map(([tile]) => workspace.scratch(tile.rows)));
  const operations: Operation[] = [];
  for (const v of VIEWS)
    operations.push(...(await features[v].operations(workspace, inputs[v], features[v].whitener, tables[v])));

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
    tables[0].map((left) => momentRow(left, tables[1])),
  ];
  await workspace.compile(rows, operations)();

  const totals = await sums.read();
  const totalOf = (table: Table) => totals[all.indexOf(table)];
  const [first, second, cross]: Tiles[] = [[], [], []];
  for (const [index, tiles] of [first, second, cross].entries()) {
    for (const { left, rights, packed } of moments[index]) {
      const products = await packed.read();
      tiles.push(products.map((tile, j) => covarianceFrom(tile, totalOf(left), totalOf(rights[j]), rows)));
    }
  }
  if ([first, second].flat(2).some((tile) => isTooLarge(tile, 2)))
    throw new LabError(
      "non-finite",
      "The kernel's values overflowed. Lower the degree, or widen the bandwidth.",
    );
  return { within: [first, second], cross };
}

/** As `canonicalPairs`, through the leading eigenvectors of T · T′. A projection has a row for each component. */
async function topPairs({ within, cross }: TiledCovariances, ridge: Pair<number>, k: number, gate: Gate) {
  const whiten = (view: number) =>
    tiledWhitener(
      within[view].splice(0).map((row, i) => row.with(i, plusIdentity(row[i], ridge[view]))),
      TOLERANCE,
      gate,
    );
  // Each matrix is emptied as it is used, since a few of them fill gigabytes.
  const [w1, w2] = [await whiten(0), await whiten(1)];
  const t = await tiledProduct(w1, await tiledProduct(w2, cross.splice(0), gate), gate);
  const { values, vectors: u } = await leadingVectors(await tiledProduct(t, t, gate), k, gate);
  // T′u is v times its singular value. A correlation does not depend on that scale.
  const transposed = t[0].map((_, j) => t.map((row) => transpose(row[j])));
  const [v] = await tiledProduct([u], transposed, gate);
  return {
    values: values.map(Math.sqrt),
    projections: [await timesLower(u, w1, gate), await timesLower(v, w2, gate)],
  };
}
