/** Takes every split of one view through its preprocessor. */
import type { Diagnostic } from "../../common/diagnostics";
import { listed } from "../../common/format";
import type { ViewIndex } from "../../common/views";
import { at, matrixOf, plus, zeros } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { Random } from "../../math/random";
import { imageHalves } from "../columns/roles";
import { pictureOf, type ViewDetails } from "../details";
import { differencesOf } from "../frozen/differences";
import type { DataOptions } from "../options";
import { SPLITS, type SplitName, type View } from "../views";
import { fitPreprocessor, type Fitting } from "./fit-preprocessor";
import { transform } from "./preprocessor";

export interface ViewFeatures {
  names: string[];
  /** Each feature's place among the view's columns. */
  kept: number[];
  /** A feature's name, and where it is in its file. */
  describe(feature: number): string;
  /** Alike for two features that are the same, up to units and sign, on the training rows. */
  signatures: string[];
  views: Record<SplitName, View>;
  details: ViewDetails;
}

/** Larger views are rounded to float32 once they are centred and scaled, as a back end would round them. */
const MOST_FLOAT64_CELLS = 2e7;
const CHUNK_CELLS = 2 ** 18;

export function buildFeatures(
  fitting: Fitting,
  view: ViewIndex,
  options: DataOptions,
  diagnostics: Diagnostic[],
): ViewFeatures {
  const { samples, pairs, covariates } = fitting;
  const { preprocessor, read, kept, spreads } = fitPreprocessor(fitting, view, options, diagnostics);
  const [table, { names, factor }, cols] = [samples.table(view), preprocessor, kept.length];
  const Values = samples.count * cols > MOST_FLOAT64_CELLS ? Float32Array : Float64Array;
  const [random, probed] = [new Random(0), zeros(2, cols)];
  const [train, dev, test] = SPLITS.map((split): View => {
    const values = new Values(pairs[split].length * cols);
    const step = Math.ceil(CHUNK_CELLS / read.length);
    for (let first = 0; first < pairs[split].length; first += step) {
      const chunk = pairs[split].slice(first, first + step);
      const cells = covariates.cells.map((all) => chunk.map((pair) => all[pair]));
      const features = transform(preprocessor, samples.matrix(view, read, chunk), cells);
      values.set(features.values, first * cols);
      if (split !== "train") continue;
      const probes = matrixOf(chunk.length, 2, () => random.normal() / Math.sqrt(pairs.train.length));
      probed.values.set(plus(probed, transposeTimes(probes, features)).values);
    }
    return { rows: pairs[split].length, cols, values, unit: 1 };
  });
  const signatures = kept.map((index, j) =>
    [0, 1].map((probe) => Math.abs(at(probed, probe, j) / factor[j] / spreads[index]).toFixed(6)).join(),
  );
  const all = samples.batches[0].roles.features[view];
  const positions = kept.map((index) => all[index]);
  const describe = (j: number) =>
    `${listed([names[j]])} (${table.transposed ? "in" : `column ${positions[j] + 1} of`} ${table.source})`;
  const picture = table.image && pictureOf(table.image, all, positions);
  if (picture) {
    const { sources, roles } = samples.batches[0];
    const halves = !sources.y && String(imageHalves(table)) === String(roles.features);
    picture.isWhole &&=
      ["auto", 0].includes(options.pca[view]) && !differencesOf(options["data-version"]).plainPictures;
    if (halves) picture.tiling = [1, 2];
  }
  return {
    names,
    kept,
    describe,
    signatures,
    views: { train, dev, test },
    details: { preprocessor, picture },
  };
}
