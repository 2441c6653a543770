import { counted } from "../common/format";
import type { Stability } from "./stability";

/** Whether each component's list of features holds up, in a sentence. */

/** Halves agree less than whole samples would. By the Spearman–Brown formula, these stand for about a half and a quarter. */
const [HOLDS, HOLDS_IN_PART] = [1 / 3, 0.15];
/** A feature that this share of the refits select can be named with some confidence. */
export const OFTEN = 0.8;

export interface ListVerdict {
  stable: boolean;
  overlap: number;
  sentence: string;
}

/** Features that merely go together within a view can fill a steady list, so one is called stable only for a component that was tested, and is not `atChance`. */
export function judgeLists({ overlaps, lists }: Stability, atChance: number[] | undefined): ListVerdict[] {
  return overlaps.map((overlap, j) => {
    const [x, y] = lists.map((own) => own[j].filter(({ selected }) => selected >= OFTEN).length);
    const agree = `Separate halves of the rows agree on ${Math.floor(100 * overlap)}% of it, beyond chance.`;
    const often =
      x + y > 0
        ? `At least ${100 * OFTEN}% of refits select ${counted(x, "feature")} of view 1 and ${y} of view 2.`
        : `No feature is selected in ${100 * OFTEN}% of refits.`;
    const sentence = !atChance
      ? `Component ${j + 1} was not tested against chance, so its list cannot be vouched for. ${agree}`
      : atChance.includes(j)
        ? `Component ${j + 1} is at chance, so its list of features should not be interpreted.`
        : overlap >= HOLDS
          ? `Component ${j + 1}'s list holds up. ${agree} ${often}`
          : overlap >= HOLDS_IN_PART
            ? `Component ${j + 1}'s list holds up only in part. ${agree} ${often}`
            : `Component ${j + 1}'s list does not hold up, so do not name its features. ${agree}`;
    return { stable: overlap >= HOLDS && atChance?.includes(j) === false, overlap, sentence };
  });
}
