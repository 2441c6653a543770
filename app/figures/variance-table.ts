import type { Variance } from "../analysis/features/variance";
import type { ViewIndex, Views } from "../common/views";
import { measuredOf, type DataShape } from "../data/dataset";
import { titleOfView } from "../data/view-names";

const MOST_COMPONENTS = 8;

/** For the page and for the report. */
export function varianceTable({ shares, on }: Variance, names: Views<string>, shape: DataShape) {
  const percent = (share: number) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
  const others = (view: ViewIndex) => (names.length > 2 ? "the others'" : `${names[1 - view]}'s`);
  const rows = measuredOf(shares, shape).flatMap((components, view) =>
    (["own", "others"] as const).map((by) => [
      `${titleOfView(names[view])}, by ${by === "own" ? "its own" : others(view)}`,
      ...components.slice(0, MOST_COMPONENTS).map((each) => percent(each[by])),
    ]),
  );
  return {
    words: `The share of each view's variance on ${on} rows that its own component explains, and that the same component of the other ${names.length > 2 ? "views" : "view"} does. A strong correlation can still be a small part of a view.`,
    table: {
      title: "Variance explained",
      header: ["Component", ...rows[0].slice(1).map((_, j) => String(j + 1))],
      rows,
    },
  };
}
