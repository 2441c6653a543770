import { ComponentChart } from "./ComponentChart";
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
        <div className="charts">
          <TotalChart />
          <div className="side-charts">
            <ComponentChart />
            <PretrainingChart />
          </div>
        </div>
        <RunsTable />
      </main>
    </div>
  );
}
