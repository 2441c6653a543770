/** The checks on a view's values, as against those on how its rows hang together. */
import type { Diagnostic } from "../../common/diagnostics";
import type { Views } from "../../common/views";
import type { DataOptions } from "../options";
import type { Batch, Samples } from "../samples/samples";
import { amountsNote, blanksQuery, zerosQuery } from "./counts";
import { codesQuery } from "./missing-codes";
import { outlierQueries } from "./outliers";
import type { Profile } from "./profile";

/** `paired` still has the pairs that were dropped for missing cells, and `kept` has each view's features. */
export function checkValues(
  { paired, samples, files }: { paired: Samples; samples: Samples; files: Batch },
  kept: Views<number[]>,
  profiles: Views<Profile>,
  options: DataOptions,
): Diagnostic[] {
  if (files.sources.x.utterances) return [];
  const codes = codesQuery(samples, files, kept, profiles, options);
  const ofViews = samples.views.flatMap((view) => [
    ...blanksQuery(paired, profiles[view], view, options),
    ...zerosQuery(samples, files, profiles[view], view, options),
    ...amountsNote(samples, profiles[view], view, options),
  ]);
  // A misread cell also makes its row far out, so those questions come first.
  const explained = [...codes, ...ofViews].some(({ code }) => code !== "amounts");
  const inWindows = samples.batches[0].stretches !== undefined;
  return [
    ...codes,
    ...ofViews,
    ...(explained || inWindows ? [] : outlierQueries(samples, kept, profiles, options)),
  ];
}
