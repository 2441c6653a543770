import { bySeverity } from "../../common/diagnostics";
import { counted, formatCount, joinedByAnd, listed } from "../../common/format";
import { extended } from "../../data/columns/column-lists";
import type { RoleName } from "../../data/columns/role-names";
import { TABLE_NAMES } from "../../data/slots";
import { wordsOf, wordsOfFailure } from "../../figures/in-page-words";
import { List } from "../../figures/List";
import { CLASSICAL, CLASSICAL_SPLIT, describeRows } from "../../figures/words";
import type { Choices } from "../../run/choices";
import { diagnosticsFor } from "../../run/data-summary";
import { Checkbox } from "../parts/Checkbox";
import { Queries } from "../Queries";
import { listedViews } from "./arrangement";
import { setRole } from "./ColumnRoles";
import { draft, useDraft } from "./draft-store";

/** What the present choices would train on, or why they cannot, and what was guessed. */
export function Outcome() {
  const { summary, failure, reasons, choices, progress, linked, files, slots } = useDraft();
  const wrong = files.find(({ name }) => failure?.slot && name === slots[failure.slot]);
  const { questions, warnings, notes } = bySeverity(diagnosticsFor(summary, { ...choices, dataset: "own" }));
  const { train = 0, dev = 0, test = 0 } = summary?.shape.rows ?? {};
  return (
    <section className="outcome" aria-label="What will be used" aria-busy={progress !== undefined}>
      {failure && (
        <p className="card notice" role="alert">
          {wordsOfFailure(failure)}
          {wrong && ` If ${wrong.name} is the wrong file, remove it.`}
          {wrong && <button onClick={() => draft.remove(wrong)}>Remove it</button>}
          {failure.remedy && (
            <button onClick={() => applyRemedy(failure.remedy!.choices)}>{failure.remedy.label}</button>
          )}
        </p>
      )}
      {linked && (
        <p className="card notice">
          {linked === "followed"
            ? "The columns and preparation are those in the link. Check that they suit these files."
            : "The link holds columns and preparation that were chosen for other files. They are not used."}
          <button onClick={linked === "followed" ? draft.guessAfresh : draft.followLink}>
            {linked === "followed" ? "Guess afresh" : "Use them"}
          </button>
        </p>
      )}
      {summary && (
        <div>
          <h3>
            {formatCount(train + dev + test)} {summary.features.length > 2 ? "samples" : "pairs"},{" "}
            {joinedByAnd(summary.features.map(formatCount))} features
          </h3>
          <p className="note">
            {describeRows(summary.shape)}
            {summary.dropped > 0 && ` · ${formatCount(summary.dropped)} left out`}
          </p>
        </div>
      )}
      <Queries queries={questions} disabled={progress !== undefined} onAnswer={draft.change} />
      <Queries
        queries={notes.filter(({ answers }) => answers)}
        disabled={progress !== undefined}
        onAnswer={draft.change}
      />
      <LabelOrOutcome />
      <UnusedFiles />
      <ClassicalChoice />
      <Sentences
        title="Take care"
        className="cautions"
        items={wordsOf(warnings.filter(({ aside }) => !aside))}
      />
      <Sentences
        title="Guessed"
        items={reasons
          .filter(({ about, value }) => !about || choices[about] === value)
          .map(({ text }) => text)}
      />
      <Sentences title="Notes" items={wordsOf(notes.filter(({ answers, aside }) => !answers && !aside))} />
    </section>
  );
}

/** One more code for missing joins those that there are. */
function applyRemedy({ "missing-values": code, ...others }: Choices): void {
  const known = useDraft.getState().choices["missing-values"] ?? "";
  draft.change({ ...others, ...(code && { "missing-values": extended(known, code) }) });
}

/** The two roles look alike, and do very different things. */
function LabelOrOutcome() {
  const { previews, progress, summary } = useDraft();
  const having = (role: RoleName) =>
    TABLE_NAMES.flatMap((source) => {
      const col = previews[source]?.roles.indexOf(role) ?? -1;
      return col < 0 ? [] : { source, col, name: previews[source]!.names[col] };
    });
  const [[label], [outcome]] = [having("label"), having("outcome")];
  if (!summary || !(label || outcome)) return null;
  return (
    <p className="note">
      A label only colours the plots. An outcome guides the fit, and is predicted.{" "}
      {!outcome && (
        <button
          className="quiet"
          disabled={progress !== undefined}
          onClick={() => setRole(label.source, [label.col], "outcome")}
        >
          Make {listed([label.name])} the outcome
        </button>
      )}
    </p>
  );
}

const MOST_UNUSED = 6;
const PLACES = { x: "view 1", y: "view 2", metadata: "sample details" } as const;

function UnusedFiles() {
  const state = useDraft();
  const { progress, choices, pictures } = state;
  const views = listedViews(state, state.off);
  // The list of named views has those that are switched off.
  const unused = (state.unused ?? []).filter(
    ({ name }) => !choices.view || !views.some(({ file }) => file === name),
  );
  const further = (name: string) => views.filter(({ on, file }) => on || file === name);
  if (unused.length === 0) return null;
  return (
    <div className="unused">
      <h4>Not used</h4>
      <ul>
        {unused.slice(0, MOST_UNUSED).map(({ name, problem }) => (
          <li key={name}>
            {problem || name}
            {problem === undefined &&
              !choices.view &&
              Object.entries(PLACES)
                .slice(pictures ? 1 : 0)
                .map(([slot, place]) => (
                  <button
                    key={slot}
                    className="quiet"
                    disabled={progress !== undefined}
                    aria-label={`Use ${name} as ${place}`}
                    onClick={() => draft.change({ [`${slot}-part`]: "" }, "roles", { [slot]: name })}
                  >
                    Use as {place}
                  </button>
                ))}
            {!choices.view && state.parts.y && further(name).length === 3 && (
              <button
                className="quiet"
                disabled={progress !== undefined}
                aria-label={`Use ${name} as a third view`}
                onClick={() => draft.arrange(further(name))}
              >
                Use as a third view
              </button>
            )}
          </li>
        ))}
        {unused.length > MOST_UNUSED && <li>and {counted(unused.length - MOST_UNUSED, "more file")}</li>}
      </ul>
    </div>
  );
}

function ClassicalChoice() {
  const { choices, summary, slots } = useDraft();
  const classical = choices.split === CLASSICAL_SPLIT;
  if (!classical && (!summary || slots["x-test"] || choices["split-column"])) return null;
  return (
    <Checkbox
      title={CLASSICAL.help}
      checked={classical}
      onChange={(on) => draft.change({ split: on ? CLASSICAL_SPLIT : "", folds: "", fold: "" })}
    >
      {CLASSICAL.label}
    </Checkbox>
  );
}

function Sentences({ title, items, className }: { title: string; items: string[]; className?: string }) {
  if (items.length === 0) return null;
  return (
    <div className={className}>
      <h4>{title}</h4>
      <List items={items} />
    </div>
  );
}
