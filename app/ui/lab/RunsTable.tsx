import { lazy, memo, Suspense } from "react";
import { counted, formatDuration } from "../../common/format";
import { USUAL_SET } from "../../data/sets/registry";
import { NumberCells } from "../../figures/FigureTable";
import { nameOf } from "../../figures/words";
import { COMPARABLE_NAMES, METHODS, type MethodName } from "../../methods/registry";
import { scheduleOf } from "../../run/preflight";
import { dataOf } from "../../run/run-spec";
import type { RunRecord } from "../../worker/session/session-view";
import { lab } from "../actions";
import { session, useSession } from "../engine-client";
import { differencesOf } from "./differences";
import { RowAction } from "./RowAction";
import { methodScores, overlayStyle, totalText } from "./scores";
import { useShownData, useShownRuns } from "./use-shown-runs";
import { useView } from "./view-store";

const StudiesTable = lazy(() => import("./StudiesTable"));

const methodsIn = (list: string) => list.split(",") as MethodName[];

export default function RunsTable() {
  const { current, earlier, studies, deleted, elsewhere } = useSession();
  const [{ overlaid }, data] = [useShownRuns(), useShownData()];
  const runs = [current ?? [], earlier]
    .flat()
    .filter(({ passing }) => passing !== "trial")
    .sort((a, b) => b.number - a.number);
  const all = [...runs.flatMap(({ id, passing }) => (passing ? [] : id)), ...studies.map(({ key }) => key)];
  // Any other method gets a column once it has been fitted beside a run's own.
  const beside = COMPARABLE_NAMES.filter(
    (each) =>
      METHODS[each].baseline ||
      runs.some(({ state, settings }) => settings.method !== each && state?.scores[each]),
  ).join();
  const spared = all.some((key) => elsewhere.includes(key))
    ? " What another tab is working on will stay."
    : "";
  const deleteAll = () =>
    confirm(`Delete every run and study from this browser?${spared}`) && void session.remove();

  return (
    <section className="card figures runs">
      {deleted && (
        <p className="undo" aria-live="polite">
          Deleted {deleted}.{" "}
          <button className="quiet" onClick={() => void session.undo()}>
            Undo
          </button>{" "}
          <button className="quiet" onClick={() => void session.dismiss({ deletion: true })}>
            Hide
          </button>
        </p>
      )}
      <table aria-label="Runs">
        <thead>
          <tr>
            <th>Runs</th>
            <th>Model, and what differs</th>
            <NumberCells
              as="th"
              cells={[
                "Iterations",
                "Train",
                "Dev",
                "Test",
                ...methodsIn(beside).map((method) => METHODS[method].adjective),
                "Time",
              ]}
            />
            <td />
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <RunRow
              key={run.id}
              run={run}
              beside={beside}
              differences={differencesOf(run, runs).join(", ")}
              colour={overlaid.includes(run) ? overlayStyle(run).colour : undefined}
              isCurrent={run === current}
              sameData={dataOf(run) === data}
            />
          ))}
        </tbody>
      </table>
      <Suspense>{studies.length > 0 && <StudiesTable studies={studies} />}</Suspense>
      <p className="note spread">
        Runs are kept in this browser. The baselines' totals are on test rows. Tick an earlier one to overlay
        its curve.
        {all.length > 1 && (
          <button className="quiet" onClick={deleteAll}>
            Delete all
          </button>
        )}
      </p>
    </section>
  );
}

interface RunRowProps {
  run: RunRecord;
  isCurrent: boolean;
  differences: string;
  /** Its curve's, if it is overlaid. */
  colour?: string;
  /** Only runs on the same data can share a chart. */
  sameData: boolean;
  /** The methods that have columns. It is text, so that a row is drawn again only when they change. */
  beside: string;
}

const RunRow = memo(function RunRow({ run, isCurrent, differences, colour, sameData, beside }: RunRowProps) {
  const overlaid = colour !== undefined;
  const { settings, state, shape } = run;
  const study = useSession(({ studies }) => studies.find(({ key }) => key === run.study?.key)?.number);
  const elsewhere = useSession((view) => view.elsewhere.includes(run.id));
  const [method, schedule, scores] = [METHODS[settings.method], scheduleOf(settings), methodScores(run)];
  const network = method.network?.(settings, shape);
  const iteration = state?.iteration ?? 0;
  const finished = run.status === "finished";
  const pending = (isCurrent || elsewhere) && run.status !== "failed";
  const figures = [
    schedule?.unit === "epoch" ? counted(iteration, "epoch") : schedule ? String(iteration) : "–",
    totalText(scores?.train),
    totalText(scores?.dev),
    finished ? totalText(scores?.test) : pending ? "pending" : "stopped",
    ...methodsIn(beside).map((each) => (finished ? totalText(state?.scores[each]?.test) : "–")),
    state?.seconds ? formatDuration(state.seconds) : "–",
  ];
  const overlayHelp = sameData ? "Overlay this run's curves" : "This run is on other data than the charts";
  const remarks = [
    run.userData?.name ?? (settings.dataset !== USUAL_SET && nameOf(settings.dataset)),
    differences,
    study && `study ${study}`,
    run.crossValidation && `every row, scored by ${run.crossValidation.folds} folds`,
    run.continues && `continues run ${run.continues}`,
    elsewhere && "in use in another tab",
    !run.stored && !isCurrent && "not stored",
  ];

  return (
    <tr className={isCurrent ? "current" : undefined}>
      <th scope="row">
        <label className="abreast" title={isCurrent ? undefined : overlayHelp}>
          <input
            type="checkbox"
            style={colour ? { accentColor: `var(--${colour})` } : undefined}
            checked={isCurrent || overlaid}
            disabled={isCurrent || !sameData}
            onChange={() => useView.setState(({ ticks }) => ({ ticks: { ...ticks, [run.id]: !overlaid } }))}
          />
          {run.passing ? "Saved" : `Run ${run.number}`}
        </label>
      </th>
      <td className="changes">
        {network
          ? [...new Set(network.widths.map((widths) => widths.join("–")))].join(" / ")
          : `${method.adjective}, k ${settings.k}`}
        <span className="note">{remarks.map((remark) => (remark ? ` · ${remark}` : ""))}</span>
      </td>

      <NumberCells cells={figures} />
      <td className="number">
        <RowAction title="Put this run's settings in the form" onClick={() => lab.takeSettings(run)}>
          Use settings
        </RowAction>{" "}
        {!isCurrent && (
          <RowAction title="Show this run, to explore, export or resume it" onClick={() => lab.open(run.id)}>
            Open
          </RowAction>
        )}{" "}
        {!run.passing && !elsewhere && (
          <RowAction title="Delete this run from the browser" onClick={() => lab.removeRun(run)}>
            Delete
          </RowAction>
        )}
      </td>
    </tr>
  );
});
