import type { Views } from "../../common/views";
import { type SplitName, evenlySpaced } from "../../data/views";
import { centred, columnDots, pickRows, squaredLengths, sum, unitColumns } from "../../math/matrix";
import { transposeTimes } from "../../math/products";
import { othersScores } from "../../models/scores";
import { GALLERY_ROWS, heldOutCloud } from "../clouds";
import { cached } from "../fitted-run";

/** How much of each view the components explain: the redundancy analysis of Stewart and Love (1968). */
/** Shares of a view's variance, for one component. */
export interface Explained {
  /** By the view's own component, and by the shared score of the other views'. */
  own: number;
  others: number;
}

export interface Variance {
  on: SplitName;
  /** For each view and component. */
  shares: Views<Explained[]>;
}

const MOST_CELLS = 4e6;

/** On held-out rows, if there are any, and of the features as the models get them: transformed and scaled. */
export const varianceOf = cached(async (fitted): Promise<Variance> => {
  const { features, split } = fitted;
  const [{ components }, rows] = [await heldOutCloud(fitted), features.sample(split, GALLERY_ROWS)];
  const others = othersScores(components);
  const shares = components.map((own, view) => {
    const most = Math.max(200, Math.floor(MOST_CELLS / features.preprocessors[view].names.length));
    const places = evenlySpaced(rows.length, most);
    const chosen = places.map((place) => rows[place]);
    const values = centred(features.rows(split, view, chosen));
    // Principal components hold only a part of each feature, and the rest is variance too.
    const retained = features.partOf(view);
    const total = sum(columnDots(values, values).map((square, j) => square / (retained?.[j] || 1) ** 2));
    const [byOwn, byOthers] = [own, others[view]].map((scores) =>
      squaredLengths(transposeTimes(unitColumns(pickRows(scores, places)), values)).map(
        (each) => each / total || 0,
      ),
    );
    return byOwn.map((each, j) => ({ own: each, others: byOthers[j] }));
  });
  return { on: split, shares };
});
