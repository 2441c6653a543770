/** How good some predictions are on rows that the model had not seen, beside plain baselines. */
import { mapPair, type Pair } from "../../common/pair";
import { byKey, type Views } from "../../common/views";
import { outcomeColumns } from "../../data/outcome";
import {
  centred,
  dot,
  plus,
  sideBySide,
  squaredLengths,
  sum,
  withColumns,
  type Matrix,
} from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp, mean } from "../../math/statistics";
import { STREAMS } from "../../math/streams";
import type { MethodName } from "../../methods/registry";
import { likeliest } from "../../models/predictor";
import type { TestOptions } from "../../statistics/rank-test";
import { RESAMPLES } from "../../statistics/re-pairing";
import type { RowKind } from "../held-out";
import { Arrangement, type Estimate } from "../verdict/evidence";
import type { OutcomeGuesses } from "./guesses";

/** Its score is the balanced accuracy for classes, and otherwise R². */
export interface Assessment {
  rows: number;
  on: RowKind;
  score: Estimate;
  /** What guessing scores. */
  chance: number;
  p: number;
  baselines: {
    /** The same predictor on the features themselves, and how far the components are ahead of it. */
    raw: Estimate;
    gain: Estimate;
    /** Under each view's key, where there are several. */
    views: Record<string, Estimate>;
  };
}

/** What `--json` prints as `prediction`. */
export interface OutcomeAssessment extends Assessment {
  outcome: string;
  classes?: string[];
  accuracy?: number;
  balancedAccuracy?: number;
  /** A row for each true class, and a column for each predicted one. */
  confusion?: number[][];
  r2?: number;
  /** For each view and component: the p-value of its link with the outcome, adjusted for their number. */
  components: Views<number[]>;
}

export interface Testing extends TestOptions {
  rows: Arrangement;
  seed: number;
}

/** A score for any resample, given how often that holds each row. */
type Scorer = (counts: Float64Array) => number;

/** Each column is taken about its own mean. */
export function r2Scorer(truth: Matrix, guesses: Matrix): Scorer {
  const [missed, whole] = [plus(truth, guesses, -1), centred(truth)].map((each) =>
    Float64Array.from(squaredLengths(each)),
  );
  return (counts) => (dot(counts, whole) > 0 ? 1 - dot(counts, missed) / dot(counts, whole) : 0);
}

function balancedScorer(truth: number[], probabilities: Matrix): Scorer {
  const guessed = likeliest(probabilities);
  return (counts) => {
    const [right, all] = [new Float64Array(probabilities.cols), new Float64Array(probabilities.cols)];
    for (let row = 0; row < truth.length; row++) {
      all[truth[row]] += counts[row];
      if (guessed[row] === truth[row]) right[truth[row]] += counts[row];
    }
    return mean([...all.keys()].filter((j) => all[j] > 0).map((j) => right[j] / all[j]));
  };
}

interface Compared {
  scorerOf(guesses: Matrix): Scorer;
  all: Matrix;
  raw: Matrix;
  alone: Record<string, Matrix>;
  /** Some columns of the guesses and of the truth, for the test. `unadjusted` has any covariates left in. */
  tested: Pair<Matrix>;
  unadjusted?: Pair<Matrix>;
  /** For a share of right answers: the chance level. */
  chance?: number;
}

export async function assess(
  { scorerOf, all, raw, alone, tested, unadjusted, chance }: Compared,
  testing: Testing,
): Promise<Assessment> {
  const { rows, seed, pass } = testing;
  const units = rows.units([tested]);
  const scorers = [all, raw, ...Object.values(alone)].map(scorerOf);
  const [random, counts] = [new Random(STREAMS.resampling, seed, 0), new Float64Array(all.rows).fill(1)];
  const draws = scorers.map((): number[] => []);
  for (let draw = 0; draw <= RESAMPLES; draw++) {
    scorers.forEach((scorer, place) => draws[place].push(scorer(counts)));
    counts.fill(0);
    for (let unit = 0; unit < units.length; unit++)
      for (const row of units[random.below(units.length)]) counts[row]++;
    await pass(0);
  }
  const [score, ofRaw, ...ofViews] = draws.map((each): Estimate => {
    const { value, low, high } = rows.estimate(each);
    // Resamples of rows that are all right are all right too. By the rule of three, such rows show less than that.
    return {
      value,
      low: chance === undefined ? low : clamp(Math.min(low, 1 - 3 / units.length), 0, value),
      high: Math.min(1, high),
    };
  });
  const { p } = await rows.test(tested, unadjusted, seed, testing);
  return {
    rows: all.rows,
    on: rows.on,
    score,
    chance: chance ?? 0,
    p: Math.min(...p),
    baselines: {
      raw: ofRaw,
      gain: rows.estimate(draws[0].map((each, draw) => each - draws[1][draw])),
      views: byKey(Object.keys(alone), ofViews),
    },
  };
}

export async function assessOutcome(
  { outcome, truth, raw, methods }: OutcomeGuesses,
  method: MethodName,
  keys: Views<string>,
  testing: Testing,
): Promise<OutcomeAssessment | undefined> {
  if (!methods[method]) return undefined;
  const [{ all, unadjusted, alone, found, expected }, { name, classes }] = [methods[method], outcome];
  const columns = outcomeColumns(outcome, truth);
  // Of two classes, the second says nothing that the first does not.
  const tested = (guesses: Matrix) =>
    mapPair([guesses, columns], (each) => withColumns(each, each.cols === 2 ? 1 : each.cols));
  const assessment = await assess(
    {
      scorerOf: (guesses) => (classes ? balancedScorer(truth, guesses) : r2Scorer(columns, guesses)),
      all,
      raw,
      alone: alone.length > 1 ? byKey(keys.slice(0, alone.length), alone) : {},
      tested: tested(all),
      unadjusted: tested(unadjusted),
      chance: classes && 1 / new Set(truth).size,
    },
    testing,
  );
  const { rows, seed } = testing;
  const { p } = await rows.test([sideBySide(found), sideBySide(expected)], undefined, seed, testing);
  const components = found.map(({ cols }, view) => p.slice(view * cols, (view + 1) * cols));
  if (!classes) return { outcome: name, r2: assessment.score.value, ...assessment, components };

  const confusion = classes.map(() => classes.map(() => 0));
  likeliest(all).forEach((guess, row) => confusion[truth[row]][guess]++);
  const accuracy = sum(confusion.map((counts, j) => counts[j])) / truth.length;
  return {
    outcome: name,
    classes,
    accuracy,
    balancedAccuracy: assessment.score.value,
    confusion,
    ...assessment,
    components,
  };
}
