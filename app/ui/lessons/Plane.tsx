import type { PointerEvent, ReactNode } from "react";
import { type Matrix, rowOf } from "../../math/matrix";

interface PlaneProps {
  /** The first two columns are drawn. */
  points: Matrix;
  colour: string | ((row: number) => string);
  reach: number;
  summary: string;
  /** Drawn over the points, in their coordinates. */
  children?: ReactNode;
  onPoint?(x: number, y: number): void;
}

/** Points in a square, with y upwards. They glide when they move. */
export function Plane({ points, colour, reach, summary, children, onPoint }: PlaneProps) {
  function point({ type, buttons, currentTarget, clientX, clientY, pointerId }: PointerEvent) {
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    if (buttons === 1) onPoint?.(clientX - left - width / 2, top + height / 2 - clientY);
  }
  const dragging = onPoint && { onPointerDown: point, onPointerMove: point };
  return (
    <svg
      className={onPoint ? "plane draggable" : "plane"}
      role="img"
      aria-label={summary}
      viewBox={`${-reach} ${-reach} ${2 * reach} ${2 * reach}`}
      {...dragging}
    >
      <g transform="scale(1 -1)">
        <path d={`M${-reach} 0H${reach}M0 ${-reach}V${reach}`} stroke="var(--line)" />
        {Array.from({ length: points.rows }, (_, row) => {
          const [x, y] = rowOf(points, row);
          return (
            <circle
              key={row}
              className="dot"
              r={reach / 55}
              fill={`var(--${typeof colour === "string" ? colour : colour(row)})`}
              style={{ transform: `translate(${x}px, ${y}px)` }}
            />
          );
        })}
        {children}
      </g>
    </svg>
  );
}
