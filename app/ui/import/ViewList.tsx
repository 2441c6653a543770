import { useState } from "react";
import { counted, formatCount, numberWord } from "../../common/format";
import { MOST_VIEWS } from "../../common/views";
import { problemWithNames } from "../../data/named-views";
import { NumberCells } from "../../figures/FigureTable";
import { listedViews, placedViews, samePlace, type ListedView } from "./arrangement";
import { draft, useDraft } from "./draft-store";

/** The tables that are views or could be, with what the join costs each. */
export function ViewList() {
  const state = useDraft();
  const [listed, placed] = [listedViews(state, state.off), placedViews(state)];
  const on = listed.filter((each) => each.on);

  function change(view: ListedView, changes: Partial<ListedView>) {
    draft.arrange(
      listed.map((each) => (each === view ? { ...each, ...changes } : each)).filter((each) => each.on),
    );
  }

  function asDetails(view: ListedView) {
    draft.arrange(
      on.filter((each) => each !== view),
      { "metadata-part": view.part },
      { metadata: view.file },
    );
  }

  return (
    <section className="card view-list figures" aria-label="Views">
      <h3>Views</h3>
      <p className="note">
        Only the samples that are in every view can be used. The lab takes from two to{" "}
        {numberWord(MOST_VIEWS)} views.
      </p>
      <table>
        <thead>
          <tr>
            <th>View</th>
            <th>From</th>
            <NumberCells as="th" cells={["Samples", "Left out"]} />
            <td />
          </tr>
        </thead>
        <tbody>
          {listed.map((view) => {
            const place = placed.findIndex(samePlace(view));
            const loss = state.progress ? undefined : state.summary?.losses?.[place];
            const source = view.part ? `${view.file} (${view.part})` : view.file;
            const fixed = view.on ? on.length <= 2 : on.length >= MOST_VIEWS;
            const others = on.filter((each) => each !== view).map(({ name }) => name);
            return (
              <tr key={source}>
                <th scope="row" style={{ color: `var(--${view.on ? `view-${place + 1}` : "muted"})` }}>
                  <input
                    type="checkbox"
                    aria-label={`Use ${source} as a view`}
                    checked={view.on}
                    disabled={fixed || others.includes(view.name)}
                    onChange={({ target }) => change(view, { on: target.checked })}
                  />{" "}
                  {view.on ? (
                    <Name
                      {...{ source, others }}
                      name={view.name}
                      onRename={(name) => change(view, { name })}
                    />
                  ) : (
                    view.name
                  )}
                </th>
                <td className="source">{source}</td>
                <NumberCells cells={loss ? [formatCount(loss.rows), formatCount(loss.lost)] : ["", ""]} />
                <td className="note">
                  {loss?.lacks ? `It lacks ${counted(loss.lacks, "sample")} of the others'. ` : ""}
                  {!state.slots.metadata && !(view.on && fixed) && (
                    <button
                      className="quiet"
                      aria-label={`Use ${source} as sample details`}
                      onClick={() => asDetails(view)}
                    >
                      Use as sample details
                    </button>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

interface NameProps {
  name: string;
  source: string;
  others: string[];
  onRename(name: string): void;
}

function Name({ name, source, others, onRename }: NameProps) {
  const [typed, setTyped] = useState<string>();
  const problem = typed === undefined ? undefined : problemWithNames([...others, typed.trim()]);

  function enter() {
    if (typed === undefined || problem) return;
    if (typed.trim() !== name) onRename(typed.trim());
    setTyped(undefined);
  }

  return (
    <>
      <input
        aria-label={`Name of the view in ${source}`}
        aria-invalid={problem !== undefined}
        value={typed ?? name}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={enter}
        onKeyDown={({ key }) => key === "Enter" && enter()}
      />
      {problem && <p className="problem">{problem}</p>}
    </>
  );
}
