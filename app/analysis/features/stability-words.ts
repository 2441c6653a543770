/** Whether each component's list of features holds up, in a sentence. */
import { counted, joinedByAnd } from "../../common/format";
import { type ViewIndex, type Views, viewsUpTo } from "../../common/views";
import { sum } from "../../math/matrix";
import type { Stability } from "./stability";
import type { Agreement } from "./tally";

/** For holding up in part, and wholly. Halves agree less than whole samples would: by the Spearman–Brown formula, these stand for a quarter and a half. */
const OVERLAPS = [0.15, 1 / 3];
/** The same for loadings. Where many features load about equally, which are the strongest is chance, and only this can be high. */
const CONGRUENCES = [0.8, 0.9];
/** A feature that this share of the refits select can be named with some confidence. */
export const OFTEN = 0.8;

/** The overlap and the congruence are each those of the view in which they are lowest. */
export interface ListVerdict extends Agreement {
  stable: boolean;
  sentence: string;
}

/** 0 if it does not hold up, 1 if it does in part, and 2 if it does. */
function gradeOf({ overlap, congruence = 0 }: Agreement): number {
  return Math.max(
    OVERLAPS.filter((least) => overlap >= least).length,
    CONGRUENCES.filter((least) => congruence >= least).length,
  );
}

/** Those of the `views` whose lists hold up at all. Of just two, both have to. */
export function steadyViews(
  { agreements }: Stability,
  component: number,
  views: Views<ViewIndex>,
): Views<ViewIndex> {
  const steady = views.filter((view) => gradeOf(agreements[component][view]) > 0);
  return agreements[component].length > 2 || steady.length === views.length ? steady : [];
}

/** Features that merely go together within a view can fill a steady list, so one is called stable only for a component that was tested, and is not `atChance`. Of several views, only those `sharing` it count. */
export function judgeLists(
  { agreements, lists, viewNames }: Stability,
  atChance: number[] | undefined,
  sharing?: ViewIndex[][],
): ListVerdict[] {
  return agreements.map((all, j) => {
    const counting = sharing?.[j]?.length ? sharing[j] : viewsUpTo(all.length);
    const views = counting.map((view) => all[view]);
    const grade = Math.min(...views.map(gradeOf));
    const overlap = Math.min(...views.map((each) => each.overlap));
    const congruences = views.flatMap((each) => each.congruence ?? []);
    const congruence = congruences.length > 0 ? Math.min(...congruences) : undefined;
    const often = counting.map((view) => lists[view][j].filter(({ selected }) => selected >= OFTEN).length);
    const selections = often.map(
      (count, place) => `${place === 0 ? counted(count, "feature") : count} of ${viewNames[counting[place]]}`,
    );
    // Of several views, one with no steady list should not silence the others.
    const weakest = counting.filter((view) => gradeOf(all[view]) === grade);
    const isPartial = all.length > 2 && weakest.length < counting.length;
    const agree =
      congruence !== undefined && gradeOf({ overlap }) < grade
        ? `Separate halves of the rows give similar loadings, with a cosine of ${congruence.toFixed(2)}. Features whose loadings are close can change places, so go by their intervals.`
        : `Separate halves of the rows agree on ${Math.floor(100 * overlap)}% of it, beyond chance.${(grade > 0 || isPartial) && sum(often) > 0 ? ` At least ${100 * OFTEN}% of refits select ${joinedByAnd(selections)}.` : ""}`;
    const where = isPartial ? ` in ${joinedByAnd(weakest.map((view) => viewNames[view]))}` : "";
    const verdict = [
      `does not hold up${where}, so do not name its features${isPartial ? " there" : ""}`,
      `holds up only in part${where}`,
      "holds up",
    ][grade];
    const among =
      counting.length < all.length
        ? `, in ${joinedByAnd(counting.map((view) => viewNames[view]))}, which share it,`
        : "";
    const sentence = !atChance
      ? `Component ${j + 1} was not tested against chance, so its list cannot be vouched for. ${agree}`
      : atChance.includes(j)
        ? `Component ${j + 1} is at chance, so its list of features should not be interpreted.`
        : `Component ${j + 1}'s list${among} ${verdict}. ${agree}`;
    return { stable: grade === 2 && atChance?.includes(j) === false, overlap, congruence, sentence };
  });
}
