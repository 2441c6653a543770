/** What a method is. Everything outside this folder works from this description, and names no method. */
import type { Gate } from "../common/gate";
import type { HiddenLayer } from "../common/hidden-layers";
import type { ViewIndex, Views } from "../common/views";
import type { Wording } from "../common/wording";
import type { DataShape } from "../data/dataset";
import type { View } from "../data/views";
import type { PixelGrid } from "../math/patches";
import type { Layer } from "../models/encoder";
import type { SettingsPart, Texts } from "../settings/setting";
import type { CommonSettings } from "./common-settings";
import type { Fitter, FoldFitter, PartRefitter, RefitTest, SampleSize } from "./fitting";
import type { MethodsText } from "./methods-text";
import type { Progress, Schedule } from "./progress";

/** What defaults for a user's data are worked out from. */
export interface DataFacts {
  shape: DataShape;
  /** With any outcome as the last view. */
  train: Views<View>;
  /** A number for each training row, shared by the rows of one group. */
  groups: number[];
  /** Each view's mean variance. */
  variances: Views<number>;
  k: number;
  /** Whether every row is trained on, and the rows outnumber the features. */
  classical: boolean;
  scaledTables?: boolean;
  gate: Gate;
}

export interface DataDefaults<Values> {
  texts: Texts<Values>;
  /** How they were found, if that took a search. */
  searched?: string;
  /** Defaults that only work together. In a run of `method`, they go on top of `texts` in turn, `unless` the user or a preset names one of those settings. */
  recipes?: { method: string; texts: Texts<Values & { baselines: string }>; unless: (keyof Values)[] }[];
}

/** With fewer training rows, a flexible model mostly learns their noise. */
export const FEW_ROWS = 500;
export const [WIDEST_LAYER, MOST_HIDDEN_LAYERS] = [8192, 12];

/** Multiply-adds a second: on the back end, on its rows of input, and in float64 on the host. */
export interface Pace {
  dense: number;
  inputs: number;
  host: number;
  /** The seconds that a readback takes. */
  wait?: number;
}

/** Activations, line searches, scoring and copying take this much longer than the products alone. */
export const OVERHEAD = 1.5;

/** One setting that tuning searches, on a logarithmic scale. */
export interface Dimension<Values> {
  name: keyof Values | "ridge";
  range: [number, number];
  /** Its number, or one for each view. */
  read(settings: Values): number[];
  write(values: number[]): string;
  /** Whether the trial of the defaults keeps the user's value. */
  keepsUsersValue?: boolean;
}

export interface Sweep<Values> {
  /** The values to offer, with spaces between. */
  values: string;
  /** What all the runs must share for these values to be compared fairly. */
  shared?(values: string[]): Texts<Values>;
  /** For something that is not itself a setting. */
  derived?: {
    label: string;
    hint: string;
    vary(value: string, settings: Values, shape: DataShape): { label: string; changes: Texts<Values> };
  };
}

export interface Method<Values = object, Details = object> {
  /** As in "Linear CCA". */
  adjective: string;
  /** One of the theme's colours. */
  colour: string;
  /** What it does, in a sentence. `view` is a phrase for any of the `count` views. */
  summary(view: string, count: number): string;
  /** As a baseline, it is fitted `before` the run's method or, if it is slow, `beside` it. */
  baseline?: "before" | "beside";
  /** If its weights hold rows of the data, what those are called. */
  heldRows?: string;
  /** Whether it takes a wide view's own features, and not its coordinates along a basis. */ wholeFeatures?(
    settings: Values,
    shape: DataShape,
    view: ViewIndex,
  ): boolean;

  settings: SettingsPart<Values, Values & CommonSettings>;
  /** The setting that `ridge` sets. */
  ridge?: keyof Values;
  /** The form's fields: beside the method's name, under Training, and folded away. */
  fields(
    settings: Values,
    hasPictures?: boolean,
  ): {
    model?: (keyof Values)[];
    training: (keyof Values)[];
    folded?: (keyof Values)[];
  };
  defaults?(data: DataFacts, maySearch: boolean): Promise<DataDefaults<Values>>;
  /** What it chose for itself, in a sentence. */
  choice?(details: Details): string | undefined;
  /** What it settled on where the settings left it the choice, for a fit that has no rows to choose by. */
  settled?(settings: Values, details: Details, progress: Progress): Texts<Values>;
  /** For a method whose layers before the last already agree between the views: how those outputs are to be compared. */
  alignedOutputs?(settings: Values): "centred" | "as they are" | undefined;
  /** A few words on its size, for the scoreboard. */
  size?(settings: Values & CommonSettings): string;
  /** For a method that is a network: each view's widths from input to output, what each layer gives, its activation, and how many weights it has. */
  network?(
    settings: Values & CommonSettings,
    shape: DataShape,
  ): { widths: Views<HiddenLayer[]>; maps: Views<PixelGrid[]>; activation: string; weights: number };

  /** Settings of its own that have no effect beside the others, each with the reason. A setting that is `leftToData` may yet change. */ ineffective?(
    settings: Values,
    leftToData: (name: keyof Values) => boolean,
  ): Partial<Record<keyof Values, Wording>>;
  /** Throws for settings that cannot work, before anything is loaded. */
  check?(settings: Values & CommonSettings, shape: DataShape): void;
  /** The most that it holds at one time, roughly, and how to make that less. */
  memory(settings: Values & CommonSettings, shape: DataShape): { bytes: number; advice: string };
  seconds(settings: Values & CommonSettings, shape: DataShape, pace: Pace): number;
  /** For a method that trains by iterations. */
  schedule?(settings: Values & CommonSettings): Schedule<keyof Values>;
  /** Its numerical code, which loads only when it is needed. */
  load(): Promise<Fitter<Values, Details>>;
  /** Whether it can find links that are not straight lines. */
  curved?: boolean;
  /** For a method that can be fitted again to folds of all the rows, and so needs none held out. `work` is one fit's, in multiply-adds. */
  folds?: { load(): Promise<FoldFitter<Values, Details>>; work(size: SampleSize): number };
  /** For one of those that can even be fitted again under each re-pairing. `work` is that of two views' whole test. */
  refitTest?: { load(): Promise<RefitTest>; work(size: SampleSize): number };
  /** For a method that is cheap enough to be fitted to many halves of the rows. `work` is one such fit's, in multiply-adds. */
  parts?: {
    load(): Promise<PartRefitter<Values, Details>>;
    work(rows: number, features: Views<number>, k: number): number;
  };
  /** For a method that selects features: those of each component, from one view's encoder. */
  selection?(layers: Layer[]): number[][];
  /** What it did, for a report. */
  methodsText(settings: Values & CommonSettings, details: Details, progress: Progress): Promise<MethodsText>;
  /** Why it found fewer than k components although there are rows enough, and what would bring more. */
  whyFewer(settings: Values, found: number): string;

  /** What tuning searches. `details` are those of the first trial that worked. */
  search(settings: Values, details?: Details): Dimension<Values>[];
  sweeps(settings: Values): Record<string, Sweep<Values & CommonSettings>>;
}

/** The components that these rows can hold. */
export function componentsFor({ k }: CommonSettings, { rows, features, outcome }: DataShape): number {
  const singleView = outcome?.isView && features.length === 2;
  return Math.min(k, rows.train - 1, singleView ? outcome.directions : Infinity);
}
