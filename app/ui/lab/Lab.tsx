import { ComponentChart } from "./ComponentChart";
import { ComponentTable } from "./ComponentTable";
import { DataPanel } from "./DataPanel";
import "./Lab.css";
import { ModelPanel } from "./ModelPanel";
import { Notices } from "./Notices";
import { PretrainingChart } from "./PretrainingChart";
import { RunsTable } from "./RunsTable";
import { Scoreboard } from "./Scoreboard";
import { TotalChart } from "./TotalChart";
import { TrainingPanel } from "./TrainingPanel";
import { Transport } from "./Transport";
import { useShownRuns } from "./use-shown-runs";

/** Linear CCA has no iterations to draw, so its components take the lead. */
function Charts() {
  const { linearOnly } = useShownRuns();
  return (
    <div className="charts">
      {linearOnly ? <ComponentChart /> : <TotalChart />}
      <div className="side-charts">
        {linearOnly ? <ComponentTable /> : <ComponentChart />}
        <PretrainingChart />
      </div>
    </div>
  );
}

export function Lab() {
  return (
    <div className="lab">
      <aside className="sidebar" aria-label="Settings">
        <DataPanel />
        <ModelPanel />
        <TrainingPanel />
      </aside>
      <main className="results">
        <div className="top-row">
          <Transport />
          <Scoreboard />
        </div>
        <Notices />
        <Charts />
        <RunsTable />
      </main>
    </div>
  );
}
