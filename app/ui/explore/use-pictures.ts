import type { Pair } from "../../common/pair";
import type { Picture } from "../../data/details";
import { builtInOf } from "../../data/sets/registry";
import { useShownRuns } from "../lab/use-shown-runs";
import { useAnswer } from "./use-answer";

/** The shapes of the views' images, if either is one. A built-in set says so before any run. */
export function usePictures(): Pair<Picture | undefined> | undefined {
  const [ofRun, { current, settings, overlaid }] = [useAnswer("pictures"), useShownRuns()];
  if (current ? current.passing === "trial" || current.lacksRows : overlaid.length > 0) return undefined;
  const known = builtInOf(settings)?.picture;
  return known ? [known, known] : ofRun?.some(Boolean) ? ofRun : undefined;
}
