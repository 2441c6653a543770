import { memo } from "react";
import { formatCount, formatDuration } from "../../common/format";
import { DATA_SETTING_NAMES } from "../../data/own/settings";
import { USUAL_SET } from "../../data/sets/registry";
import { sum } from "../../math/matrix";
import { BASELINE_NAMES, METHODS } from "../../methods/registry";
import { withoutChoices } from "../../run/choices";
import { dataOf } from "../../run/heading";
import { scheduleOf } from "../../run/outlook";
import type { SettingName } from "../../run/settings-table";
import type { RunRecord } from "../../worker/session-view";
import { lab, singleClick } from "../actions";
import { session, useSession } from "../engine-client";
import { describeChoices, nameOf } from "../words";
import { methodScores } from "./scores";
import { StudiesTable } from "./StudiesTable";
import { useShownData, useShownRuns } from "./use-shown-runs";
import { useView } from "./view-store";

const FIGURES = [
  ...["Rows", "Iterations", "Train", "Dev", "Test"],
  ...BASELINE_NAMES.map((method) => `${METHODS[method].adjective}, test`),
  "Time",
];
/** The settings that have no column of their own appear under the network, where a run set them. */
const IN_COLUMNS: SettingName[] = [
  "preset",
  "dataset",
  "method",
  "hidden",
  "k",
  "activation",
  "train-rows",
  "iterations",
  "epochs",
  "baselines",
];
const UNLISTED: SettingName[] = [
  ...IN_COLUMNS,
  ...DATA_SETTING_NAMES.filter((name) => /-(part|columns?)$|^(header|decimal|transpose)$/.test(name)),
];

export function RunsTable() {
  const { current, earlier, studies, deleted } = useSession();
  const [{ overlaid }, data] = [useShownRuns(), useShownData()];
  const runs = [current ?? [], earlier]
    .flat()
    .filter(({ passing }) => passing !== "trial")
    .sort((a, b) => b.number - a.number);
  const all = [...runs.flatMap(({ id, passing }) => (passing ? [] : id)), ...studies.map(({ key }) => key)];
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
            <th>Network</th>
            <th>Activation</th>
            {FIGURES.map((title) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <RunRow
              key={run.id}
              run={run}
              isCurrent={run === current}
              overlaid={overlaid.includes(run)}
              sameData={dataOf(run) === data}
            />
          ))}
        </tbody>
      </table>
      {studies.length > 0 && <StudiesTable studies={studies} />}
      <p className="note spread">
        Runs are kept in this browser. Tick an earlier one to overlay its curve.
        {all.length > 1 && (
          <button
            className="quiet"
            onClick={() =>
              confirm("Delete every run and study from this browser?") && void session.remove(all)
            }
          >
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
  overlaid: boolean;
  /** Only runs on the same data can share a chart. */
  sameData: boolean;
}

const RunRow = memo(function RunRow({ run, isCurrent, overlaid, sameData }: RunRowProps) {
  const { settings, report, shape } = run;
  const study = useSession(({ studies }) => studies.find(({ key }) => key === run.study?.key)?.number);
  const [method, schedule, scores] = [METHODS[settings.method], scheduleOf(settings), methodScores(run)];
  const network = method.network?.(settings, shape);
  const finished = run.status === "finished";
  const total = (values?: number[] | null) => (values ? sum(values).toFixed(2) : "–");
  const figures = [
    formatCount(settings["train-rows"]),
    schedule ? `${report?.iteration ?? 0}${schedule.unit === "epoch" ? " epochs" : ""}` : "–",
    total(scores?.train),
    total(scores?.dev),
    finished ? total(scores?.test) : isCurrent && run.status !== "failed" ? "when finished" : "stopped",
    ...BASELINE_NAMES.map((each) => (finished ? total(report?.scores[each]?.test) : "–")),
    report?.seconds ? formatDuration(report.seconds) : "–",
  ];
  const remarks = [
    run.own?.name ?? (settings.dataset !== USUAL_SET && nameOf(settings.dataset)),
    describeChoices(withoutChoices(run.choices, UNLISTED)),
    study && `study ${study}`,
    run.continues && `continues run ${run.continues}`,
    !run.stored && !isCurrent && "not stored",
  ];

  return (
    <tr className={isCurrent ? "current" : undefined}>
      <th scope="row">
        <label
          title={
            isCurrent
              ? undefined
              : sameData
                ? "Overlay this run's curves"
                : "This run is on other data than the charts"
          }
        >
          <input
            type="checkbox"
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
      <td>{network ? nameOf(network.activation) : "–"}</td>
      {figures.map((figure, index) => (
        <td key={index} className="number">
          {figure}
        </td>
      ))}
      <td className="number">
        <button
          className="quiet"
          title="Put this run's settings in the form"
          onClick={() => lab.takeSettings(run)}
        >
          Use settings
        </button>{" "}
        {!isCurrent && (
          <button
            className="quiet"
            title="Show this run, to explore, export or resume it"
            onClick={singleClick(() => lab.open(run.id))}
          >
            Open
          </button>
        )}{" "}
        {!run.passing && (
          <button
            className="quiet"
            title="Delete this run from the browser"
            onClick={singleClick(() => session.remove([run.id]))}
          >
            Delete
          </button>
        )}
      </td>
    </tr>
  );
});
