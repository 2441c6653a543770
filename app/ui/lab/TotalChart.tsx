import { useMemo } from "react";
import { formatCount } from "../../common/format";
import { trueTotal } from "../../data/synthetic";
import { METHODS, lengthSetting } from "../../experiment/methods";
import { CURVE_ROWS } from "../../experiment/plan";
import { curveOf } from "../../experiment/report";
import type { Settings } from "../../experiment/settings-table";
import { sum } from "../../math/matrix";
import { ChartCard } from "../chart/ChartCard";
import { LineChart, type Series } from "../chart/LineChart";
import type { RunRecord } from "../lab-store";
import { overlayStyle } from "./scores";
import { useShownRuns } from "./use-shown-runs";

const watched = ({ shape }: RunRecord) => (shape.rows.dev > 0 ? "dev" : "train");
const STEP_NAMES = { lbfgs: "L-BFGS iteration", adam: "Adam epoch" };

function noteFor({ optimizer, "train-rows": rows }: Settings): string {
  const fitted = rows > CURVE_ROWS ? `${formatCount(CURVE_ROWS)} of the training rows` : "all training rows";
  const adam = ` Each point is scored after an epoch, with a final CCA on ${fitted}, not on a batch.`;
  return `Solid lines are rows the model has not trained on.${optimizer === "adam" ? adam : ""}`;
}

export function TotalChart() {
  const { current, overlaid, settings, k } = useShownRuns();
  const iterations = Math.max(
    1,
    current?.report?.iterations || settings[lengthSetting(settings)],
    ...overlaid.map((run) => run.report?.iteration ?? 0),
  );

  const series = useMemo(() => {
    const flat = (total: number): Series["points"] => [0, iterations].map((x) => [x, total]);
    const level = (run: RunRecord, method: "cca" | "kcca"): Series["points"] => {
      const scores = run.report?.[METHODS[method].kind]?.[watched(run)];
      return scores ? flat(sum(scores)) : [];
    };

    const lines = overlaid.map((run): Series => {
      const { method } = run.settings;
      const style = overlayStyle(run);
      return {
        ...style,
        label: run.label ? style.label : `${style.label}, ${watched(run)}`,
        dashed: watched(run) === "train",
        points: method === "dcca" ? curveOf(run.report, watched(run)) : level(run, method),
      };
    });
    if (settings.dataset === "synthetic")
      lines.push({
        label: "True ceiling",
        colour: "ink",
        points: flat(trueTotal(settings["data-noise"], settings.k)),
      });
    if (!current) return lines;
    return lines.concat(
      (["cca", "kcca"] as const).map((method) => ({
        label: `${METHODS[method].title}, ${watched(current)}`,
        colour: METHODS[method].kind,
        dashed: watched(current) === "train",
        points: level(current, method),
      })),
      {
        label: "train",
        colour: "deep",
        dashed: true,
        points: current.label && current.shape.rows.dev ? [] : curveOf(current.report, "train"),
      },
      {
        label: current.label ?? "Deep CCA, dev",
        colour: "deep",
        leading: true,
        points: curveOf(current.report, "dev"),
      },
    );
  }, [current, overlaid, iterations, settings]);

  const optimisers = new Set(
    [settings, ...overlaid.map((run) => run.settings)].map(({ optimizer }) => STEP_NAMES[optimizer]),
  );
  return (
    <ChartCard title="Total correlation" note={noteFor(settings)}>
      <LineChart
        series={series}
        longestLabel="Linear CCA, train"
        x={{ title: [...optimisers].join(" or "), from: 0, to: iterations }}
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
