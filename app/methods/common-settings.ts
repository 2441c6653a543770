/** The settings that every method may read, beside its own. */
export interface CommonSettings {
  k: number;
  "train-rows": number;
  seed: number;
  /** Empty unless an outcome guides the fit. */
  outcome: string;
}
