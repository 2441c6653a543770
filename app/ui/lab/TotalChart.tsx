import { useMemo } from "react";
import { sum } from "../../math/matrix";
import { ChartCard } from "../chart/ChartCard";
import { LineChart, type Series } from "../chart/LineChart";
import type { RunRecord } from "../lab-store";
import { useShownRuns } from "./use-shown-runs";

const watched = ({ shape }: RunRecord) => (shape.rows.dev > 0 ? "dev" : "train");

export function TotalChart() {
  const { current, overlaid, settings, k } = useShownRuns();
  const iterations = Math.max(
    1,
    current?.report?.iterations || settings.iterations,
    ...overlaid.map((run) => run.report?.iteration ?? 0),
  );

  const series = useMemo(() => {
    const level = (run: RunRecord): Series["points"] => {
      const scores = run.report?.linear?.[watched(run)];
      return scores ? [0, iterations].map((x) => [x, sum(scores)]) : [];
    };
    const curve = ({ report }: RunRecord, split: "train" | "dev"): Series["points"] =>
      report?.curve.flatMap((point) =>
        point[split] === undefined ? [] : [[point.iteration, point[split]]],
      ) ?? [];

    const lines = overlaid.map((run): Series => ({
      label: `Run ${run.number}, ${watched(run)}`,
      dashed: watched(run) === "train",
      colour: run.settings.method === "cca" ? "linear" : "earlier",
      points: run.settings.method === "cca" ? level(run) : curve(run, watched(run)),
    }));
    if (!current) return lines;
    return lines.concat(
      {
        label: `Linear CCA, ${watched(current)}`,
        colour: "linear",
        dashed: watched(current) === "train",
        points: level(current),
      },
      { label: "train", colour: "deep", dashed: true, points: curve(current, "train") },
      { label: "Deep CCA, dev", colour: "deep", leading: true, points: curve(current, "dev") },
    );
  }, [current, overlaid, iterations]);

  return (
    <ChartCard title="Total correlation" note="Solid lines are rows the model has not trained on.">
      <LineChart
        series={series}
        longestLabel="Linear CCA, train"
        x={{ title: "L-BFGS iteration", from: 0, to: iterations }}
        y={{ title: "Sum of correlations", from: 0, to: k }}
        empty={
          current
            ? ""
            : `Press Train. Two networks, one for each ${settings.dataset === "mnist" ? "half of a digit" : "view"}, learn to make their outputs agree.`
        }
      />
    </ChartCard>
  );
}
