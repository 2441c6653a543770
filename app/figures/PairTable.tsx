import { standsOut } from "../analysis/verdict/chance";
import type { Evidence } from "../analysis/verdict/evidence";
import { fixed } from "../common/format";
import { pairsOf, type ViewIndex, type Views } from "../common/views";
import { titleOfView } from "../data/view-names";
import type { SplitName } from "../data/views";
import { scoresByPair, type Scores } from "../models/scores";
import "./PairTable.css";

interface PairTableProps {
  names: Views<string>;
  /** For each pair of views, each component's correlation. */
  correlations: number[][];
  /** The same for p-values, where there has been a test. */
  p?: number[][];
  /** The cell that the plots show, and how to choose another. */
  chosen?: { pair: number; component: number; choose(pair: number, component: number): void };
}

/** A row for each pair of views, and a column for each component. What all the views share is a full column. */
export function PairTable({ names, correlations, p, chosen }: PairTableProps) {
  const named = (view: ViewIndex) => (
    <span style={{ color: `var(--view-${view + 1})` }}>{titleOfView(names[view])}</span>
  );

  function cell(pair: number, component: number) {
    const [value, atChance] = [correlations[pair][component], p && !standsOut({ p: p[pair][component] })];
    const shade = atChance ? 0 : Math.round(50 * Math.abs(value));
    const text = `${fixed(value, 2)}${atChance ? "×" : ""}`;
    return (
      <td
        key={component}
        className={atChance ? "at-chance" : undefined}
        style={{
          background: `color-mix(in srgb, var(--${value < 0 ? "negative" : "positive"}) ${shade}%, transparent)`,
        }}
      >
        {chosen ? (
          <button
            aria-pressed={chosen.pair === pair && chosen.component === component}
            tabIndex={-1}
            onClick={() => chosen.choose(pair, component)}
          >
            {text}
          </button>
        ) : (
          text
        )}
      </td>
    );
  }

  return (
    <table className="pair-table" aria-label="Correlations by pair of views">
      <thead>
        <tr>
          <th>Component</th>
          {correlations[0].map((_, component) => (
            <th key={component}>{component + 1}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {pairsOf(names.length).map(([first, second], pair) => (
          <tr key={pair}>
            <th scope="row">
              {named(first)} and {named(second)}
            </th>
            {correlations[pair].map((_, component) => cell(pair, component))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The verdict's figures if there is one, and otherwise the scores of a split. */
export function figuresByPair(scores: Scores, split: SplitName, evidence?: Evidence) {
  const { pairs } = evidence ?? {};
  return {
    correlations:
      pairs?.map(({ correlations }) => correlations.map(({ value }) => value)) ??
      scoresByPair(scores).map((each) => each[split] ?? each.train),
    p: pairs?.map(({ p }) => p),
    words: `Each component's correlation in each pair of views, on ${pairs ? evidence!.on : scores[split] ? split : "train"} rows. A shaded column is shared by all the views, and a single shaded cell by only two.${pairs ? " A cross marks a correlation that is at chance." : ""}`,
  };
}
