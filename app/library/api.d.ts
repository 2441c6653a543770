/** Deep Canonical Correlation Analysis, with linear and kernel CCA beside it. */

/** A row for each sample. NaN, null and undefined are missing values. */
export type Rows = readonly ArrayLike<number | null | undefined>[];

/** The values of `rows` samples, one after the other. */
export interface Packed<Values = ArrayLike<number>> {
  values: Values;
  rows: number;
  cols: number;
  /** The columns' names. Without them, a setting refers to a column by its position, as in `x:3`. */
  names?: readonly string[];
}

/** Named columns that describe the samples, such as labels and covariates, each with a cell for every row. */
export type Metadata = Record<string, ArrayLike<string | number | boolean | null | undefined>>;

/** A note, a warning or a question. docs/diagnostics.md gives each code's further fields. */
export interface Diagnostic {
  code: string;
  severity: "note" | "warning" | "question";
  message: string;
  [particular: string]: unknown;
}

/** Settings have the names of the command's flags. `verdict: true` adds the evidence to the result. */
export type FitSettings = Record<string, string | number | boolean | readonly number[] | undefined>;

export interface FitProgress {
  /** From 0 to 1, within the present fold. */
  progress: number;
  /** Counted from 1. */
  fold: number;
  iteration: number;
  iterations: number;
  /** The latest total correlations. */
  train?: number;
  dev?: number;
  /** What is being done, in words. */
  message: string;
}

export interface FitOptions {
  metadata?: Metadata;
  /** Aborting it rejects the fit with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(progress: FitProgress): void;
}

export interface Splits<T> {
  train: T;
  dev: T | null;
  test: T | null;
}

/** What `dcca-lab run --json` prints. docs/using.md describes every field. */
export interface FitResult<Name extends string = "x" | "y"> {
  method: string;
  backend?: "cpu" | "webgpu";
  k: number;
  settings: Record<string, string>;
  rows: { train: number; dev: number; test: number; dropped?: number };
  views: { name: Name; features: number }[];
  features: Record<Name, number>;
  /** Of more than two views, each component's mean over the pairs. */
  correlations: Splits<number[]>;
  total: Splits<number>;
  pairs: { views: readonly [Name, Name]; correlations: Splits<number[]> }[];
  warnings: string[];
  notes: string[];
  diagnostics: Diagnostic[];
  iterations?: number;
  converged?: boolean;
  bestIteration?: number;
  folds?: FitResult<Name>[];
  spread?: Splits<number>;
  /** With an outcome: how well it is predicted in rows that the model had not seen. */
  prediction?: {
    accuracy?: number;
    balancedAccuracy?: number;
    classes?: string[];
    confusion?: number[][];
    r2?: number;
    p: number;
  };
  [field: string]: unknown;
}

/** A result with what there is to tell of it, such as cells that were filled in. */
export type Told<T> = T & { readonly diagnostics: Diagnostic[] };

export interface Prediction {
  /** The classes, or the outcome's name, or the predicted view's columns. */
  columns: string[];
  /** For each row: the classes' probabilities, or the number, or the view's values. */
  values: number[][];
  /** For an outcome: each row's likeliest class, or its number. A row with no cell at all has none. */
  predicted?: (string | number | undefined)[];
  /** Whether each row lies far outside the training rows. */
  farOut: boolean[];
  diagnostics: Diagnostic[];
}

export interface Data<Name extends string = string> {
  views: Record<Name, Rows | Packed>;
  metadata?: Metadata;
}

export interface Model<Name extends string = "x" | "y"> {
  readonly result: FitResult<Name>;
  /** One view's components for new rows, in the form in which the rows were given. `metadata` holds their covariates. */
  transform(view: Name, rows: Rows, options?: { metadata?: Metadata }): Promise<Told<number[][]>>;
  transform(view: Name, rows: Packed, options?: { metadata?: Metadata }): Promise<Told<Packed<Float64Array>>>;
  /** From the same rows of any of the views. Unless a view is the `target`, it predicts the outcome, or else the one view that is not given. */
  predict(
    views: Partial<Record<Name, Rows | Packed>>,
    options?: { target?: Name; metadata?: Metadata },
  ): Promise<Prediction>;
  /** The report, as one HTML file. */
  report(): Promise<string>;
  /** The text of a saved-run file, which `open`, the page and `dcca-lab apply` all read. */
  save(): string;
}

/** Fits a model to two views of the same samples. It leaves no thread or device open. */
export function fit(
  x: Rows | Packed,
  y: Rows | Packed,
  settings?: FitSettings | null,
  options?: FitOptions | null,
): Promise<Model>;

/** The same for up to eight views, each under its name. With an outcome, one is enough. */
export function fit<Name extends string>(
  data: Data<Name>,
  settings?: FitSettings | null,
  options?: FitOptions | null,
): Promise<Model<Name>>;

/** Opens a saved run, from the library, the command or the page. Its report needs the `data` that it was fitted to, as does predicting with a run of an earlier release. */
export function open(saved: string | ArrayBuffer | Uint8Array | Blob, data?: Data): Promise<Model<string>>;
