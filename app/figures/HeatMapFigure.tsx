import type { HeatMap } from "../analysis/features/heat-map";
import { fixed, formatCount } from "../common/format";
import { titleOfView } from "../data/view-names";
import { rowOf } from "../math/matrix";
import { steps } from "./axis";
import { clipped } from "./words";

const [CELL, LABELS, KEY] = [17, 96, 64];
const LONGEST_NAME = 14;
const KEY_STEPS = steps(-1, 1, 0.1);

const fill = (value: number) => ({
  fill: `var(--${value < 0 ? "negative" : "positive"})`,
  fillOpacity: Math.abs(value).toFixed(2),
});

export function describeHeatMap({ rows }: HeatMap, components: number[]): string {
  return `Correlations between the leading features of component${components.length > 1 ? "s" : ""} ${components.map((j) => j + 1).join(" and ")}, on ${formatCount(rows)} training rows, ordered by average-linkage clustering. These rows chose the features, so new rows would show weaker correlations.`;
}

export function HeatMapFigure({ map: { names, viewNames, correlations } }: { map: HeatMap }) {
  const [height, width] = names.map(({ length }) => CELL * length);
  const keyHeight = 105;
  return (
    <svg
      viewBox={`0 0 ${LABELS + 16 + width + KEY} ${Math.max(height + LABELS + 16, keyHeight + 30)}`}
      role="img"
      aria-label="A heat map of the correlations between the views' leading features"
      fontSize={11}
    >
      <text transform={`translate(10 ${Math.max(20, height / 2)}) rotate(-90)`} textAnchor="middle">
        {titleOfView(viewNames[0])}
      </text>
      <g transform={`translate(${LABELS + 16} 0)`}>
        {names[0].map((name, i) => (
          <g key={i} transform={`translate(0 ${CELL * i})`}>
            <text x={-4} y={CELL / 2} dy="0.35em" textAnchor="end">
              {clipped(name, LONGEST_NAME)}
            </text>
            {Array.from(rowOf(correlations, i), (value, j) => (
              <rect key={j} x={CELL * j} width={CELL - 1} height={CELL - 1} style={fill(value)}>
                <title>{`${name} and ${names[1][j]}: ${fixed(value, 2)}`}</title>
              </rect>
            ))}
          </g>
        ))}
        {names[1].map((name, j) => (
          <text
            key={j}
            transform={`translate(${CELL * (j + 0.5)} ${height + 4}) rotate(-90)`}
            dy="0.35em"
            textAnchor="end"
          >
            {clipped(name, LONGEST_NAME)}
          </text>
        ))}
        <text x={width / 2} y={height + LABELS + 12} textAnchor="middle">
          {titleOfView(viewNames[1])}
        </text>
        <g transform={`translate(${width + 12} 8)`}>
          {KEY_STEPS.map((value, i) => (
            <rect key={value} y={keyHeight - 5 * (i + 1)} width={10} height={5} style={fill(value)} />
          ))}
          {["1", "0", "−1"].map((tick, i) => (
            <text key={tick} x={14} y={2.5 + 50 * i} dy="0.35em">
              {tick}
            </text>
          ))}
          <text transform={`translate(44 ${keyHeight / 2}) rotate(-90)`} textAnchor="middle">
            Correlation
          </text>
        </g>
      </g>
    </svg>
  );
}
