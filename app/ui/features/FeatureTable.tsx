import { useState } from "react";
import {
  explainColumns,
  featureColumns,
  isStable,
  type FeatureColumn,
  type FeatureFacts,
  type FeatureRow,
} from "../../analysis/features/feature-rows";
import { OFTEN } from "../../analysis/features/stability-words";
import { formatCount } from "../../common/format";
import type { ViewIndex, Views } from "../../common/views";
import { FigureTable } from "../../figures/FigureTable";
import type { MethodName } from "../../methods/registry";
import { session, useSession } from "../engine-client";
import { useViewNames } from "../explore/use-view-names";
import { download } from "../export/download";
import { Checkbox } from "../parts/Checkbox";

const MOST_SHOWN = 100;

interface TableProps {
  title: string;
  method: MethodName;
  facts: FeatureFacts;
  rows: Views<FeatureRow[]>;
  /** The feature whose curve is on show, if there is one. */
  shown?: FeatureRow;
  pick(row: FeatureRow): void;
}

export function FeatureTable({ title, method, facts, rows, shown, pick }: TableProps) {
  const [[text, setText], [view, setView]] = [useState(""), useState<ViewIndex>(0)];
  const wanted = text.trim().toLowerCase();
  const [columns, { names, titles }] = [featureColumns(facts), useViewNames()];
  const [[sortedBy, sortBy], [onlyStable, setOnlyStable]] = [useState<string>(), useState(false)];
  const { rank } = columns.find((column) => column.title === sortedBy) ?? {};
  const found = (
    wanted ? rows.flat().filter(({ name }) => name.toLowerCase().includes(wanted)) : rows[view]
  ).filter((row) => !onlyStable || isStable(row));
  if (rank) found.sort((a, b) => rank(b) - rank(a));
  const heading = ({ title: name }: FeatureColumn) => (
    <button
      className="sort"
      aria-pressed={name === sortedBy}
      title="Sort by this column"
      onClick={() => sortBy(name === sortedBy ? undefined : name)}
    >
      {name}
    </button>
  );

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
    const { name, content } = await session.exportFile(useSession.getState().current!.id, method, {
      what: "features",
    });
    download(name, content);
  }

  return (
    <section className="card feature-table stack" aria-label="Features">
      <div className="spread">
        <h2>{title}</h2>
        <button
          className="quiet"
          title="Save every feature's figures, for every component"
          onClick={() => void save()}
        >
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
      {facts.stability && (
        <Checkbox className="note" checked={onlyStable} onChange={setOnlyStable}>
          Only stable features, which at least {100 * OFTEN}% of refits select
        </Checkbox>
      )}
      <div className="figures dense" tabIndex={0} role="group" aria-label="The features' figures">
        <FigureTable
          title={title}
          header={["Feature", ...columns.map(heading)]}
          rows={found
            .slice(0, MOST_SHOWN)
            .map((row) => [nameCell(row), ...columns.map(({ cell }) => cell(row))])}
        />
      </div>
      <p className="note">
        {found.length === 0 &&
          `No ${onlyStable ? "stable " : ""}feature ${wanted ? "has that in its name" : "is in this view"}. `}
        {found.length > MOST_SHOWN && `These are the first ${MOST_SHOWN} of ${formatCount(found.length)}. `}
        {explainColumns(facts)}
      </p>
    </section>
  );
}
