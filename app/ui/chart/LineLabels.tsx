import { usePlotArea, ZIndexLayer } from "recharts";
import type { Axis } from "../../figures/axis";
import type { Series } from "../../figures/series";
import { useScale } from "./use-size";

const LINE_HEIGHT = 14;
export const LEADER = 16;
const LETTER_WIDTH = 7.4;
/** Above recharts' own lines and dots. */
const LAYER = 1500;

export function labelWidth(label: string): number {
  const wide = label.replace(/[^A-Z\d]/g, "").length;
  return LETTER_WIDTH * (label.length + 0.15 * wide);
}

/** Each line's band, and its name beside its last point, moved apart where names would collide. */
export function LineLabels({ series, x, y }: { series: Series[]; x: Axis; y: Axis }) {
  const area = usePlotArea();
  const scale = useScale();
  if (!area) return null;
  const across = (value: number) => area.x + (area.width * (value - x.from)) / (x.to - x.from);
  const down = (value: number) => area.y + (area.height * (y.to - value)) / (y.to - y.from);
  const labels = series
    .map((line) => {
      const [lastX, lastY] = line.points[line.points.length - 1];
      const [left, head] = [across(lastX), down(lastY)];
      return { line, left, head, top: head };
    })
    .sort((a, b) => b.head - a.head);
  labels.forEach((label, index) => {
    for (const lower of labels.slice(0, index)) {
      const apart =
        label.left > lower.left + labelWidth(lower.line.label) ||
        lower.left > label.left + labelWidth(label.line.label);
      if (!apart) label.top = Math.min(label.top, lower.top - scale * LINE_HEIGHT);
    }
  });
  const overflow = Math.max(0, ...labels.map(({ top }) => (scale * LINE_HEIGHT) / 2 - top));
  for (const label of labels) label.top += overflow;

  // A name that has had to move is tied to its line.
  const moved = (top: number, head: number) => Math.abs(top - head) > 3;
  const indent = labels.some(({ top, head }) => moved(top, head)) ? LEADER : 9;
  return (
    <ZIndexLayer zIndex={LAYER}>
      {series.map(({ band: [lower, upper] = [], colour }, index) => {
        const edge =
          lower && [...lower, ...upper.toReversed()].map(([a, b]) => [across(a), down(Math.max(b, y.from))]);
        return (
          edge && <polygon key={index} points={edge.join(" ")} fill={`var(--${colour})`} opacity={0.18} />
        );
      })}
      {series.map(({ points, crossed, colour }, index) => (
        <path
          key={index}
          className="crosses"
          stroke={`var(--${colour})`}
          strokeWidth={2}
          d={points
            .filter(([a]) => crossed?.includes(a))
            .map(([a, b]) => `M${across(a) - 4} ${down(b) - 4}l8 8m0 -8l-8 8`)
            .join("")}
        />
      ))}
      {labels.map(({ line, left, head, top }, index) => (
        <g key={index} fill={`var(--${line.colour})`}>
          {moved(top, head) && (
            <path
              d={`M${left + 1} ${head}L${left + indent - 2} ${top}`}
              stroke={`var(--${line.colour})`}
              strokeWidth={0.75}
            />
          )}
          {line.leading && <circle cx={left} cy={head} r={4.5} />}
          <text
            className="line-label"
            x={left + indent}
            y={top}
            dy="0.35em"
            fontWeight={line.dashed ? 400 : 600}
          >
            {line.label}
          </text>
        </g>
      ))}
    </ZIndexLayer>
  );
}
