/** How well the other views predict one view, on rows that the model had not seen. */
import { mapPair } from "../../common/pair";
import { byKey, mapInTurn, othersThan, type ViewIndex } from "../../common/views";
import { centred, columnDots, pickColumns, plus, sum } from "../../math/matrix";
import { Random } from "../../math/random";
import { clamp, largest } from "../../math/statistics";
import { predictFrom } from "../../models/predictor";
import { stackedViews } from "../../models/scores";
import { componentsOf } from "../../run/components";
import { predictorOf } from "../../run/fit-predictor";
import { cached } from "../fitted-run";
import { samplesOf } from "../held-out";
import { Arrangement } from "../verdict/evidence";
import { assess, r2Scorer, type Assessment } from "./assessment";
import { rawPredictions } from "./raw-baseline";

export interface ViewPrediction extends Assessment {
  /** The best predicted first. */
  features: { name: string; r2: number; raw: number }[];
  /** Some cells of the view, in standard deviations. */
  points: [truth: number, guess: number][];
}

const [MOST_CELLS, FEWEST_ROWS, MOST_ROWS] = [2e6, 200, 2000];
/** The test takes this many features: those whose predictions vary most, which knows nothing of the true values. */
const MOST_TESTED = 20;
const MOST_POINTS = 1500;

export const viewPredictionOf = cached(
  async (fitted, target: ViewIndex): Promise<ViewPrediction | undefined> => {
    const { method, settings, features, folds, split, gate } = fitted;
    if (split === "train" || !fitted.finished) return undefined;
    const pooled = folds?.on === "out-of-fold" && folds.folds.every(({ fit }) => fit.encoders[method]);
    const all = pooled ? folds.folds : [{ ...fitted, features: async () => features }];
    const most = clamp(
      Math.floor(MOST_CELLS / features.preprocessors[target].names.length),
      FEWEST_ROWS,
      MOST_ROWS,
    );
    const parts = await mapInTurn(all, async ({ fit, features: prepared }, fold) => {
      const own = await prepared();
      const rows = own.sample(split, Math.ceil(most / all.length));
      const given = othersThan(own.measured, target);
      const predictor = await predictorOf(fit, method, own, gate);
      const components = await componentsOf(fit.encoders[method]!, own, split, rows, gate);
      const task = { given, target: (chosen: number[]) => own.rows("train", target, chosen) };
      const raw = await rawPredictions(own, task, split, rows, gate);
      const guesses = [given, ...(given.length > 1 ? given.map((view) => [view]) : [])].map((views) =>
        predictFrom(predictor, components, views, target),
      );
      return {
        names: own.preprocessors[target].names,
        samples: samplesOf(own, split, rows).map((sample) => ({ ...sample, fold })),
        tables: [own.rows(split, target, rows), raw, ...guesses],
      };
    });

    // Each fold prepares its own features, and may keep others.
    const places = parts.map(({ names }) => new Map(names.map((name, place) => [name, place])));
    const names = parts[0].names.filter((name) => places.every((each) => each.has(name)));
    const inCommon = parts.map(({ tables }, part) => {
      const columns = names.map((name) => places[part].get(name)!);
      return tables.map((table) => pickColumns(table, columns));
    });
    const [truth, raw, guesses, ...alone] = stackedViews(inCommon);

    const rows = new Arrangement(
      parts.flatMap(({ samples }) => samples),
      pooled ? "out-of-fold" : split,
      features.data.details?.design,
    );
    const varying = largest(columnDots(centred(guesses), centred(guesses)), MOST_TESTED);
    const keys = othersThan(features.keys, target).slice(0, alone.length);
    const assessment = await assess(
      {
        scorerOf: (each) => r2Scorer(truth, each),
        all: guesses,
        raw,
        alone: byKey(keys, alone),
        tested: mapPair([guesses, truth], (each) => pickColumns(each, varying)),
      },
      { rows, seed: settings.seed, permutations: settings.permutations, pass: () => gate.pass() },
    );
    const [whole, missed, missedRaw] = [centred(truth), plus(truth, guesses, -1), plus(truth, raw, -1)].map(
      (each) => columnDots(each, each),
    );
    const spread = Math.sqrt(sum(whole) / truth.values.length) || 1;
    const random = new Random(1);
    return {
      ...assessment,
      features: names
        .flatMap((name, j) =>
          whole[j] > 0 ? { name, r2: 1 - missed[j] / whole[j], raw: 1 - missedRaw[j] / whole[j] } : [],
        )
        .sort((a, b) => b.r2 - a.r2),
      points: Array.from(random.permutation(truth.values.length).subarray(0, MOST_POINTS), (cell) => [
        truth.values[cell] / spread,
        guesses.values[cell] / spread,
      ]),
    };
  },
);
