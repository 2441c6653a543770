import { useState } from "react";
import { FigureTable } from "../../figures/FigureTable";
import { wilksTable } from "../../figures/wilks-table";
import { nameOf } from "../../figures/words";
import type { MethodName } from "../../methods/registry";
import type { RunState } from "../../run/run-state";
import { Select } from "../parts/Select";
import { useAnswer } from "./use-answer";
import { useViewNames } from "./use-view-names";

const KINDS = ["standardised", "raw"] as const;
const MOST = { features: 200, components: 10 };

/** What textbooks report for linear CCA with no ridge. */
export function Classical({ state, method }: { state: RunState; method: MethodName }) {
  const { wilks = [] } = state.details[method]!;
  const coefficients = useAnswer("coefficients");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("standardised");
  const { titles } = useViewNames();
  const shown = Math.min(wilks.length, MOST.components);
  const cellsOf = (values: number[]) => values.slice(0, shown).map((value) => value.toPrecision(4));
  return (
    <div className="classical">
      <section className="card figures" tabIndex={0} aria-label="Significance">
        <h2>Wilks' lambda, with Rao's F</h2>
        <p className="note">
          Tests that a correlation and all after it are 0. It assumes normal, independent rows.
        </p>
        <FigureTable title="Wilks' lambda" {...wilksTable(wilks, state.scores[method]!.train)} />
      </section>
      <section className="card figures" tabIndex={0} aria-label="Coefficients">
        <div className="spread">
          <h2>Coefficients</h2>
          <Select
            label="Kind of coefficient"
            values={KINDS}
            value={kind}
            onChange={setKind}
            titleOf={nameOf}
          />
        </div>
        {coefficients?.map((ofView, view) => (
          <FigureTable
            key={view}
            title={`${titles[view]} coefficients`}
            header={[
              `${titles[view]}${ofView.names.length > MOST.features ? `, first ${MOST.features}` : ""}`,
              ...Array.from({ length: shown }, (_, j) => String(j + 1)),
            ]}
            rows={ofView.names.slice(0, MOST.features).map((name, j) => [name, ...cellsOf(ofView[kind][j])])}
          />
        ))}
      </section>
    </div>
  );
}
