import { create } from "zustand";
import { SHAPING_NAMES } from "../experiment/data-settings";
import { type Choices, onlyChoices } from "../experiment/settings";
import type { Review } from "../worker/importer";
import type { ImportClient } from "./import-client";
import { describeOwn, useSettings } from "./settings-store";

export interface Loaded {
  name: string;
  files: File[];
  /** Its worker holds the rows. */
  importer: ImportClient;
  review: Review;
}

/** The user's data, once they have accepted it in the import dialog. */
export const useOwnData = create<{ loaded?: Loaded }>(() => ({}));

function isCurrent({ review }: Loaded, choices: Choices): boolean {
  return SHAPING_NAMES.every((name) => (review.choices[name] ?? "") === (choices[name] ?? ""));
}

export function useDataIsReady(): boolean {
  const loaded = useOwnData((state) => state.loaded);
  const choices = useSettings((state) => state.choices);
  return choices.dataset !== "own" || Boolean(loaded?.review.summary && isCurrent(loaded, choices));
}

let preparing: ImportClient | undefined;

/** The seed and the training rows are in the sidebar and the link, and a change to either prepares the data again. */
async function refresh(): Promise<void> {
  const { loaded } = useOwnData.getState();
  const { choices } = useSettings.getState();
  if (!loaded || preparing === loaded.importer || choices.dataset !== "own" || isCurrent(loaded, choices))
    return;
  preparing = loaded.importer;
  const review = await loaded.importer.review(
    { files: loaded.files, slots: loaded.review.slots, choices: onlyChoices(choices, SHAPING_NAMES) },
    "nothing",
  );
  if (useOwnData.getState().loaded !== loaded) return;
  preparing = undefined;
  useOwnData.setState({ loaded: { ...loaded, review } });
  if (review.summary) describeOwn(review.summary);
  await refresh();
}

useSettings.subscribe(() => void refresh());
