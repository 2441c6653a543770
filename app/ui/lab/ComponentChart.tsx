import { useState } from "react";
import { ChartCard } from "../chart/ChartCard";
import { LineChart, type Series } from "../chart/LineChart";
import { leadingSplit, methodScores } from "./scores";
import { useShownRuns } from "./use-shown-runs";

export function ComponentChart() {
  const { current, overlaid, k, linearOnly } = useShownRuns();
  const [running, setRunning] = useState(false);
  const split = leadingSplit(current);

  function pointsOf(correlations?: number[] | null): Series["points"] {
    let total = 0;
    return correlations?.map((value, index) => [index + 1, running ? (total += value) : value]) ?? [];
  }
  const series: Series[] = [
    ...overlaid.map((run): Series => ({
      label: `Run ${run.number}`,
      colour: run.settings.method === "cca" ? "linear" : "earlier",
      points: split === "test" && run.status !== "finished" ? [] : pointsOf(methodScores(run)?.[split]),
    })),
    // With no curve to show it, the gap between training and held-out rows is shown here.
    {
      label: "train",
      colour: "linear",
      dashed: true,
      points: pointsOf(linearOnly && split !== "train" ? current?.report?.linear?.train : null),
    },
    {
      label: "Linear",
      dashed: split === "train",
      colour: "linear",
      points: pointsOf(current?.report?.linear?.[split]),
    },
    {
      label: "Deep",
      dashed: split === "train",
      colour: "deep",
      points: pointsOf(current?.report?.deep?.[split]),
    },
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
    </>
  );
  return (
    <ChartCard title="Correlation by component" note={note}>
      <LineChart
        series={series}
        longestLabel="Linear"
        empty={
          linearOnly && !current
            ? "Press Train. Linear CCA finds the directions in the two views that agree most."
            : ""
        }
        x={{ title: "Component", from: 1, to: Math.max(k, 2) }}
        y={{
          title: `${running ? "Sum of correlations" : "Correlation"}, ${split}`,
          from: 0,
          to: running ? k : 1,
        }}
      />
    </ChartCard>
  );
}
