/** The settings that every method may read, beside its own. */
export interface CommonSettings {
  k: number;
  "train-rows": number;
  seed: number;
}
