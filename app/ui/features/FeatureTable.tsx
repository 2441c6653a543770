import { useState } from "react";
import { formatCount } from "../../common/format";
import type { ViewIndex, Views } from "../../common/views";
import { viewKeysOf } from "../../run/choices";
import { FigureTable } from "../FigureTable";
import { useSession } from "../engine-client";
import { useViewNames } from "../explore/use-view-names";
import { download } from "../export/download";
import { type FeatureFacts, type FeatureRow, explainColumns, featureColumns } from "./feature-rows";

const MOST_SHOWN = 100;

interface TableProps {
  title: string;
  facts: FeatureFacts;
  rows: Views<FeatureRow[]>;
  /** The feature whose curve is on show, if there is one. */
  shown?: FeatureRow;
  pick(row: FeatureRow): void;
}

export function FeatureTable({ title, facts, rows, shown, pick }: TableProps) {
  const [[text, setText], [view, setView]] = [useState(""), useState<ViewIndex>(0)];
  const wanted = text.trim().toLowerCase();
  const found = wanted ? rows.flat().filter(({ name }) => name.toLowerCase().includes(wanted)) : rows[view];
  const [columns, { names, titles }] = [featureColumns(facts), useViewNames()];

  function nameCell(row: FeatureRow) {
    const name = wanted ? `${row.name} (${names[row.view]})` : row.name;
    if (!shown) return name;
    const pressed = row.view === shown.view && row.place === shown.place;
    return (
      <button className="quiet" aria-pressed={pressed} title="Show its curve" onClick={() => pick(row)}>
        {name}
      </button>
    );
  }

  async function save() {
    const keys = viewKeysOf(useSession.getState().current!.settings);
    const { csvOf, viewInTable } = await import("../../saving/tables");
    const header = ["view", "feature", "loading", "low", "high", "selected", "kept", "importance"];
    const lines = rows.flat().map(({ view, name, loading, low, high, selected, kept, fall }) => {
      const keptFlag = kept === undefined ? undefined : Number(kept);
      return [viewInTable(keys, view), name, loading, low, high, selected, keptFlag, fall];
    });
    download(
      `${title.toLowerCase().replace(/\W+/g, "-")}.csv`,
      new Blob(["\ufeff", csvOf([header, ...lines])], { type: "text/csv" }),
    );
  }

  return (
    <section className="card feature-table stack" aria-label="Features">
      <div className="spread">
        <h2>{title}</h2>
        <button className="quiet" title="Save every feature's figures" onClick={() => void save()}>
          CSV
        </button>
      </div>
      <div className="find">
        {rows.map((_, each) => (
          <button
            key={each}
            aria-pressed={!wanted && each === view}
            onClick={() => {
              setView(each);
              setText("");
            }}
          >
            {titles[each]}
          </button>
        ))}
        <input
          type="search"
          aria-label="Find a feature"
          placeholder={`Find a feature in ${rows.length > 2 ? "any" : "either"} view`}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </div>
      <div className="figures dense" tabIndex={0} role="group" aria-label="The features' figures">
        <FigureTable
          title={title}
          header={["Feature", ...columns.map(([name]) => name)]}
          rows={found
            .slice(0, MOST_SHOWN)
            .map((row) => [nameCell(row), ...columns.map(([, cell]) => cell(row))])}
        />
      </div>
      <p className="note">
        {found.length === 0 && "No feature has that in its name. "}
        {found.length > MOST_SHOWN && `These are the first ${MOST_SHOWN} of ${formatCount(found.length)}. `}
        {explainColumns(facts)}
      </p>
    </section>
  );
}
