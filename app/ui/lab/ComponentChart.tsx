import { trueCorrelations } from "../../data/synthetic";
import { METHODS } from "../../experiment/methods";
import { ChartCard } from "../chart/ChartCard";
import { LineChart, type Series } from "../chart/LineChart";
import { byComponent } from "../chart/series";
import { useLab } from "../lab-store";
import { nameOf } from "../words";
import { leadingSplit, methodScores, overlayStyle } from "./scores";
import { useShownRuns } from "./use-shown-runs";

export function ComponentChart() {
  const { current, overlaid, settings, k, noCurves } = useShownRuns();
  const running = useLab((state) => state.runningTotal);
  const setRunning = (runningTotal: boolean) => useLab.setState({ runningTotal });
  const split = leadingSplit(current);

  const pointsOf = (correlations?: number[] | null) => byComponent(correlations, running);
  const truth =
    settings.dataset === "synthetic" ? trueCorrelations(settings["data-noise"], settings.k) : null;
  const series: Series[] = [
    ...overlaid.map((run): Series => ({
      ...overlayStyle(run),
      points: split === "test" && run.status !== "finished" ? [] : pointsOf(methodScores(run)?.[split]),
    })),
    { label: "True", colour: "ink", points: pointsOf(truth) },
    // With no curve to show it, the gap between training and held-out rows is shown here.
    {
      label: "train",
      colour: METHODS[settings.method].kind,
      dashed: true,
      points: pointsOf(current && noCurves && split !== "train" ? methodScores(current)?.train : null),
    },
    ...Object.values(METHODS).map(({ kind }) => ({
      label: kind === METHODS[settings.method].kind && current?.label ? current.label : nameOf(kind),
      dashed: split === "train",
      colour: kind,
      points: pointsOf(current?.report?.[kind]?.[split]),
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
    </>
  );
  return (
    <ChartCard title="Correlation by component" note={note}>
      <LineChart
        series={series}
        longestLabel="Linear"
        empty={
          noCurves && !current
            ? `Press Train. ${METHODS[settings.method].title} finds the ${settings.method === "cca" ? "directions in" : "smooth functions of"} the two views that agree most.`
            : ""
        }
        x={{ title: "Component", from: k > 1 ? 1 : 0, to: Math.max(k, 2) }}
        y={{
          title: `${running ? "Sum of correlations" : "Correlation"}, ${split}`,
          from: 0,
          to: running ? k : 1,
        }}
      />
    </ChartCard>
  );
}
