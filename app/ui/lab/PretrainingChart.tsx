import type { Series } from "../../figures/series";
import { scheduleOf } from "../../run/preflight";
import { LineChart } from "../chart/LineChart";
import { useShownRuns } from "./use-shown-runs";

export function PretrainingChart() {
  const { current, settings } = useShownRuns();
  const iterations = scheduleOf(settings)?.pretraining;
  if (!iterations) return null;

  // Layers differ in scale by orders of magnitude. As a share of its first value, each fits one steady axis.
  const series = (current?.state?.pretraining ?? []).map(({ view, layer, losses }): Series => ({
    label: `View ${view + 1}, layer ${layer + 1}`,
    colour: `view-${view + 1}`,
    dashed: true,
    points: losses.map((loss, iteration) => [iteration, loss / losses[0]]),
  }));
  return (
    <LineChart
      title="Pretraining loss"
      note="Each layer's error in rebuilding its input from a noisy copy."
      series={series}
      longestLabel="View 1, layer 1"
      x={{ title: "L-BFGS iteration", from: 0, to: iterations }}
      y={{ title: "Share of first loss", from: 0, to: 1 }}
    />
  );
}
