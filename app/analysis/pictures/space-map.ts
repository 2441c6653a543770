/** A flat map of many dimensions, by UMAP (McInnes, Healy and Melville, 2018). Labels take no part in it. */
import { UMAP } from "umap-js";
import type { Gate } from "../../common/gate";
import type { ViewIndex } from "../../common/views";
import { type Matrix, at, matrixOf, rowOf, scaled, sideBySide, sum, unitColumns } from "../../math/matrix";
import { Random } from "../../math/random";
import { mean } from "../../math/statistics";
import type { MethodName } from "../../methods/registry";
import { sharedScore } from "../../models/scores";
import { GALLERY_ROWS, heldOutCloud } from "../clouds";
import { FEWEST_MAPPED, nearest } from "../downstream/neighbours";
import { type FittedRun, fittedMethod, heldOutSplit, remember } from "../fitted-run";
import { samplesOf } from "../held-out";

const NEIGHBOURS = FEWEST_MAPPED;
const EPOCHS = 200;

export interface SpaceMap {
  /** Two columns, each of mean 0, that together fill the plots. */
  places: Matrix;
  /** The share of each row's nearest neighbours, before any flattening, that have its label. */
  purity?: number;
}

/** All the components of one view, or their shared score, as a flat map. With no method, it is of the features themselves. */
export async function mapOf(run: FittedRun, method: MethodName | undefined, view: ViewIndex | "shared") {
  const [{ features, gate }, split, fitted] = [run, heldOutSplit(run), method && fittedMethod(run, method)];
  if (method && !fitted) return undefined;
  return remember(run, fitted?.layers ?? features, `map ${split} ${view}`, async () => {
    const rows = features.sample(split, GALLERY_ROWS);
    const samples = samplesOf(features, split, rows);
    const views = view === "shared" ? features.views : [view];
    const components = fitted && (await heldOutCloud(fitted)).components;
    const points = components
      ? sharedScore(views.map((each) => components[each]))
      : sideBySide(views.map((each) => features.rows(split, each, rows)));
    const labels = samples.map(({ label }) => label);
    const map = await spaceMap(points, labels, gate);
    return map && { ...map, samples, rows: split };
  });
}

/** Undefined if the rows are too few. */
async function spaceMap(
  rows: Matrix,
  labels: (string | undefined)[],
  gate: Gate,
): Promise<SpaceMap | undefined> {
  if (rows.rows <= NEIGHBOURS) return undefined;
  const indices = await nearest(rows, rows, NEIGHBOURS, "Euclidean", gate);
  const distances = indices.map((near, row) =>
    near.map((other) =>
      Math.sqrt(sum(rowOf(rows, row).map((value, j) => (value - at(rows, other, j)) ** 2))),
    ),
  );
  const random = new Random(1);
  const umap = new UMAP({
    nNeighbors: NEIGHBOURS,
    nEpochs: EPOCHS,
    minDist: 0.4,
    random: () => random.uniform(),
  });
  umap.setPrecomputedKNN(indices, distances);
  umap.initializeFit(indices.map((_, row) => [...rowOf(rows, row)]));
  while (umap.step() < EPOCHS) await gate.pass();

  const embedding = umap.getEmbedding();
  const unit = unitColumns(matrixOf(rows.rows, 2, (i, j) => embedding[i][j]));
  const places = scaled(unit, 1.45 * Math.sqrt(rows.rows));
  const alike = indices.flatMap((near, row) =>
    near.filter((other) => other !== row).map((other) => Number(labels[other] === labels[row])),
  );
  const classes = new Set(labels).size;
  return { places, purity: classes > 1 && classes <= rows.rows / NEIGHBOURS ? mean(alike) : undefined };
}
