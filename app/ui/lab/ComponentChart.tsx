import { byComponent, type Series } from "../../figures/series";
import { METHOD_NAMES, METHODS } from "../../methods/registry";
import { ceilingOf } from "../../run/preflight";
import { LineChart } from "../chart/LineChart";
import { useAtChance } from "../explore/use-chance";
import { invitation, leadingSplit, methodScores, overlayStyle } from "./scores";
import { useShownRuns } from "./use-shown-runs";
import { useView } from "./view-store";

export function ComponentChart() {
  const { current, overlaid, settings, k, noCurves } = useShownRuns();
  const running = useView((state) => state.runningTotal);
  const setRunning = (runningTotal: boolean) => useView.setState({ runningTotal });
  const split = leadingSplit(current);
  const crossed = useAtChance(settings.method).map((component) => component + 1);

  const pointsOf = (correlations?: number[] | null) => byComponent(correlations, running);

  const series: Series[] = [
    ...overlaid.map((run): Series => ({
      ...overlayStyle(run),
      points: split === "test" && run.status !== "finished" ? [] : pointsOf(methodScores(run)?.[split]),
    })),
    { label: "True", colour: "ink", points: pointsOf(ceilingOf(settings)) },
    // With no curve to show it, the gap between training and held-out rows is shown here.
    {
      label: "train",
      colour: METHODS[settings.method].colour,
      dashed: true,
      points: pointsOf(current && noCurves && split !== "train" ? methodScores(current)?.train : null),
    },
    ...METHOD_NAMES.map((method) => ({
      label: (method === settings.method && current?.label) || METHODS[method].adjective,
      dashed: split === "train",
      colour: METHODS[method].colour,
      points: pointsOf(current?.state?.scores[method]?.[split]),
      crossed: method === settings.method ? crossed : [],
    })),
  ];

  const note = (
    <>
      <button className="tab" aria-pressed={!running} onClick={() => setRunning(false)}>
        Each
      </button>
      {" · "}
      <button className="tab" aria-pressed={running} onClick={() => setRunning(true)}>
        Running total
      </button>
      {crossed.length > 0 && " · A cross marks a component at chance."}
    </>
  );
  return (
    <LineChart
      title="Correlation by component"
      note={note}
      series={series}
      longestLabel="Linear"
      empty={noCurves && !current ? invitation(settings) : ""}
      x={{ title: "Component", from: k > 1 ? 1 : 0, to: Math.max(k, 2) }}
      y={{
        title: `${running ? "Sum of correlations" : "Correlation"}, ${split}`,
        from: 0,
        to: running ? k : 1,
      }}
    />
  );
}
