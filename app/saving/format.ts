/**
 * Format 3 of a saved run, for files and for browser storage. docs/saving.md describes it.
 *
 * These types are a promise to users, so they name none of the lab's own. A change to what they mean takes a new
 * version, and a step in migrations.ts.
 */

export const FORMAT = "dcca-lab run";
export const VERSION = 3;

type ByView<T> = readonly T[];

/** By rows. */
interface FileMatrix {
  rows: number;
  cols: number;
  values: Float64Array;
}

interface FileGrid {
  height: number;
  width: number;
  channels: number;
}

export interface FileLayer {
  weights: FileMatrix;
  bias: FileMatrix;
  activation?: "cube-root" | "tanh" | "sigmoid" | "relu" | "linear" | "exp";
  power?: number;
  withSquaredLength?: boolean;
  limits?: Float64Array;
  convolution?: FileGrid & { kernel: readonly [number, number]; stride: number; padding: number };
}

export interface FileColumn {
  table: "x" | "y" | `view-${3 | 4 | 5 | 6 | 7 | 8}` | "metadata";
  viewName?: string;
  name: string;
  position: number;
  tableCols?: number;
}

export interface FilePreprocessor extends Pick<FileColumn, "table" | "tableCols"> {
  names: string[];
  positions: number[];
  ids: FileColumn[];
  window?: { columns: string[]; lags: number[]; group?: FileColumn; time?: FileColumn; reordered?: boolean };
  inputs?: { names: string[]; kept: number[] };
  levels?: (string | null)[];
  missingIsZero?: boolean;
  transform: "none" | "log1p" | "clr" | "rank-normal";
  normalScores?: { quantiles: Float64Array; scores: Float64Array }[];
  mean: Float64Array;
  factor: Float64Array;
  topHertz?: number;
  recordings?: boolean;
  covariates?: {
    terms: (FileColumn & { level?: string; base?: string; mean: number })[];
    coefficients: FileMatrix;
    fillsAfter?: boolean;
    unseenAsBase?: boolean;
  };
  missingCodes?: { code: number; inputs?: number[] }[];
}

export interface FileDiagnostic {
  code: string;
  severity: "note" | "warning" | "question";
  wording: string | (string | { setting: string; verb?: "set" | "Set" })[];
  particulars?: Record<string, unknown>;
  aside?: boolean;
  question?: string;
  answers?: { label: string; choices: Partial<Record<string, string>> }[];
}

export interface FileScores {
  train: number[];
  dev: number[] | null;
  test: number[] | null;
  /** With more than two views: the same for each pair of them. */
  pairs?: FileScores[];
  predicted?: number;
}

interface FileTarget {
  cross: FileMatrix;
  means: FileMatrix;
}

export interface FilePredictor {
  covariance: FileMatrix;
  means: FileMatrix;
  views: ByView<FileTarget & { reach: { length: number; cells: Float64Array } }>;
  outcome?: FileTarget & { name: string; classes?: string[]; separations?: number[] };
}

export interface FileSnapshot {
  iteration: number;
  weights: FileMatrix[];
  directions?: FileMatrix;
}

export interface FileTraining {
  iteration: number;
  iterations: number;
  unit: "iteration" | "epoch";
  converged: boolean;
  curve: { iteration: number; train: number; dev?: number }[];
  pretraining: { view: number; layer: number; losses: number[] }[];
  bestIteration?: number;
  keptIteration?: number;
  /** From 0 to 1. */
  progress: number;
  scoringSeconds: number;
}

/** The part that a list of runs needs. */
export interface FileHead {
  format: typeof FORMAT;
  version: typeof VERSION;
  /** Every setting, so that a change of defaults cannot change the run. */
  settings: Record<string, string>;
  /** Only those that the user set. */
  choices: Record<string, string>;
  label?: string;
  shape: {
    rows: { train: number; dev: number; test: number };
    features: ByView<number>;
    wholeFeatures?: ByView<number>;
    grids?: ByView<FileGrid | null>;
    outcome?: { directions: number; isView: boolean };
  };
  own?: {
    name: string;
    files: string[];
    slots: Record<string, string>;
    inFolders?: boolean;
    filesKey?: string;
    fingerprint: number;
    viewPrints?: number[];
    viewNames?: ByView<string>;
    dropped?: number;
    diagnostics: FileDiagnostic[];
  };
  crossValidation?: {
    folds: number;
    choices: Record<string, string>;
    rows: { train: number; dev: number; test: number };
    scores: Record<string, FileScores>;
    separations: Record<string, number[]>;
    verdict?: object;
  };
  finished: boolean;
  interrupted: boolean;
  backend?: "webgpu" | "cpu";
  seconds: number;
  diagnostics: FileDiagnostic[];
  /** Under each method's name. */
  methods: Record<string, { scores: FileScores; details?: object; hasWeights: boolean }>;
  training: FileTraining;
}

export interface RunFile extends FileHead {
  preprocessors: ByView<FilePreprocessor>;
  /** Under each method's name, for each view. */
  encoders: Record<string, ByView<FileLayer[]>>;
  predictors?: Record<string, FilePredictor>;
  checkpoint: { kept?: FileSnapshot; best?: FileSnapshot & { total: number }; continuedAt: number };
  files?: { name: string; bytes: Uint8Array }[];
  result?: object;
}

export function looksLikeRunFile(start: string): boolean {
  return start.includes(`"${FORMAT}"`);
}
