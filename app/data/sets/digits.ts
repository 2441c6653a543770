/** The two sets that are made from MNIST. */
import type { Pair } from "../../common/pair";
import type { Dataset } from "../dataset";
import { wholePicture } from "../details";
import { MNIST_ROWS, PIXELS, SIDE } from "../mnist/format";
import { type Digit, halvesOf, type Mnist, mnistShape } from "../mnist/mnist";
import { noisyPairs } from "../mnist/noisy";
import { rotationOf } from "../options";
import { type BySplit, mapSplits, SPLITS, type View } from "../views";
import type { BuiltIn, RowSettings } from "./built-in";

export const mnist: BuiltIn = {
  title: "MNIST: left and right halves",
  settings: {},
  mostRows: MNIST_ROWS.train,
  defaults: {},
  start: { preset: "classroom" },
  presets: "digits",
  views: { names: ["left", "right"], each: "half of a digit" },
  mostlyBlank: true,
  picture: wholePicture(SIDE, SIDE / 2),
  shape: mnistShape,
  load: async (settings, source) => datasetOf(await digitsFor(settings, source), SIDE / 2, halvesOf),
  async glimpse(source) {
    const [train, test] = [await source.firstShard("train"), await source.firstShard("test")];
    return datasetOf({ train, dev: null, test }, SIDE / 2, halvesOf);
  },
  pictures: (digits, count) =>
    digits.slice(0, count).map(({ label, pixels }) => ({
      pixels,
      words: `A handwritten ${label}, as a left half and a right half`,
    })),
};

export const noisyMnist: BuiltIn = {
  title: "Noisy MNIST",
  settings: {},
  mostRows: MNIST_ROWS.train,
  defaults: { k: "10", "weight-decay": "0.005", "linear-ridge": "0.01" },
  start: { dataset: "noisy-mnist", "train-rows": "10000" },
  picture: wholePicture(SIDE, SIDE),
  shape: (trainRows) => ({ ...mnistShape(trainRows), features: [PIXELS, PIXELS] }),
  load: async (settings, source) => datasetOf(await digitsFor(settings, source), SIDE, noisyPairs),
  pictures(digits, count) {
    const views = noisyPairs(digits, 0);
    return digits.slice(0, count / 2).flatMap(({ label }, row) =>
      views.map(({ values }, view) => ({
        view,
        pixels: (values as Uint8Array).subarray(row * PIXELS, (row + 1) * PIXELS),
        words: view === 0 ? `A turned ${label}` : `Another ${label}, under noise`,
      })),
    );
  },
};

function digitsFor(settings: RowSettings, source: Mnist): Promise<BySplit<Digit[]>> {
  return source.digits(settings["train-rows"], rotationOf(settings));
}

function datasetOf(
  digits: BySplit<Digit[]>,
  width: number,
  viewsOf: (digits: Digit[], split: number) => Pair<View>,
): Dataset {
  const picture = wholePicture(SIDE, width);
  const splitOf = (part: Digit[]) => SPLITS.findIndex((split) => digits[split] === part);
  const rows = mapSplits(digits, (part) => ({
    keys: part.map(({ key }) => key),
    labels: part.map(({ label }) => String(label)),
  }));
  return {
    ...mapSplits(digits, (part) => viewsOf(part, splitOf(part))),
    details: { views: [{ picture }, { picture }], rows, fixedTest: true },
  };
}
