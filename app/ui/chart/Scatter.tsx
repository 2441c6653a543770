import { type PointerEvent, type ReactNode, use, useEffect, useRef, useState } from "react";
import { clamp } from "../../math/statistics";
import { themeColour, useDarkTheme } from "../theme";
import { AsTable, TableForm } from "./table-form";
import { useSize } from "./use-size";

interface ScatterProps {
  xs: ArrayLike<number>;
  ys: ArrayLike<number>;
  titles: [x: string, y: string];
  /** What the plot shows, in words. */
  summary: string;
  /** One of the theme's colours. */
  colourOf(index: number): string;
  nameOf(index: number): string;
  /** The rest are drawn faintly. */
  chosen?: Set<number>;
  onBrush?(indices: Set<number> | undefined): void;
  onPick?(index: number): void;
  describe?(index: number): ReactNode;
}

/** In standard deviations. The axes never move, and a point beyond them sits on the edge. */
export const REACH = 3.5;
const MARGIN = { left: 38, right: 6, top: 6, bottom: 32 };
const NEAR = 10;
const MOST_LISTED = 200;

/** Points on a canvas, under axes in SVG. */
export function Scatter({ xs, ys, titles, summary, ...marks }: ScatterProps) {
  const { colourOf, nameOf, chosen, onBrush, onPick, describe } = marks;
  const [{ width, height }, frame] = useSize();
  useDarkTheme();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hovered, setHovered] = useState<number>();
  const [brush, setBrush] = useState<number[]>();
  const [across, down] = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  const share = (value: number) => (clamp(value, -REACH, REACH) + REACH) / (2 * REACH);
  const left = (x: number) => MARGIN.left + across * share(x);
  const top = (y: number) => MARGIN.top + down * (1 - share(y));
  const indices = [...Array(xs.length).keys()];

  useEffect(() => {
    const element = canvas.current!;
    const context = element.getContext("2d")!;
    const scale = Math.max(2, devicePixelRatio);
    Object.assign(element, { width: scale * width, height: scale * height });
    context.scale(scale, scale);
    const [radius, colours] = [xs.length > 300 ? 1.7 : 2.8, new Map<string, string>()];
    for (const i of indices) {
      const name = colourOf(i);
      if (!colours.has(name)) colours.set(name, themeColour(name));
      context.fillStyle = colours.get(name)!;
      context.globalAlpha = !chosen ? 0.65 : chosen.has(i) ? 1 : 0.1;
      context.beginPath();
      context.arc(left(xs[i]), top(ys[i]), radius, 0, 2 * Math.PI);
      context.fill();
    }
  });

  function track({ type, nativeEvent, currentTarget, pointerId, pointerType }: PointerEvent) {
    const { offsetX: x, offsetY: y } = nativeEvent;
    const gap = (i: number) => Math.hypot(left(xs[i]) - x, top(ys[i]) - y);
    const nearest = indices.reduce<number | undefined>(
      (best, i) => (gap(i) < (best === undefined ? NEAR : gap(best)) ? i : best),
      undefined,
    );
    setHovered(brush && type === "pointermove" ? undefined : nearest);
    // A finger that moves is scrolling the page, so it only taps.
    if (pointerType === "touch")
      return void (type === "pointerup" && nearest !== undefined && onPick?.(nearest));
    if (type === "pointerdown") {
      currentTarget.setPointerCapture(pointerId);
      return setBrush([x, y, x, y]);
    }
    if (!brush) return;
    const between = (value: number, a: number, b: number) => (value - a) * (value - b) <= 0;
    const dragged = Math.hypot(x - brush[0], y - brush[1]) > 4;
    const inside = (i: number) => between(left(xs[i]), brush[0], x) && between(top(ys[i]), brush[1], y);
    onBrush?.(dragged ? new Set(indices.filter(inside)) : undefined);
    setBrush(type === "pointerup" ? undefined : [brush[0], brush[1], x, y]);
    if (type === "pointerup" && !dragged && nearest !== undefined) onPick?.(nearest);
  }

  return (
    <>
      <svg ref={frame} viewBox={`0 0 ${width} ${height}`} role="img" aria-label={summary} textAnchor="middle">
        {[-2, 0, 2].map((tick) => (
          <g key={tick}>
            <path
              d={`M${left(tick)} ${MARGIN.top}v${down}M${MARGIN.left} ${top(tick)}h${across}`}
              stroke="var(--line)"
            />
            <text x={left(tick)} y={height - 19}>
              {tick}
            </text>
            <text x={MARGIN.left - 10} y={top(tick) + 4}>
              {tick}
            </text>
          </g>
        ))}
        <text x={left(0)} y={height - 3}>
          {titles[0]}
        </text>
        <text transform={`translate(11 ${top(0)}) rotate(-90)`}>{titles[1]}</text>
        {brush && (
          <path
            d={`M${brush[0]} ${brush[1]}H${brush[2]}V${brush[3]}H${brush[0]}Z`}
            fill="none"
            stroke="var(--ink)"
          />
        )}
      </svg>
      <canvas
        ref={canvas}
        className="points fill"
        aria-hidden
        onPointerDown={track}
        onPointerMove={track}
        onPointerUp={track}
        onPointerCancel={() => setBrush(undefined)}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && setHovered(undefined)}
      />
      {use(AsTable) && (
        <TableForm
          header={["Sample", ...titles]}
          rows={indices.slice(0, MOST_LISTED).map((i) => [nameOf(i), xs[i], ys[i]])}
        />
      )}
      {describe && hovered !== undefined && hovered < xs.length && (
        <div
          className="readout pointed"
          style={{
            left: left(xs[hovered]),
            top: top(ys[hovered]),
            translate: `${-100 * share(xs[hovered])}% -115%`,
          }}
        >
          {describe(hovered)}
        </div>
      )}
    </>
  );
}
