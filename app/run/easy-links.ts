/** Whether the first component rests on a few rows, on one column, or on the rows' totals. */
import { type Diagnostic, warning } from "../common/diagnostics";
import { counted, joinedByAnd, listed } from "../common/format";
import type { Gate } from "../common/gate";
import { BOTH_VIEWS, mapPair } from "../common/pair";
import { bothViews, mapInTurn, pairsOf, twoOf, type Views } from "../common/views";
import { type Wording, mention, say } from "../common/wording";
import type { Features } from "../data/features";
import { columnOf, dot, pickRows, sum, unitColumn, unitColumns } from "../math/matrix";
import { transposeTimes } from "../math/products";
import { clamp, largest } from "../math/statistics";
import { type Layer, encode } from "../models/encoder";
import { type Scores, scoresByPair } from "../models/scores";
import { ranksOf } from "../statistics/ranks";

/** Multiply-adds, and cells of a view, that the check may spend. */
const MOST_WORK = 1e8;
const MOST_ROWS = 10;
/** A weaker link is not too easy, whatever it rests on. */
const STRONG = { rows: 0.5, totals: 0.5, column: 0.98 };
const FOLLOWS = { totals: 0.8, column: 0.99, next: 0.95 };

function correlation(a: Float64Array, b: Float64Array): number {
  return dot(unitColumn(a), unitColumn(b));
}

/** Of several views, it looks at the two in which that component correlates most. */
export async function easyLinks(
  features: Features,
  encoders: Views<Layer[]>,
  fitted: Scores,
  gate: Gate,
): Promise<Diagnostic[]> {
  const [design, details] = [features.data.details!.design!, features.data.details!.rows];
  const firsts = Float64Array.from(scoresByPair(fitted), ({ train }) => train[0]);
  const [strongest] = largest(firsts, 1);
  const views = pairsOf(encoders.length)[strongest];
  const layers = twoOf(encoders, views).flat();
  const work = sum(layers.map(({ weights }) => weights.values.length));
  const rows = features.sample("train", Math.max(500, Math.floor(MOST_WORK / work)));
  const inputs = mapPair(views, (view) => features.rows("train", view, rows));
  const scores = await mapInTurn(views, async (view, side) => {
    const rowsAt = (chunk: number[]) => pickRows(inputs[side], chunk);
    return unitColumn(columnOf(await encode(encoders[view], [...rows.keys()], rowsAt, gate), 0));
  });
  const link = correlation(scores[0], scores[1]);
  const easy = (on: string, particulars: object, wording: Wording) => [
    warning("easy-link", { on, ...particulars }, say`The first component rests on ${wording}`),
  ];

  const products = scores[0].map((score, i) => score * scores[1][i]);
  const top = largest(products, clamp(Math.floor(rows.length / 25), 1, MOST_ROWS));
  const few = top.slice(
    0,
    top.findIndex((_, place) => sum(top.slice(0, place + 1).map((i) => products[i])) > link / 2) + 1,
  );
  if (link > STRONG.rows && few.length > 0) {
    const rest =
      correlation(...mapPair(BOTH_VIEWS, (side) => scores[side].filter((_, i) => !few.includes(i)))) || 0;
    const ids = few.map((i) => features.nameOf("train", rows[i]));
    if (rest < 0.75 * link)
      return easy(
        "rows",
        { ids },
        say`${counted(ids.length, "training row")}: ${listed(ids)}. Its correlation is ${link.toFixed(2)}, and ${rest.toFixed(2)} on the other rows. Check ${ids.length > 1 ? "them" : "it"}, and consider ${mention("drop-rows")}, ${mention("prevalence")} or ${mention("transform")}.`,
      );
  }

  const followsTotals = (side: 0 | 1) => {
    const totals = design.totals?.[views[side]];
    const ofRows = totals && Float64Array.from(rows, (row) => totals[details.train.keys[row]]);
    return ofRows && Math.abs(correlation(ranksOf(scores[side]), ranksOf(ofRows))) > FOLLOWS.totals;
  };
  if (link > STRONG.totals && BOTH_VIEWS.every(followsTotals))
    return easy(
      "totals",
      {},
      say`the rows' totals, which it follows in ${bothViews(encoders.length, joinedByAnd(twoOf(features.names, views)))}. If those only reflect how much was measured, as sequencing depth does, ${mention("transform", "set")} to clr.`,
    );

  for (const side of link > STRONG.column ? BOTH_VIEWS : []) {
    const view = views[side];
    const loadings = transposeTimes(
      { rows: rows.length, cols: 1, values: scores[side] },
      unitColumns(inputs[side]),
    ).values.map(Math.abs);
    const [best, next] = largest(loadings, 2);
    const column = features.preprocessors[view].names[best];
    if (loadings[best] > FOLLOWS.column && loadings[next] < FOLLOWS.next)
      return easy(
        "column",
        { view: features.keys[view], column },
        `one column of ${features.names[view]}, ${listed([column])}, and its correlation is ${link.toFixed(2)}. If that column was worked out from ${encoders.length > 2 ? features.names[views[1 - side]] : "the other view"}, such as a sum of its items, leave it out.`,
      );
  }
  return [];
}
