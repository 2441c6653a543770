/** Whether the components fall into the labels' classes by themselves: k-means, which is told only how many there are. */
import { kmeans } from "ml-kmeans";
import { munkres } from "munkres";
import { Gate } from "../../common/gate";
import { mapInTurn, viewsUpTo } from "../../common/views";
import { levelsOf } from "../../data/columns/sample-columns";
import { evenlySpaced } from "../../data/views";
import { pickColumns, pickRows, rowOf, sum, type Matrix } from "../../math/matrix";
import { componentsOf } from "../../run/components";
import { pooledCloud } from "../clouds";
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
  const points = pickColumns(
    pickRows(scores, known),
    components.filter((j) => j < scores.cols),
  );
  return clustered(points, levelsOf(known.map((row) => samples[row].label)), settings.seed, gate);
});

/** `labels` count from 0. The best of several starts on a sample of the rows starts the fit to them all. */
export async function clustered(
  points: Matrix,
  labels: number[],
  seed: number,
  gate: Gate,
): Promise<Clustering | undefined> {
  const count = new Set(labels).size;
  if (count < 2 || count > Math.min(MOST_CLASSES, labels.length / 2)) return undefined;
  const rows = labels.map((_, row) => [...rowOf(points, row)]);
  const some = evenlySpaced(rows.length, MOST_SEARCHED).map((row) => rows[row]);
  const starts = await mapInTurn(viewsUpTo(STARTS), async (start) => {
    await gate.pass();
    const { centroids, clusters } = kmeans(some, count, { seed: (seed + start) % 2 ** 31 });
    return {
      centroids,
      cost: sum(some.flatMap((row, i) => row.map((value, j) => (value - centroids[clusters[i]][j]) ** 2))),
    };
  });
  const { clusters } = kmeans(rows, count, {
    initialization: starts.reduce((a, b) => (b.cost < a.cost ? b : a)).centroids,
  });

  const shares = Array.from({ length: count }, () => Array<number>(count).fill(0));
  clusters.forEach((cluster, row) => (shares[cluster][labels[row]] += 1 / rows.length));
  const entropy = (all: number[]) => -sum(all.map((share) => (share > 0 ? share * Math.log(share) : 0)));
  const apart =
    entropy(shares.map(sum)) + entropy(shares.map((_, label) => sum(shares.map((each) => each[label]))));
  return {
    accuracy: sum(
      munkres(shares.map((each) => each.map((share) => -share))).map(
        ([cluster, label]) => shares[cluster][label],
      ),
    ),
    nmi: (2 * (apart - entropy(shares.flat()))) / apart,
    clusters: count,
    components: points.cols,
    rows: rows.length,
  };
}
