import { useEffect } from "react";
import { formatDuration } from "../../common/format";
import { METHODS } from "../../methods/registry";
import { ChartCard } from "../chart/ChartCard";
import { LineChart } from "../chart/LineChart";
import { type Series, byComponent } from "../chart/series";
import { engine, useMachine } from "../engine-client";
import { useForm } from "../form-store";
import { Differences } from "./Differences";
import "./Paper.css";
import { RECIPES, type RecipeName, recorded } from "./recorded";
import { RunHere } from "./RunHere";
import { Speech } from "./Speech";

/** `published` is the dev and test total in the paper's Table 1. */
const ROWS: {
  name: RecipeName;
  title: string;
  short: string;
  colour: Series["colour"];
  published?: string[];
}[] = [
  {
    name: "linear",
    title: "Linear CCA",
    short: "Linear",
    colour: METHODS.cca.colour,
    published: ["28.1", "28.0"],
  },
  {
    name: "kernel-1024",
    title: "Kernel CCA, 1,024 landmarks",
    short: "Kernel, 1,024",
    colour: METHODS.kcca.colour,
    published: ["33.5", "33.0"],
  },
  {
    name: "kernel-4096",
    title: "Kernel CCA, 4,096 landmarks",
    short: "Kernel, 4,096",
    colour: METHODS.kcca.colour,
  },
  {
    name: "paper",
    title: "Deep CCA, the paper's DCCA-50-2",
    short: "Deep, paper's",
    colour: METHODS.dcca.colour,
    published: ["39.4", "39.7"],
  },
  { name: "best", title: "Deep CCA, our best", short: "Deep, our best", colour: METHODS.dcca.colour },
];

export default function Paper() {
  useEffect(() => {
    void engine.machine
      .speed(useForm.getState().settings.backend)
      .then((speed) => useMachine.setState({ speed }));
  }, []);
  const series = ROWS.map(({ name, short, colour, published }): Series => ({
    label: short,
    colour,
    leading: !published,
    points: byComponent(recorded(name)?.result.correlations.test, true),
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
  return (
    <section className="card figures">
      <h2>Table 1: total correlation of 50 components</h2>
      <table aria-label="Table 1">
        <thead>
          <tr>
            <th>Method</th>
            {["Paper, dev", "Paper, test", "Recorded, dev", "Recorded, test"].map((title) => (
              <th key={title} className="number">
                {title}
              </th>
            ))}
            <th>On this computer</th>
          </tr>
        </thead>
        <tbody>
          {ROWS.map(({ name, title, colour, published = ["–", "–"] }) => {
            const total = recorded(name)?.result.total;
            return (
              <tr key={name}>
                <th scope="row" style={{ color: `var(--${colour})` }}>
                  {title}
                </th>
                {[...published, total?.dev?.toFixed(1), total?.test?.toFixed(1)].map((figure, index) => (
                  <td key={index} className={index === 3 ? "number current" : "number"}>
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
        {ROWS.flatMap(({ name }) => recorded(name) ?? []).map(({ command, hardware, seconds, result }) => (
          <p key={command} className="note">
            <code>{command}</code> with seed {result.settings.seed} took {formatDuration(seconds)} on{" "}
            {hardware}.
          </p>
        ))}
      </details>
    </section>
  );
}
