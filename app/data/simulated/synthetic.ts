/**
 * Pairs whose true correlations are known. Each view sees three normal causes through its own noise, and shows each
 * as the distance of a point from the origin of a plane. The point's angle is random: with no spread the points lie
 * on a line, and with a full turn on a ring, where no linear map finds the distance.
 */
import { mapPair, type Pair, BOTH_VIEWS } from "../../common/pair";
import { Random } from "../../math/random";
import { STREAMS } from "../../math/streams";
import type { Dataset, DataShape } from "../dataset";
import { mapSplits, type View } from "../views";

export interface SyntheticOptions {
  /** The spread of the angles, as a share of a full turn. */
  nonlinearity: number;
  "data-noise": number;
  "train-rows": number;
  seed: number;
}

/** Each cause's share of the noise. They are close enough that the causes are the three best components. */
const NOISE_SHARES = [1, 1.15, 1.3];
/** In standard deviations, so that a distance is all but never negative. */
const MEAN_DISTANCE = 4;
const HELD_OUT_ROWS = 5000;
const FEATURES = 2 * NOISE_SHARES.length;

export function syntheticShape(train: number): DataShape {
  return { rows: { train, dev: HELD_OUT_ROWS, test: HELD_OUT_ROWS }, features: [FEATURES, FEATURES] };
}

/** Each fold draws fresh training and dev rows. */
export function syntheticData(options: SyntheticOptions, fold: number): Dataset {
  const streams = { train: 1 + 2 * fold, dev: 2 + 2 * fold, test: 0 };
  const rowsIn = (stream: number) => (stream === streams.train ? options["train-rows"] : HELD_OUT_ROWS);
  const keys = (stream: number) => Array.from({ length: rowsIn(stream) }, (_, row) => stream * 1e6 + row);
  return {
    ...mapSplits(streams, (stream) => syntheticRows(options, rowsIn(stream), [stream])),
    details: {
      views: [{}, {}],
      rows: mapSplits(streams, (stream) => ({ keys: keys(stream) })),
      fixedTest: true,
    },
  };
}

export function syntheticRows(options: SyntheticOptions, rows: number, keys: number[]): Pair<View> {
  const views = mapPair(BOTH_VIEWS, () => ({
    rows,
    cols: FEATURES,
    values: new Float32Array(rows * FEATURES),
    unit: 0.5,
  }));
  const random = new Random(STREAMS.synthetic, options.seed, ...keys);
  for (let row = 0; row < rows; row++) {
    NOISE_SHARES.forEach((share, index) => {
      const [cause, noise] = [random.normal(), share * options["data-noise"]];
      for (const { values } of views) {
        const distance = MEAN_DISTANCE + (cause + noise * random.normal()) / Math.hypot(1, noise);
        const angle = Math.PI * options.nonlinearity * (2 * random.uniform() - 1);
        values.set([distance * Math.cos(angle), distance * Math.sin(angle)], row * FEATURES + 2 * index);
      }
    });
  }
  return views;
}

/**
 * The k largest correlations that any functions of the two views can have. For normal causes they are the products
 * of powers of the causes' own correlations (Mehler's formula).
 */
export function trueCorrelations(noise: number, k: number): number[] {
  let products = [1];
  for (const share of NOISE_SHARES) {
    const correlation = 1 / (1 + (share * noise) ** 2);
    const powers = Array.from({ length: k + 1 }, (_, power) => correlation ** power);
    products = products
      .flatMap((each) => powers.map((power) => each * power))
      .sort((a, b) => b - a)
      .slice(0, k + 1);
  }
  return products.slice(1);
}
