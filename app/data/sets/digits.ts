/** The sets that are made from MNIST. */
import type { Views } from "../../common/views";
import type { Dataset } from "../dataset";
import { type Picture, wholePicture } from "../details";
import { MNIST_ROWS, PIXELS, SIDE } from "../mnist/format";
import { type Digit, type Mnist, halvesOf, mnistShape, quartersOf } from "../mnist/mnist";
import { noisyPairs } from "../mnist/noisy";
import { rotationOf } from "../options";
import { type BySplit, SPLITS, type View, mapSplits } from "../views";
import type { BuiltIn, RowSettings } from "./built-in";

const HALF: Picture = { ...wholePicture(SIDE, SIDE / 2), tiling: [1, 2] };
const QUARTER: Picture = { ...wholePicture(SIDE / 2, SIDE / 2), tiling: [2, 2] };
const WHOLE = wholePicture(SIDE, SIDE);
const QUARTERS = ["top-left", "top-right", "bottom-left", "bottom-right"];

export const mnist: BuiltIn = {
  title: "MNIST: left and right halves",
  settings: {},
  mostRows: MNIST_ROWS.train,
  defaults: {},
  start: { preset: "classroom" },
  presets: "digits",
  views: { names: ["left", "right"], each: "half of a digit" },
  mostlyBlank: true,
  picture: HALF,
  shape: mnistShape,
  load: async (settings, source) => datasetOf(await digitsFor(settings, source), HALF, halvesOf),
  async glimpse(source) {
    const [train, test] = [await source.firstShard("train"), await source.firstShard("test")];
    return datasetOf({ train, dev: null, test }, HALF, halvesOf);
  },
  pictures: (digits, count) =>
    digits.slice(0, count).map(({ label, pixels }) => ({
      pixels,
      words: `A handwritten ${label}, as a left half and a right half`,
    })),
};

export const mnistQuarters: BuiltIn = {
  title: "MNIST: four quarters",
  settings: {},
  mostRows: MNIST_ROWS.train,
  defaults: { k: "20" },
  start: { preset: "quarters" },
  presets: "quarters",
  keys: QUARTERS,
  views: { names: QUARTERS, each: "quarter of a digit" },
  mostlyBlank: true,
  picture: QUARTER,
  shape: (trainRows) => ({ ...mnistShape(trainRows), features: QUARTERS.map(() => PIXELS / 4) }),
  load: async (settings, source) =>
    datasetOf(await digitsFor(settings, source), QUARTER, quartersOf, QUARTERS),
  pictures: (digits, count) =>
    digits.slice(0, count).map(({ label, pixels }) => ({
      pixels,
      quartered: true,
      words: `A handwritten ${label}, in four quarters`,
    })),
};

export const noisyMnist: BuiltIn = {
  title: "Noisy MNIST",
  settings: {},
  mostRows: MNIST_ROWS.train,
  defaults: { k: "10", "weight-decay": "0.005", "linear-ridge": "0.01" },
  start: { preset: "noisy" },
  presets: "noisy",
  clusters: 10,
  picture: WHOLE,
  shape: (trainRows) => ({ ...mnistShape(trainRows), features: [PIXELS, PIXELS] }),
  load: async (settings, source) => datasetOf(await digitsFor(settings, source), WHOLE, noisyPairs),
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
  picture: Picture,
  viewsOf: (digits: Digit[], split: number) => Views<View>,
  names?: Views<string>,
): Dataset {
  const rows = mapSplits(digits, (part) => ({
    keys: part.map(({ key }) => key),
    labels: part.map(({ label }) => String(label)),
  }));
  const data = mapSplits(digits, (part, split) => viewsOf(part, SPLITS.indexOf(split)));
  return {
    ...data,
    details: { views: data.train.map(() => ({ picture })), rows, fixedTest: true, names, keys: names },
  };
}
