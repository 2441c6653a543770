/** Whether the first component rests on a few rows, on one column, or on the rows' totals. */
import { type Diagnostic, warning } from "../common/diagnostics";
import { counted, listed } from "../common/format";
import type { Gate } from "../common/gate";
import { mapPair, type Pair, type ViewIndex, VIEWS } from "../common/pair";
import { mention, say, type Wording } from "../common/wording";
import type { Features } from "../data/features";
import { columnDots, columnOf, pickRows, sum, unitColumns } from "../math/matrix";
import { transposeTimes } from "../math/products";
import { clamp, largest } from "../math/statistics";
import { encode, type Layer } from "../models/encoder";
import { ranksOf } from "../statistics/ranks";

/** Multiply-adds, and cells of a view, that the check may spend. */
const MOST_WORK = 1e8;
const MOST_ROWS = 10;
/** A weaker link is not too easy, whatever it rests on. */
const STRONG = { rows: 0.5, totals: 0.5, column: 0.98 };
const FOLLOWS = { totals: 0.8, column: 0.99, next: 0.95 };

function correlation(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const [first, second] = [a, b].map((values) =>
    unitColumns({ rows: values.length, cols: 1, values: Float64Array.from(values) }),
  );
  return columnDots(first, second)[0];
}

export async function easyLinks(
  features: Features,
  encoders: Pair<Layer[]>,
  gate: Gate,
): Promise<Diagnostic[]> {
  const [design, details] = [features.data.details!.design!, features.data.details!.rows];
  const work = sum(encoders.flat().map(({ weights }) => weights.values.length));
  const rows = features.sample("train", Math.max(500, Math.floor(MOST_WORK / work)));
  const inputs = mapPair(VIEWS, (view) => features.rows("train", view, rows));
  const scores: Float64Array[] = [];
  for (const view of VIEWS) {
    const components = await encode(
      encoders[view],
      [...rows.keys()],
      (chunk) => pickRows(inputs[view], chunk),
      gate,
    );
    scores.push(unitColumns({ rows: rows.length, cols: 1, values: columnOf(components, 0) }).values);
  }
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
      correlation(...mapPair(VIEWS, (view) => scores[view].filter((_, i) => !few.includes(i)))) || 0;
    const ids = few.map((i) => features.nameOf("train", rows[i]));
    if (rest < 0.75 * link)
      return easy(
        "rows",
        { ids },
        say`${counted(ids.length, "training row")}: ${listed(ids)}. Its correlation is ${link.toFixed(2)}, and ${rest.toFixed(2)} on the other rows. Check ${ids.length > 1 ? "them" : "it"}, and consider ${mention("drop-rows")}, ${mention("prevalence")} or ${mention("transform")}.`,
      );
  }

  const follows = (view: ViewIndex) =>
    Math.abs(
      correlation(
        ranksOf(scores[view]),
        ranksOf(Float64Array.from(rows, (row) => design.totals![view][details.train.keys[row]])),
      ),
    );
  if (design.totals && link > STRONG.totals && VIEWS.every((view) => follows(view) > FOLLOWS.totals))
    return easy(
      "totals",
      {},
      say`the rows' totals, which it follows in both views. If those only reflect how much was measured, as sequencing depth does, ${mention("transform", "set")} to clr.`,
    );

  for (const view of link > STRONG.column ? VIEWS : []) {
    const loadings = transposeTimes(
      { rows: rows.length, cols: 1, values: scores[view] },
      unitColumns(inputs[view]),
    ).values.map(Math.abs);
    const [best, next] = largest(loadings, 2);
    const column = features.preprocessors[view].names[best];
    if (loadings[best] > FOLLOWS.column && loadings[next] < FOLLOWS.next)
      return easy(
        "column",
        { view: "xy"[view], column },
        `one column of ${features.names[view]}, ${listed([column])}, and its correlation is ${link.toFixed(2)}. If that column was worked out from the other view, such as a sum of its items, leave it out.`,
      );
  }
  return [];
}
