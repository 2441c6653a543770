import { createContext, use, type ReactNode } from "react";
import { clamp } from "../math/statistics";
import { ticksOf, type Axis } from "./axis";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [340, 240, 46, 36, 8];

type Point = [x: number, y: number];

/** Takes a point from the units of the enclosing plot's axes to its place in the figure. */
const Place = createContext((point: Point) => point);

export interface PlotProps {
  x: Axis;
  y: Axis;
  wholeTicks?: boolean;

  children: ReactNode;
}

/** A plot of fixed proportions, which needs no browser to draw. */
export function Plot({ x, y, wholeTicks = false, children }: PlotProps) {
  const share = (value: number, { from, to }: Axis) => (clamp(value, from, to) - from) / (to - from);
  const across = (a: number) => Number((LEFT + (WIDTH - LEFT - 12) * share(a, x)).toFixed(1));
  const down = (b: number) => Number((TOP + (HEIGHT - BOTTOM - TOP) * (1 - share(b, y))).toFixed(1));
  return (
    <svg
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={`${y.title} by ${x.title}`}
      fontSize={11}
      textAnchor="middle"
    >
      {ticksOf(y, false).map((tick) => (
        <g key={tick} transform={`translate(0 ${down(tick)})`}>
          <path d={`M${LEFT} 0H${WIDTH - 12}`} stroke="var(--line)" />
          <text x={LEFT - 5} dy="0.35em" textAnchor="end">
            {tick}
          </text>
        </g>
      ))}
      {ticksOf(x, true)
        .filter((tick) => !wholeTicks || Number.isInteger(tick))
        .map((tick) => (
          <text key={tick} x={across(tick)} y={HEIGHT - BOTTOM + 14}>
            {tick}
          </text>
        ))}
      <text x={(LEFT + WIDTH) / 2} y={HEIGHT - 5}>
        {x.title}
      </text>
      <text transform={`translate(11 ${(HEIGHT - BOTTOM) / 2}) rotate(-90)`}>{y.title}</text>
      <Place value={([a, b]) => [across(a), down(b)]}>{children}</Place>
    </svg>
  );
}

export function Path({ points, colour, dashed }: { points: Point[]; colour: string; dashed?: boolean }) {
  return (
    <polyline
      points={points.map(use(Place)).join(" ")}
      fill="none"
      stroke={`var(--${colour})`}
      strokeWidth={1.5}
      strokeDasharray={dashed ? "5 4" : undefined}
    />
  );
}

interface DotProps {
  at: Point;
  colour: string;
  hollow?: boolean;
  size?: number;
}

export function Dot({ at, colour, hollow, size = 3 }: DotProps) {
  const [[cx, cy], ink] = [use(Place)(at), `var(--${colour})`];
  return (
    <circle
      {...{ cx, cy }}
      r={size}
      fill={hollow ? "var(--surface)" : ink}
      stroke={hollow ? ink : undefined}
    />
  );
}
