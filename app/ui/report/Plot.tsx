import type { ReactNode } from "react";
import { clamp } from "../../math/statistics";
import { type Axis, ticksOf } from "../chart/axis";
import { Key } from "../chart/Key";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [340, 240, 46, 36, 8];

export type Projection = (x: number, y: number) => { x: number; y: number };

interface PlotProps {
  x: Axis;
  y: Axis;
  wholeTicks?: boolean;
  caption: string;
  legend?: [label: string, colour: string][];
  draw(place: Projection): ReactNode;
}

/** A figure of a fixed size, for print. `draw` is given the function that places a point. */
export function Plot({ x, y, wholeTicks = false, caption, legend, draw }: PlotProps) {
  const share = (value: number, { from, to }: Axis) => (clamp(value, from, to) - from) / (to - from);
  const place: Projection = (a, b) => ({
    x: Number((LEFT + (WIDTH - LEFT - 12) * share(a, x)).toFixed(1)),
    y: Number((TOP + (HEIGHT - BOTTOM - TOP) * (1 - share(b, y))).toFixed(1)),
  });
  return (
    <figure>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${y.title} by ${x.title}`}
        fontSize={11}
        textAnchor="middle"
      >
        {ticksOf(y, false).map((tick) => (
          <g key={tick} transform={`translate(0 ${place(0, tick).y})`}>
            <path d={`M${LEFT} 0H${WIDTH - 12}`} stroke="var(--line)" />
            <text x={LEFT - 5} dy="0.35em" textAnchor="end">
              {tick}
            </text>
          </g>
        ))}
        {ticksOf(x, true)
          .filter((tick) => !wholeTicks || Number.isInteger(tick))
          .map((tick) => (
            <text key={tick} x={place(tick, 0).x} y={HEIGHT - BOTTOM + 14}>
              {tick}
            </text>
          ))}
        <text x={(LEFT + WIDTH) / 2} y={HEIGHT - 5}>
          {x.title}
        </text>
        <text transform={`translate(11 ${(HEIGHT - BOTTOM) / 2}) rotate(-90)`}>{y.title}</text>
        {draw(place)}
      </svg>
      <figcaption>
        {caption} {legend && <Key entries={legend} />}
      </figcaption>
    </figure>
  );
}

interface PathProps {
  place: Projection;
  points: [number, number][];
  colour: string;
  dashed?: boolean;
}

export function Path({ place, points, colour, dashed }: PathProps) {
  return (
    <polyline
      points={points.map((point) => Object.values(place(...point))).join(" ")}
      fill="none"
      stroke={`var(--${colour})`}
      strokeWidth={1.5}
      strokeDasharray={dashed ? "5 4" : undefined}
    />
  );
}

interface DotProps {
  at: ReturnType<Projection>;
  colour: string;
  hollow?: boolean;
  size?: number;
}

export function Dot({ at: { x, y }, colour, hollow, size = 3 }: DotProps) {
  return (
    <circle
      cx={x}
      cy={y}
      r={size}
      fill={`var(--${hollow ? "surface" : colour})`}
      stroke={hollow ? `var(--${colour})` : undefined}
    />
  );
}
