/** What a sweep says of each run beside its total, since an objective can lose on that and yet win at its job. */
import { fixed } from "../common/format";

/** On dev rows, or on test rows if there are none. Each figure is a mean over the views. */
export interface Uses {
  /** The share of rows whose partner is the nearest: by the components, and by the networks' own outputs if those are aligned. */
  recall?: number;
  outputRecall?: number;
  /** Of telling the label. */
  accuracy?: number;
  /** The correlation between an outcome and its prediction. */
  prediction?: number;
}

const percent = (share?: number) => (share === undefined ? undefined : `${fixed(100 * share, 1)}%`);

export const USES: { title: string; of(uses: Uses): string | undefined }[] = [
  { title: "Recall at 1", of: ({ recall }) => percent(recall) },
  { title: "Recall by own outputs", of: ({ outputRecall }) => percent(outputRecall) },
  { title: "Label accuracy", of: ({ accuracy }) => percent(accuracy) },
  {
    title: "Correlation with the outcome",
    of: ({ prediction }) => (prediction === undefined ? undefined : fixed(prediction, 2)),
  },
];
