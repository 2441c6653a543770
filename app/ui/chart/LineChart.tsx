import { memo, use, useMemo } from "react";
import { Line, LineChart as Chart, Tooltip } from "recharts";
import { fixed } from "../../common/format";
import type { Axis } from "../../figures/axis";
import type { Series } from "../../figures/series";
import { Axes } from "./Axes";
import { ChartCard, type ChartCardProps } from "./ChartCard";
import { labelWidth, LEADER, LineLabels } from "./LineLabels";
import { sameContent } from "./same-content";
import { AsTable, TableForm } from "./table-form";
import { useScale } from "./use-size";

interface LinesProps {
  series: Series[];
  x: Axis;
  y: Axis;
  /** Room on the right for a label this long, so that the plot keeps its width as lines arrive. */
  longestLabel: string;
  /** Shown until there is something to draw. */
  empty?: string;
}

/** Lines on fixed axes, each labelled at its end. */
export function LineChart({ title, note, footer, ...lines }: Omit<ChartCardProps, "children"> & LinesProps) {
  return (
    <ChartCard {...{ title, note, footer }}>
      <Lines {...lines} />
    </ChartCard>
  );
}

const Lines = memo(function Lines({ series, x, y, longestLabel, empty }: LinesProps) {
  const drawn = series.filter(({ points }) => points.length > 0);
  // Held-out correlations can be negative. The axis grows in steps of a fifth, so that it seldom moves.
  const lowest = drawn.flatMap(({ points }) => points).reduce((least, [, b]) => Math.min(least, b), y.from);
  const fifth = (y.to - y.from) / 5;
  const below = fifth * Math.ceil((y.from - lowest) / fifth);
  const yAxis = { ...y, from: Number((y.from - below).toPrecision(12)) };
  const rows = rowsOf(drawn, x);
  const scale = useScale();
  const right =
    LEADER + scale * Math.max(labelWidth(longestLabel), ...drawn.map(({ label }) => labelWidth(label)));
  const margin = useMemo(() => ({ top: 10, right, bottom: 12, left: 0 }), [right]);

  return (
    <>
      <Chart
        title={`${y.title} by ${x.title}`}
        responsive
        width="100%"
        height="100%"
        data={rows}
        margin={margin}
      >
        <Axes x={x} y={yAxis} />
        {drawn.map(({ label, colour, dashed, leading, points }, index) => (
          <Line
            key={index}
            name={label}
            dataKey={`y${index}`}
            stroke={`var(--${colour})`}
            strokeWidth={scale ** 2 * (leading ? 2.75 : dashed ? 1.25 : 1.75)}
            strokeDasharray={dashed ? "5 4" : undefined}
            dot={points.length === 1}
            activeDot={false}
            connectNulls
            isAnimationActive={false}
          />
        ))}
        <LineLabels series={drawn} x={x} y={yAxis} />
        {drawn.length > 0 && (
          <Tooltip
            isAnimationActive={false}
            content={({ label, payload }) => (
              <div className="readout">
                <p>
                  {x.title} {label}
                </p>
                {payload.map(({ name, value, color }) => (
                  <p key={name} style={{ color }}>
                    {name}: {fixed(Number(value), 3)}
                  </p>
                ))}
              </div>
            )}
          />
        )}
      </Chart>
      {use(AsTable) && (
        <TableForm
          header={[x.title, ...drawn.map(({ label }) => label)]}
          rows={rows.map((row) => [row.x, ...drawn.map((_, index) => row[`y${index}`])])}
        />
      )}
      {drawn.every(({ colour }) => colour === "ink") && empty && <p className="empty">{empty}</p>}
    </>
  );
}, sameContent);

/** Recharts wants one row for each x. The two ends are always there, so that an empty chart keeps its axes. */
function rowsOf(series: Series[], { from, to }: Axis): Record<string, number>[] {
  const rows = new Map<number, Record<string, number>>([from, to].map((x) => [x, { x }]));
  for (const [index, { points }] of series.entries()) {
    for (const [x, y] of points) rows.set(x, { ...rows.get(x), x, [`y${index}`]: y });
  }
  return [...rows.values()].sort((a, b) => a.x - b.x);
}
