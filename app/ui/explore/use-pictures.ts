import type { Views } from "../../common/views";
import type { Picture } from "../../data/details";
import { builtInOf } from "../../data/sets/registry";
import { viewKeysOf } from "../../run/choices";
import { useShownRuns } from "../lab/use-shown-runs";
import { useAnswer } from "./use-answer";

/** The shapes of the views' images, if any is one. A built-in set says so before any run. */
export function usePictures(): Views<Picture | undefined> | undefined {
  const [ofRun, { current, settings, overlaid }] = [useAnswer("pictures"), useShownRuns()];
  if (current ? current.passing === "trial" || current.lacksRows : overlaid.length > 0) return undefined;
  const known = builtInOf(settings)?.picture;
  return known ? viewKeysOf(settings).map(() => known) : ofRun?.some(Boolean) ? ofRun : undefined;
}
