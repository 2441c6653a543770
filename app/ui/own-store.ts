import { create } from "zustand";
import { LabError } from "../common/errors";
import { SHAPING_NAMES } from "../experiment/data-settings";
import type { OwnSummary } from "../experiment/own-data";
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

/** What is known of the user's data under these choices, which a fold or a sweep may have changed. */
export async function ownSummaryFor(choices: Choices): Promise<OwnSummary | undefined> {
  const { loaded } = useOwnData.getState();
  if (choices.dataset !== "own" || !loaded) return undefined;
  const same = (other: Choices) => SHAPING_NAMES.every((name) => other[name] === choices[name]);
  if (aside?.loaded !== loaded || !same(aside.choices))
    aside = {
      loaded,
      choices,
      review: isCurrent(loaded, choices) ? loaded.review : reviewWith(loaded, choices),
    };
  const { summary, failure } = await aside.review;
  if (failure) throw new LabError(failure.kind, failure.message);
  return summary;
}

/** Every trial of a search asks for the same rows. */
let aside: { loaded: Loaded; choices: Choices; review: Review | Promise<Review> } | undefined;

function reviewWith({ importer, files, review: { slots } }: Loaded, choices: Choices): Promise<Review> {
  return importer.review({ files, slots, choices: onlyChoices(choices, SHAPING_NAMES) }, "nothing");
}

let preparing: ImportClient | undefined;

/** The seed and the training rows are in the sidebar and the link, and a change to either prepares the data again. */
async function refresh(): Promise<void> {
  const { loaded } = useOwnData.getState();
  const { choices } = useSettings.getState();
  if (!loaded || preparing === loaded.importer || choices.dataset !== "own" || isCurrent(loaded, choices))
    return;
  preparing = loaded.importer;
  const review = await reviewWith(loaded, choices);
  if (useOwnData.getState().loaded !== loaded) return;
  preparing = undefined;
  useOwnData.setState({ loaded: { ...loaded, review } });
  if (review.summary) describeOwn(review.summary);
  await refresh();
}

useSettings.subscribe(() => void refresh());
