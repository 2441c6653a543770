import { formatCount, formatDuration } from "../../common/format";
import { mapPair } from "../../common/pair";
import { DATA_SETTING_NAMES } from "../../experiment/data-settings";
import { METHODS } from "../../experiment/methods";
import { withoutChoices } from "../../experiment/settings";
import type { SettingName } from "../../experiment/settings-table";
import { sum } from "../../math/matrix";
import { kept } from "../keep/stored-runs";
import { type RunRecord, lab, useLab } from "../lab-store";
import { restoreChoices } from "../settings-store";
import { describeChoices, nameOf } from "../words";
import { methodScores } from "./scores";

const FIGURES = ["Rows", "Iterations", "Train", "Dev", "Test", "Linear, test", "Kernel, test", "Time"];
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
  const current = useLab((state) => state.current);
  const earlier = useLab((state) => state.earlier);
  const all = [current ?? [], earlier].flat().filter(({ isExample }) => !isExample);
  return (
    <section className="card figures runs">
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
          {current && !current.isTrial && <RunRow run={current} isCurrent />}
          {earlier.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </tbody>
      </table>
      <p className="note spread">
        Runs are kept in this browser. Tick an earlier one to overlay its curve.
        {all.length > 1 && (
          <button
            className="quiet"
            onClick={() => confirm(`Delete all ${all.length} runs from this browser?`) && kept.remove(all)}
          >
            Delete all
          </button>
        )}
      </p>
    </section>
  );
}

function RunRow({ run, isCurrent = false }: { run: RunRecord; isCurrent?: boolean }) {
  const overlaid = useLab((state) => state.overlaid.includes(run.id));
  const { settings, report } = run;
  const deep = settings.method === "dcca";
  const scores = methodScores(run);
  const finished = run.status === "finished";
  const total = (values?: number[] | null) => (values ? sum(values).toFixed(2) : "–");
  const figures = [
    formatCount(settings["train-rows"]),
    deep ? `${report?.iteration ?? 0}${settings.optimizer === "adam" ? " epochs" : ""}` : "–",
    total(scores?.train),
    total(scores?.dev),
    finished ? total(scores?.test) : isCurrent && run.status !== "failed" ? "when finished" : "stopped",
    finished ? total(report?.linear?.test) : "–",
    finished ? total(report?.kernel?.test) : "–",
    report?.seconds ? formatDuration(report.seconds) : "–",
  ];
  const changes = describeChoices(withoutChoices(run.choices, UNLISTED));
  const data = run.own?.name ?? (settings.dataset !== "mnist" && nameOf(settings.dataset));

  return (
    <tr className={isCurrent ? "current" : undefined}>
      <th scope="row">
        <label title={isCurrent ? undefined : "Overlay this run's curves"}>
          <input
            type="checkbox"
            checked={isCurrent || overlaid}
            disabled={isCurrent}
            onChange={() => lab.toggleOverlay(run.id)}
          />
          {run.isExample ? "Saved" : `Run ${run.number}`}
        </label>
      </th>
      <td className="changes">
        {describeNetworks(run)}
        {data && <span className="note"> · {data}</span>}
        {changes && <span className="note"> · {changes}</span>}
      </td>
      <td>{deep ? nameOf(settings.activation) : "–"}</td>
      {figures.map((figure, index) => (
        <td key={index} className="number">
          {figure}
        </td>
      ))}
      <td className="number">
        <button
          className="quiet"
          title="Put this run's settings in the form"
          onClick={() => restoreChoices(run.choices)}
        >
          Use settings
        </button>{" "}
        {run.key && !isCurrent && (
          <button
            className="quiet"
            title="Show this run, to explore, export or resume it"
            onClick={() => kept.open(run)}
          >
            Open
          </button>
        )}{" "}
        <button
          className="quiet"
          hidden={run.isExample}
          title="Delete this run from the browser"
          onClick={() => kept.remove([run])}
        >
          Delete
        </button>
      </td>
    </tr>
  );
}

function describeNetworks({ settings: { method, hidden, k }, shape }: RunRecord): string {
  if (method !== "dcca") return `${nameOf(METHODS[method].kind)}, k ${k}`;
  const shapes = mapPair(shape.features, (inputs, view) => [inputs, ...hidden[view], k].join("–"));
  return [...new Set(shapes)].join(" / ");
}
