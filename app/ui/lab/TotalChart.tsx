import { useMemo } from "react";
import type { Series } from "../../figures/series";
import { sum } from "../../math/matrix";
import { METHODS, methodsOf, titleOf, type MethodName } from "../../methods/registry";
import { ceilingOf, scheduleOf } from "../../run/preflight";
import { curveOf } from "../../run/run-state";
import type { RunRecord } from "../../worker/session/session-view";
import { LineChart } from "../chart/LineChart";
import { invitation, overlayStyle } from "./scores";
import { useShownRuns } from "./use-shown-runs";

const watched = ({ shape }: RunRecord) => (shape.rows.dev > 0 ? "dev" : "train");

export function TotalChart() {
  const { current, overlaid, settings, k } = useShownRuns();
  const schedule = scheduleOf(settings);
  const iterations = Math.max(
    1,
    schedule ? Number(settings[schedule.length]) : 0,
    ...overlaid.map((run) => run.state?.iteration ?? 0),
  );

  const series = useMemo(() => {
    const flat = (total: number): Series["points"] => [0, iterations].map((x) => [x, total]);
    const level = (run: RunRecord, method: MethodName): Series["points"] => {
      const scores = run.state?.scores[method]?.[watched(run)];
      return scores ? flat(sum(scores)) : [];
    };

    const lines = overlaid.map((run): Series => {
      const { method } = run.settings;
      const style = overlayStyle(run);
      return {
        ...style,
        label: run.label ? style.label : `${style.label}, ${watched(run)}`,
        dashed: watched(run) === "train",
        points: scheduleOf(run.settings) ? curveOf(run.state, watched(run)) : level(run, method),
      };
    });
    const ceiling = ceilingOf(settings);
    if (ceiling) lines.push({ label: "True ceiling", colour: "ink", points: flat(sum(ceiling)) });
    if (!current) return lines;
    const { colour } = METHODS[settings.method];
    return lines.concat(
      methodsOf(settings)
        .filter((method) => !METHODS[method].schedule)
        .map((method) => ({
          label: (method === settings.method && current.label) || `${titleOf(method)}, ${watched(current)}`,
          colour: METHODS[method].colour,
          dashed: watched(current) === "train",
          points: level(current, method),
        })),
      {
        label: "train",
        colour,
        dashed: true,
        points: current.label && current.shape.rows.dev ? [] : curveOf(current.state, "train"),
      },
      {
        label: current.label ?? `${titleOf(settings.method)}, dev`,
        colour,
        leading: true,
        points: curveOf(current.state, "dev"),
      },
    );
  }, [current, overlaid, iterations, settings]);

  const axes = new Set(
    [settings, ...overlaid.map((run) => run.settings)].flatMap((each) => scheduleOf(each)?.axis ?? []),
  );
  return (
    <LineChart
      title="Total correlation"
      note={`Solid lines are rows the model has not trained on. ${schedule?.note ?? ""}`}
      series={series}
      longestLabel="Linear CCA, train"
      x={{ title: [...axes].join(" or "), from: 0, to: iterations }}
      y={{ title: "Sum of correlations", from: 0, to: k }}
      empty={current ? "" : invitation(settings)}
    />
  );
}
