import { useEffect } from "react";
import { formatDuration } from "../../common/format";
import { sum } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { ChartCard } from "../chart/ChartCard";
import { LineChart } from "../chart/LineChart";
import { byComponent, type Series } from "../chart/series";
import { engine, useMachine, useSession } from "../engine-client";
import { show, useForm } from "../form-store";
import { methodScores } from "../lab/scores";
import { useClicker } from "../present/use-clicker";
import { Differences } from "./Differences";
import { follows, methodOfRow, RECIPES, TABLE_ONE } from "./published";
import { recorded } from "./recorded";
import { RunHere } from "./RunHere";
import { Speech } from "./Speech";
import "./Paper.css";

export default function Paper() {
  useEffect(() => {
    void engine.machine
      .speed(useForm.getState().settings.backend)
      .then((speed) => useMachine.setState({ speed }));
  }, []);
  useClicker({ back: () => show({ page: "lab" }) });
  const series = TABLE_ONE.map((row): Series => ({
    label: row.short,
    colour: METHODS[methodOfRow(row)].colour,
    leading: !row.published,
    points: byComponent(recorded(row.name)?.result.correlations.test, true),
  }));
  return (
    <main className="paper">
      <header>
        <h2>The paper, beside this lab</h2>
        <p>
          Andrew, Arora, Bilmes and Livescu, “Deep Canonical Correlation Analysis”, ICML 2013. Its first
          experiment correlates the left and right halves of MNIST digits. The lab's figures were recorded in
          advance, and you can run each one again here.
        </p>
      </header>
      <TableOne />
      <ChartCard
        title="Running total by component"
        note="Recorded, on MNIST's test rows, in the form of the paper's Figure 3."
      >
        <LineChart
          series={series}
          longestLabel="Deep, our best"
          x={{ title: "Components", from: 1, to: 50 }}
          y={{ title: "Sum of correlations", from: 0, to: 50 }}
        />
      </ChartCard>
      <Differences />
      <Speech />
    </main>
  );
}

function TableOne() {
  const { current, earlier } = useSession();
  const finished = [current ?? [], earlier].flat().filter(({ status }) => status === "finished");
  return (
    <section className="card figures">
      <h2>Table 1: total correlation of 50 components</h2>
      <table aria-label="Table 1">
        <thead>
          <tr>
            <th>Method</th>
            {["Paper, dev", "Paper, test", "Recorded, dev", "Recorded, test", "Yours, test"].map((title) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
            <th>On this computer</th>
          </tr>
        </thead>
        <tbody>
          {TABLE_ONE.map((row) => {
            const [{ name, title, published = ["–", "–"] }, { colour }] = [row, METHODS[methodOfRow(row)]];
            const yours = finished
              .filter((run) => follows(run, name))
              .map((run) => methodScores(run)?.test)[0];
            const total = recorded(name)?.result.total;
            return (
              <tr key={name}>
                <th scope="row" style={{ color: `var(--${colour})` }}>
                  {title}
                </th>
                {[
                  ...published,
                  total?.dev?.toFixed(1),
                  total?.test?.toFixed(1),
                  yours ? sum(yours).toFixed(1) : "–",
                ].map((figure, index) => (
                  <td key={index} className={index >= 3 ? "number current" : "number"}>
                    {figure ?? "not recorded"}
                  </td>
                ))}
                <td>
                  <RunHere recipe={RECIPES[name]} title={title} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <details>
        <summary className="note">How each was recorded</summary>
        {TABLE_ONE.flatMap(({ name }) => recorded(name) ?? []).map(
          ({ command, hardware, seconds, result }) => (
            <p key={command} className="note">
              <code>{command}</code> with seed {result.settings.seed} took {formatDuration(seconds)} on{" "}
              {hardware}.
            </p>
          ),
        )}
      </details>
    </section>
  );
}
