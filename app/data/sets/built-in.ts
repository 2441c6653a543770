import type { Views } from "../../common/views";
import type { SettingsPart } from "../../settings/setting";
import type { DataShape, Dataset } from "../dataset";
import type { Picture } from "../details";
import type { Digit, Mnist } from "../mnist/mnist";
import type { DataOptions } from "../options";
import type { UtterancePreview } from "../speech/preview";
import type { View } from "../views";

/** The settings that every built-in set follows. */
export type RowSettings = Pick<DataOptions, "train-rows" | "folds" | "fold" | "seed">;

export interface DigitPicture {
  words: string;
  pixels: Uint8Array;
  /** Undefined for a picture whose halves or quarters are the views. */
  view?: number;
  quartered?: boolean;
}

/** A data set that comes with the lab. The optional parts say what else the lab can show of it. */
export interface BuiltIn<Values = object> {
  title: string;
  /** Settings that bear on this set alone. */
  settings: SettingsPart<Values>;
  mostRows: number;
  /** Defaults that suit it, for any settings. */
  defaults: Record<string, string>;
  /** What the form starts from when this set is picked, if not its name alone. */
  start?: Record<string, string>;
  /** The family of presets that is meant for it. */
  presets?: "digits" | "quarters" | "noisy" | "speech";
  /** If its views share only a class: how many there are. */
  clusters?: number;
  /** Said with every result on it. */
  note?: string;
  /** What the JSON and CSV headers call its views, if not x and y. */
  keys?: Views<string>;
  /** What each view is, and a phrase for any of them. */
  views?: { names: Views<string>; each: string };
  /** Whether its rows are mostly blank, which the CPU back end skips. */
  mostlyBlank?: boolean;
  /** If its views are images: their shape. */
  picture?: Picture;
  shape(trainRows: number): DataShape;
  load(settings: RowSettings & Values, mnist: Mnist): Promise<Dataset>;
  /** A few of its rows: enough to draw a saved run, without the download. */
  glimpse?(mnist: Mnist): Promise<Dataset>;
  /** The best correlations that any method can reach, if they are known. */
  ceiling?(settings: Values, k: number): number[];
  /** Some rows to plot, by their first two features. */
  points?(settings: RowSettings & Values, rows: number): Views<View>;
  /** For a set made from MNIST, which then shows its download: pictures of some pairs. */
  pictures?(digits: Digit[], count: number): DigitPicture[];
  utterance?(name?: string): Promise<UtterancePreview>;
}
