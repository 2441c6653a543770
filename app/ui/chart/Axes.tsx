import { memo } from "react";
import { CartesianGrid, XAxis, YAxis } from "recharts";
import { ticksOf, type Axis } from "../../figures/axis";
import { sameContent } from "./same-content";
import { useScale } from "./use-size";

export const Axes = memo(function Axes({ x, y }: { x: Axis; y: Axis }) {
  const scale = useScale();
  // With no interval, recharts measures every tick's text at each frame, to see which would fit.
  const shared = {
    type: "number",
    interval: 0,
    allowDataOverflow: true,
    axisLine: false,
    tickLine: false,
  } as const;
  return (
    <>
      <CartesianGrid vertical={false} stroke="var(--line)" horizontalValues={ticksOf(y, false)} />
      <XAxis
        {...shared}
        dataKey="x"
        height={30 * scale}
        domain={[x.from, x.to]}
        ticks={ticksOf(x, true)}
        label={{ value: x.title, position: "insideBottom", offset: -8 }}
      />
      <YAxis
        {...shared}
        width={50 * scale}
        domain={[y.from, y.to]}
        ticks={ticksOf(y, false)}
        label={{ value: y.title, angle: -90, position: "insideLeft", style: { textAnchor: "middle" } }}
      />
    </>
  );
}, sameContent);
