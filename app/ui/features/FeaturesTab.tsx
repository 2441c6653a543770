import { use, useEffect, useMemo, useState } from "react";
import { componentsAtChance } from "../../analysis/chance";
import type { HeatMap } from "../../analysis/heat-map";
import { judgeLists } from "../../analysis/stability-words";
import type { FeatureFindings } from "../../analysis/which-features";
import { describeFailure } from "../../common/errors";
import { formatCount } from "../../common/format";
import { type Pair, type ViewIndex, VIEWS } from "../../common/pair";
import type { SplitName } from "../../data/views";
import { rowOf } from "../../math/matrix";
import { type MethodName, METHODS } from "../../methods/registry";
import type { RunRecord } from "../../worker/session-view";
import { FigureTable } from "../FigureTable";
import { ChartCard } from "../chart/ChartCard";
import { LineChart } from "../chart/LineChart";
import { AsTable, TableForm } from "../chart/table-form";
import { useSession } from "../engine-client";
import type { PanelProps } from "../explore/SharedSpace";
import { useAnswer } from "../explore/use-answer";
import { useComponentNumber, usePooledVerdict } from "../explore/use-chance";
import { download } from "../keep/download";
import { ReportButton } from "../report/ReportButton";
import { describeHeatMap, HeatMapFigure } from "./HeatMapFigure";
import { askFeatures, awaitFindings, useOfFeatures } from "./ask-features";
import {
  describeImportance,
  explainColumns,
  featureColumns,
  type FeatureFacts,
  type FeatureRow,
  featureRows,
} from "./feature-rows";
import "./Features.css";

const MOST_SHOWN = 100;
const MOST_JUDGED = 8;

/** Which features carry a component, and whether that would hold on other rows. */
export default function FeaturesTab({ method, components }: PanelProps) {
  const run = useSession((state) => state.current)!;
  if (run.status !== "finished")
    return <p className="card note">The features are examined when the run has finished.</p>;
  return <Finished key={`${run.id} ${method}`} {...{ run, method, components }} />;
}

/** Starts the search, which goes on in the background if the tab is left. */
function useFindings(id: string, method: MethodName) {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ share?: number; findings?: FeatureFindings; stopped?: string }>({});
  useEffect(() => {
    let wanted = true;
    const show = (next: typeof state) => wanted && setState(next);
    awaitFindings(id, method, (share) => show({ share }))
      .then(
        (findings) => (findings ? { findings } : { stopped: "It was cancelled." }),
        (error) => ({ stopped: describeFailure(error).message }),
      )
      .then(
        (end) => {
          show(end);
          wanted = false;
        },
        () => {},
      );
    return () => void (wanted = false);
  }, [id, method, attempt]);
  return {
    ...state,
    again() {
      setState({});
      setAttempt(attempt + 1);
    },
  };
}

function Finished({ run, method, components }: PanelProps & { run: RunRecord }) {
  const [component] = components;
  const [meaning, kept, numberOf] = [
    useAnswer("meaning", method),
    useOfFeatures(method, "kept"),
    useComponentNumber(method),
  ];
  const { findings, share, stopped, again } = useFindings(run.id, method);
  const [pooled, own, possible] = [usePooledVerdict(), useAnswer("verdict"), useAnswer("canJudge")];
  const evidence = (pooled ?? own)?.methods.find((each) => each.method === method);
  const [picked, pick] = useState<FeatureRow>();
  const facts = useMemo(() => meaning && { meaning, kept, ...findings }, [meaning, kept, findings]);
  const rows = useMemo(() => facts && featureRows(facts, component), [facts, component]);
  if (!facts || !rows) return <p className="card note">Working out the loadings…</p>;

  const { stability, importance } = facts;
  const doing = METHODS[method].parts
    ? "Fitting again to halves of the rows"
    : "Shuffling each feature in turn";
  const sentences = stability
    ? evidence || possible === false
      ? judgeLists(stability, evidence && componentsAtChance(evidence))
          .map(({ sentence }) => sentence)
          .filter((_, j) => j < MOST_JUDGED || j === component)
      : ["Testing against chance…"]
    : importance
      ? [
          evidence && componentsAtChance(evidence).includes(component)
            ? `Component ${component + 1} is at chance, so its features should not be interpreted.`
            : describeImportance(rows, component),
        ]
      : [
          METHODS[method].parts
            ? "The rows, or their groups, are too few to halve."
            : "Importance is measured on held-out rows, and this run has none.",
        ];
  const shown = picked ?? rows.map(([first]) => first).sort((a, b) => (b.fall ?? 0) - (a.fall ?? 0))[0];

  return (
    <>
      <section className="card verdict lists" aria-label="Do the lists hold up?">
        <div className="spread">
          <h2>{METHODS[method].parts ? "Do the lists of features hold up?" : "Which features matter?"}</h2>
          <ReportButton {...{ run, method }} />
        </div>
        {findings ? (
          <ul>
            {sentences.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        ) : stopped ? (
          <p>
            {doing} did not finish. {stopped} <button onClick={again}>Start again</button>
          </p>
        ) : (
          <p>
            {doing}… <progress aria-label="Progress" value={share ?? 0} />{" "}
            <button onClick={() => void askFeatures(run.id, method, "cancel")}>Cancel</button>
          </p>
        )}
      </section>
      <Table
        {...{ facts, rows, pick }}
        shown={importance && shown}
        title={`Features of component ${numberOf(component)}`}
      />
      <div className="stacked">
        {importance && <Curve {...{ method, component }} row={shown} on={importance.on} />}
        <Heat key={String(Boolean(importance))} {...{ method, components }} />
      </div>
    </>
  );
}

interface TableProps {
  title: string;
  facts: FeatureFacts;
  rows: Pair<FeatureRow[]>;
  /** The feature whose curve is on show, if there is one. */
  shown?: FeatureRow;
  pick(row: FeatureRow): void;
}

function Table({ title, facts, rows, shown, pick }: TableProps) {
  const [[text, setText], [view, setView]] = [useState(""), useState<ViewIndex>(0)];
  const wanted = text.trim().toLowerCase();
  const found = wanted ? rows.flat().filter(({ name }) => name.toLowerCase().includes(wanted)) : rows[view];
  const columns = featureColumns(facts);
  const cells = (row: FeatureRow) => columns.map(([, cell]) => cell(row));

  async function save() {
    const { csvOf } = await import("../../saving/tables");
    const header = ["view", "feature", "loading", "low", "high", "selected", "kept", "importance"];
    const lines = rows
      .flat()
      .map((row) => [
        row.view + 1,
        row.name,
        row.loading,
        row.low,
        row.high,
        row.selected,
        row.kept === undefined ? undefined : Number(row.kept),
        row.fall,
      ]);
    download(
      `${title.toLowerCase().replace(/\W+/g, "-")}.csv`,
      new Blob(["\ufeff", csvOf([header, ...lines])], { type: "text/csv" }),
    );
  }

  return (
    <section className="card feature-table" aria-label="Features">
      <div className="spread">
        <h2>{title}</h2>
        <button className="quiet" title="Save every feature's figures" onClick={() => void save()}>
          CSV
        </button>
      </div>
      <div className="find">
        {VIEWS.map((each) => (
          <button
            key={each}
            aria-pressed={!wanted && each === view}
            onClick={() => {
              setView(each);
              setText("");
            }}
          >
            View {each + 1}
          </button>
        ))}
        <input
          type="search"
          aria-label="Find a feature"
          placeholder="Find a feature in either view"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </div>
      <div className="figures" tabIndex={0} role="group" aria-label="The features' figures">
        <FigureTable
          title={title}
          header={["Feature", ...columns.map(([name]) => name)]}
          rows={found.slice(0, MOST_SHOWN).map((row) => {
            const name = wanted ? `${row.name} (view ${row.view + 1})` : row.name;
            return [
              shown ? (
                <button
                  className="quiet"
                  aria-pressed={row.view === shown.view && row.place === shown.place}
                  title="Show its curve"
                  onClick={() => pick(row)}
                >
                  {name}
                </button>
              ) : (
                name
              ),
              ...cells(row),
            ];
          })}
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

function Curve({
  method,
  component,
  row: { name, view, place },
  on,
}: {
  method: MethodName;
  component: number;
  row: FeatureRow;
  on: SplitName;
}) {
  const points = useOfFeatures(method, "curve", view, place, component) ?? [];
  const reach = (axis: number) => Math.max(2, ...points.map((point) => Math.ceil(Math.abs(point[axis]))));
  return (
    <ChartCard
      title={`Component ${component + 1} against ${name}`}
      note={
        <>
          The component's mean in groups of {on} rows with about the same value of the feature.{" "}
          <span className="hint">Choose another feature in the table.</span>
        </>
      }
    >
      <LineChart
        series={[
          {
            label: `View ${view + 1}`,
            colour: `view-${view + 1}`,
            points: points.map(([x, y]) => [Number(x.toFixed(2)), y]),
          },
        ]}
        longestLabel="View 1"
        x={{ title: `${name}, in standard deviations`, from: -reach(0), to: reach(0) }}
        y={{ title: `Component ${component + 1}`, from: -reach(1), to: reach(1) }}
      />
    </ChartCard>
  );
}

function Heat({ method, components }: PanelProps) {
  const chosen = [...new Set(components)];
  const map = useOfFeatures(method, "heatMap", chosen);
  return (
    map && (
      <div className="heat">
        <ChartCard title="How the leading features correlate" note={describeHeatMap(map, chosen)}>
          <HeatPlot map={map} />
        </ChartCard>
      </div>
    )
  );
}

function HeatPlot({ map }: { map: HeatMap }) {
  if (!use(AsTable)) return <HeatMapFigure map={map} />;
  return (
    <TableForm
      header={["", ...map.names[1]]}
      rows={map.names[0].map((name, i) => [name, ...rowOf(map.correlations, i)])}
    />
  );
}
