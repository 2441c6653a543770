import { useEffect } from "react";
import { formatDuration } from "../../common/format";
import type { SplitName } from "../../data/views";
import { NumberCells } from "../../figures/FigureTable";
import { byComponent, type Series } from "../../figures/series";
import { METHODS } from "../../methods/registry";
import { resolveSettings } from "../../run/choices";
import { shapeFor } from "../../run/preflight";
import { estimateSeconds } from "../../run/speed";
import { LineChart } from "../chart/LineChart";
import { engine, useMachine, useSession } from "../engine-client";
import { show, useForm } from "../form-store";
import { methodScores, totalText } from "../lab/scores";
import { useClicker } from "../present/use-clicker";
import { Differences } from "./Differences";
import { follows, methodOfRow, RECIPES, TABLE_ONE } from "./published";
import { recorded } from "./recorded";
import { RunHere } from "./RunHere";
import { Speech } from "./Speech";
import "./Paper.css";

const SCREEN_SHARE = 0.8;
const GAP = 12;
const COLUMNS = ["Paper, dev", "Paper, test", "Recorded, dev", "Recorded, test", "Yours, test"];

/** Brings the first card that is cut off to the top, or else goes down by most of a screen. */
function turnPage(): void {
  const cards = [...document.querySelectorAll(".paper .card")].map((card) => card.getBoundingClientRect());
  const top = cards.find(({ bottom }) => bottom > innerHeight)?.top ?? 0;
  scrollBy(0, top > 2 * GAP ? top - GAP : SCREEN_SHARE * innerHeight);
}

export default function Paper() {
  useEffect(() => {
    void engine.machine
      .speed(useForm.getState().settings.backend)
      .then((speed) => useMachine.setState({ speed }));
  }, []);

  useClicker({
    next: { label: "Further down", action: turnPage },
    back: () => (scrollY > 0 ? scrollBy(0, -SCREEN_SHARE * innerHeight) : show({ page: "lab" })),
  });
  const series = TABLE_ONE.map((row): Series => ({
    label: row.short,
    colour: METHODS[methodOfRow(row)].colour,
    leading: !row.published,
    points: byComponent(recorded(row.name)?.result.correlations.test, true),
  }));
  return (
    <main className="paper stack">
      <header>
        <h2>The paper, beside this lab</h2>
        <p>
          Andrew, Arora, Bilmes and Livescu, “Deep Canonical Correlation Analysis”, ICML 2013. Its first
          experiment correlates the left and right halves of MNIST digits. The lab's figures were recorded in
          advance, and you can run each one again here.
        </p>
      </header>
      <TableOne />
      <LineChart
        title="Running total by component"
        note="Recorded, on MNIST's test rows, in the form of the paper's Figure 3."
        series={series}
        longestLabel="Deep, convolutional"
        x={{ title: "Components", from: 1, to: 50 }}
        y={{ title: "Sum of correlations", from: 0, to: 50 }}
      />
      <Differences />
      <Speech />
    </main>
  );
}

function TableOne() {
  const { current, earlier } = useSession();
  const speed = useMachine((state) => state.speed);
  const finished = [current ?? [], earlier].flat().filter(({ status }) => status === "finished");
  return (
    <section className="card figures">
      <h2>Table 1: total correlation of 50 components</h2>
      <table aria-label="Table 1">
        <thead>
          <tr>
            <th>Method</th>
            <NumberCells as="th" cells={COLUMNS} />
            <th>On this computer</th>
          </tr>
        </thead>
        <tbody>
          {TABLE_ONE.map((row) => {
            const [{ name, title, published = ["–", "–"] }, { colour }] = [row, METHODS[methodOfRow(row)]];
            const yours = finished
              .filter((run) => follows(run, name))
              .map((run) => methodScores(run)?.test)[0];
            const settings = resolveSettings(RECIPES[name]);
            const wait =
              speed && `about ${formatDuration(estimateSeconds(settings, shapeFor(settings)!, speed))}`;
            const recordedOn = (split: SplitName) =>
              recorded(name)?.result.total[split]?.toFixed(1) ?? "not recorded";
            return (
              <tr key={name}>
                <th scope="row" style={{ color: `var(--${colour})` }}>
                  {title}
                </th>
                <NumberCells cells={[...published, recordedOn("dev")]} />
                <td className="number current">{recordedOn("test")}</td>
                <td className="number current">{totalText(yours, 1)}</td>
                <td>
                  <RunHere title={title} choices={{ ...RECIPES[name], baselines: "none" }} note={wait} />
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
