/** Whether the components fall into the labels' classes by themselves: k-means, which is told only how many there are. */
import { kmeans } from "ml-kmeans";
import { munkres } from "munkres";
import { Gate } from "../../common/gate";
import { mapInTurn, viewsUpTo } from "../../common/views";
import { levelsOf } from "../../data/columns/sample-columns";
import { evenlySpaced } from "../../data/views";
import {
  matrixOf,
  pickColumns,
  pickRows,
  plusIdentity,
  rowOf,
  sum,
  withColumns,
  type Matrix,
} from "../../math/matrix";
import { times, transposeTimes } from "../../math/products";
import { solved } from "../../math/residuals";
import { componentsOf } from "../../run/components";
import { heldOutCloud, pooledCloud } from "../clouds";
import { cached } from "../fitted-run";
import { MOST_JUDGED_ROWS, samplesOf } from "../held-out";

export interface Clustering {
  /** The share of the rows whose cluster is their label's, under the best one-to-one matching. */
  accuracy: number;
  /** Mutual information over the mean of the two entropies. */
  nmi: number;
  clusters: number;
  components: number;
  rows: number;
}

const [MOST_CLASSES, STARTS, MOST_SEARCHED] = [30, 10, 1000];

/** On view 1's `components`, which are counted from 0. Undefined without classes, or with no component. */
export const clusteringOf = cached(async (fitted, components: number[]): Promise<Clustering | undefined> => {
  const { layers, features, split, settings, gate } = fitted;
  if (split === "train" || components.length === 0 || !features.data.details?.rows[split]?.labels)
    return undefined;
  const held = features.sample(split, MOST_JUDGED_ROWS);
  const {
    samples,
    components: [scores],
  } = (await pooledCloud(fitted)) ?? {
    samples: samplesOf(features, split, held),
    components: await componentsOf(layers.slice(0, 1), features, split, held, gate),
  };
  const known = [...samples.keys()].filter((row) => samples[row].label !== undefined);
  const found = components.filter((j) => j < scores.cols);
  const points = pickColumns(pickRows(scores, known), found);
  return clustered(points, levelsOf(known.map((row) => samples[row].label)), settings.seed, gate);
});

/** The best of several starts on a sample of the rows starts the fit to them all. */
async function kMeans(points: Matrix, count: number, seed: number, gate: Gate) {
  const rows = Array.from({ length: points.rows }, (_, row) => [...rowOf(points, row)]);
  const some = evenlySpaced(rows.length, MOST_SEARCHED).map((row) => rows[row]);
  const starts = await mapInTurn(viewsUpTo(STARTS), async (start) => {
    await gate.pass();
    const { centroids, clusters } = kmeans(some, count, { seed: (seed + start) % 2 ** 31 });
    return {
      centroids,
      cost: sum(some.flatMap((row, i) => row.map((value, j) => (value - centroids[clusters[i]][j]) ** 2))),
    };
  });
  return kmeans(rows, count, {
    initialization: starts.reduce((a, b) => (b.cost < a.cost ? b : a)).centroids,
  });
}

/** The share of the rows in each cluster and label, and the one-to-one matching of those that covers the most. */
function matched(clusters: number[], labels: number[], count: number) {
  const shares = Array.from({ length: count }, () => Array<number>(count).fill(0));
  clusters.forEach((cluster, row) => (shares[cluster][labels[row]] += 1 / labels.length));
  const pairs = munkres(shares.map((each) => each.map((share) => -share)));
  return { shares, pairs, accuracy: sum(pairs.map(([cluster, label]) => shares[cluster][label])) };
}

/** `labels` count from 0. */
export async function clustered(
  points: Matrix,
  labels: number[],
  seed: number,
  gate: Gate,
): Promise<Clustering | undefined> {
  const count = new Set(labels).size;
  if (count < 2 || count > Math.min(MOST_CLASSES, labels.length / 2)) return undefined;
  const { shares, accuracy } = matched((await kMeans(points, count, seed, gate)).clusters, labels, count);
  const entropy = (all: number[]) => -sum(all.map((share) => (share > 0 ? share * Math.log(share) : 0)));
  const apart =
    entropy(shares.map(sum)) + entropy(shares.map((_, label) => sum(shares.map((each) => each[label]))));
  return {
    accuracy,
    nmi: (2 * (apart - entropy(shares.flat()))) / apart,
    clusters: count,
    components: points.cols,
    rows: labels.length,
  };
}

/** In standard deviations. The ridge keeps centres that lie close together from being pulled apart. */
const [RING_RADIUS, RING_RIDGE] = [2.7, 0.02];

/**
 * A flat view of the components in which `count` clusters can all be seen: the linear map that takes k-means' centres
 * nearest to a ring. The labels only put the centres in order, so that they keep their places as training goes on.
 */
export const clusterMapOf = cached(async (fitted, count: number) => {
  const { samples, components, rows } = await heldOutCloud(fitted);
  const points = withColumns(components[0], Math.min(count - 1, components[0].cols));
  if (points.cols === 0) return undefined;
  const names = [...new Set(samples.map(({ label }) => label))].sort();
  const { clusters, centroids } = await kMeans(points, count, fitted.settings.seed, fitted.gate);
  const labels = samples.map(({ label }) => names.indexOf(label));
  const { pairs, accuracy } = matched(clusters, labels, count);
  const centres = matrixOf(count, points.cols, (i, j) => centroids[pairs[i][0]][j]);
  const ring = matrixOf(
    count,
    2,
    (i, j) => RING_RADIUS * (j === 0 ? Math.sin : Math.cos)((2 * Math.PI * pairs[i][1]) / count),
  );
  const gram = plusIdentity(transposeTimes(centres, centres), count * RING_RIDGE);
  const map = solved(gram, transposeTimes(centres, ring));
  return { samples, rows, accuracy, places: times(points, map) };
});
