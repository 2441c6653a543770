/** Kernel CCA (§2.1): linear CCA on kernel features. With thousands of features, only the top k pairs are found. */
import type { Backend, Workspace } from "../backend/backend";
import { Blocks } from "../backend/layout";
import type { Operation, Table } from "../backend/operations";
import { badInput, LabError } from "../common/errors";
import type { Gate } from "../common/gate";
import { eachPair, mapInTurn, placeOfPair, type ViewIndex, type Views } from "../common/views";
import type { Input } from "../data/scaling";
import type { BySplit } from "../data/views";
import { leadingVectors } from "../math/leading-vectors";
import { matrixOf, plusIdentity, rowsFrom, scaled, sum, transpose, zeros } from "../math/matrix";
import { tileMaker, type MakeTile } from "../math/tile-jobs";
import { tiledProduct, tiledWhitener, timesLower, type Tiles } from "../math/tiles";
import { covarianceFrom, CovariancePasses, isTooLarge } from "./covariances";
import { fused, projection, type Layer } from "./encoder";
import { designOfPairs, eigenvalueShift } from "./guidance";
import type { LandmarkKernel } from "./kernel";
import { KernelFeatures } from "./kernel-features";
import { kernelWeights, LANDMARK_GROUP } from "./kernel-size";
import { componentLimit, pairCorrelationsOfProjected } from "./multiset";
import { scoresOf, type Scores } from "./scores";

/** A feature is dropped once its neighbours explain all but this share of it, which is float32's rounding. */
const TOLERANCE = 1e-7;

/** The CPU back end still gives a model this large two threads. The run's plan has allowed for their memory. */
const TWO_THREADS_WEIGHTS = 2e7;

/** A weaker component of several views is the rounding of float32. */
const SLIGHTEST = 3e-4;

export interface KernelOptions {
  k: number;
  kernels: Views<LandmarkKernel>;
  /** Eq. 5's r, in feature space. */
  ridge: Views<number>;
  /** Whether the last view is an outcome. */
  guided?: boolean;
}

/** `objective` holds the regularised correlations. */
export async function kernelCca(
  inputs: BySplit<Views<Input>>,
  { k, kernels, ridge, guided }: KernelOptions,
  backend: Backend,
  gate: Gate,
): Promise<{ scores: Scores; objective: number[]; layers: Views<Layer[]> }> {
  const count = sum(kernels[0].landmarks.map(({ rows }) => rows));
  const widest = Math.max(LANDMARK_GROUP, ...inputs.train.map(({ view }) => view.cols + 1));
  async function inWorkspace<T>(rows: number, weights: number, work: (workspace: Workspace) => Promise<T>) {
    // Every group of landmarks has scratch tables, so a row is as wide as all of them.
    const widestRow = Math.max(widest, kernels.length * count);
    const shape = { rows, largestMatrix: widest * Math.max(count, LANDMARK_GROUP), widestRow };
    const workspace = backend.open(backend.chunkRows(shape), gate, { weights });
    return work(workspace).finally(() => workspace.dispose());
  }

  const make = tileMaker(gate, backend.tileWorkers);
  const features = await Promise.all(kernels.map((kernel) => KernelFeatures.fit(kernel, make, gate)));
  // Most of these are sums, of which a thread holds fewer copies than of a network's weights.
  const covariances = await inWorkspace(
    inputs.train[0].view.rows,
    Math.min(kernelWeights(count, widest, kernels.length) / 4, TWO_THREADS_WEIGHTS),
    (workspace) => featureCovariances(workspace, inputs.train, features),
  );
  const scaledRidge = ridge.map((r, view) => r / kernels[view].unit);
  const wanted = Math.min(k, componentLimit(kernels.map(({ dimensions }) => dimensions)));
  const { values, projections } = await topComponents(
    covariances,
    { ridge: scaledRidge, k: wanted, guided },
    make,
    gate,
  );
  if (values.length === 0)
    throw badInput("With this kernel, no row differs from another. Change the bandwidth or the offset.");
  const coefficients = await mapInTurn(projections, (each, view) =>
    timesLower(each, features[view].whitener, make),
  );

  const measure = (rows: Views<Input>) =>
    inWorkspace(rows[0].view.rows, count * (widest + k), async (workspace) => {
      const outputs = rows.map(({ view }) => workspace.table(view.rows, values.length));
      const produce: Operation[] = [];
      for (const v of rows.keys())
        produce.push(...(await features[v].operations(workspace, rows[v], [coefficients[v]], [outputs[v]])));
      const passes = new CovariancePasses(workspace, rows[0].view.rows, outputs, produce);
      return (await passes.measure()).covariances;
    });
  const score = async (rows: Views<Input> | null) => rows && pairCorrelationsOfProjected(await measure(rows));
  const onTrain = await measure(inputs.train);
  const train = pairCorrelationsOfProjected(onTrain);
  const identity = matrixOf(values.length, values.length, (i, j) => Number(i === j));
  return {
    scores: scoresOf({ train, dev: await score(inputs.dev), test: await score(inputs.test) }),
    layers: features.map((map, view) => {
      const [kernel, combination] = map.layers(coefficients[view]);
      return [kernel, fused(combination, projection(identity, onTrain, view))];
    }),
    objective: values,
  };
}

interface TiledCovariances {
  /** Lower triangles. */
  within: Views<Tiles>;
  /** By pair. */
  cross: Tiles[];
}

async function featureCovariances(
  workspace: Workspace,
  inputs: Views<Input>,
  features: Views<KernelFeatures>,
): Promise<TiledCovariances> {
  const { rows } = inputs[0].view;
  const tables = features.map(({ whitener }) => whitener.map(([tile]) => workspace.scratch(tile.rows)));
  const operations: Operation[] = [];
  for (const v of inputs.keys())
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
  const within = covariances.slice(0, inputs.length);
  if (within.flat(2).some((tile) => isTooLarge(tile, 2)))
    throw new LabError(
      "non-finite",
      "The kernel's values overflowed. Lower the degree, or widen the bandwidth.",
    );
  return { within, cross: covariances.slice(inputs.length) };
}

/** As `componentsInSteps`, for the top k alone. A projection has a row for each component. */
async function topComponents(
  { within, cross }: TiledCovariances,
  { ridge, k, guided }: Omit<KernelOptions, "kernels">,
  make: MakeTile,
  gate: Gate,
) {
  // Each matrix is emptied as it is used, since a few of them fill gigabytes.
  const whiteners = await Promise.all(
    within.map((tiles, view) =>
      tiledWhitener(
        tiles.splice(0).map((row, i) => row.with(i, plusIdentity(row[i], ridge[view]))),
        TOLERANCE,
        make,
      ),
    ),
  );
  const t: Tiles[] = [];
  for (const [pair, [w1, w2]] of eachPair(whiteners).entries())
    t.push(await tiledProduct(w1, await tiledProduct(w2, cross[pair].splice(0), make), make));

  const { values, vectors } = await (t.length === 1
    ? singularPairs(t[0], k, make, gate)
    : eigenvectors(t, whiteners, { k, guided }, gate));
  return {
    values,
    projections: await mapInTurn(vectors, (each, view) => timesLower(each, whiteners[view], make)),
  };
}

const transposed = (tiles: Tiles): Tiles => tiles[0].map((_, j) => tiles.map((row) => transpose(row[j])));

/** For two views, through the leading eigenvectors of T · T′. */
async function singularPairs(t: Tiles, k: number, make: MakeTile, gate: Gate) {
  const { values, vectors: u } = await leadingVectors(await tiledProduct(t, t, make), k, gate);
  // T′u is v times its singular value. A correlation does not depend on that scale.
  const [v] = await tiledProduct([u], transposed(t), make);
  return { values: values.map(Math.sqrt), vectors: [u, v] };
}

/** For more views, of the matrix that has each pair's T off its diagonal. With its diagonal raised, it has no negative eigenvalue. */
async function eigenvectors(
  t: Tiles[],
  whiteners: Views<Tiles>,
  { k, guided }: Pick<KernelOptions, "k" | "guided">,
  gate: Gate,
) {
  const [design, shift] = [
    designOfPairs(whiteners.length, guided),
    eigenvalueShift(whiteners.length, guided),
  ];
  const sizes = whiteners.map((tiles) => tiles.map(([{ rows }]) => rows));
  const block = (i: ViewIndex, j: ViewIndex): Tiles => {
    if (i === j)
      return sizes[i].map((rows, a) =>
        sizes[i].map((cols, b) => (a === b ? plusIdentity(zeros(rows, cols), shift) : zeros(rows, cols))),
      );
    const pair = placeOfPair(sizes.length, [i, j]);
    const between =
      design[pair] === 1 ? t[pair] : t[pair].map((row) => row.map((tile) => scaled(tile, design[pair])));
    return i < j ? between : transposed(between);
  };
  const whole = sizes.flatMap((ofView, i) => {
    const blocks = sizes.map((_, j) => block(i, j));
    return ofView.map((_, row) => blocks.flatMap((tiles) => tiles[row]));
  });
  const found = await leadingVectors(whole, k, gate);
  const values = found.values
    .map((value) => (value - shift) / (sizes.length - 1))
    .filter((value) => value > SLIGHTEST);
  const tiles = found.vectors.map((tile) => rowsFrom(tile, 0, values.length));
  return { values, vectors: sizes.map(({ length }) => tiles.splice(0, length)) };
}
