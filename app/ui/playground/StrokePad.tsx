import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent } from "react";
import type { Point } from "../../data/simulated/clouds";
import { clamp } from "../../math/statistics";
import { ARROWS } from "../parts/arrow-keys";
import { REACH } from "./scene";

/** A shorter stroke is taken for a slip. */
const SHORTEST = 0.2;

const KEY_STEP = 0.1;

export function StrokePad({ onStroke, onCancel }: { onStroke(stroke: Point[]): void; onCancel(): void }) {
  const [pen, setPen] = useState<Point>([0, 0]);
  const pad = useRef<SVGSVGElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    pad.current?.focus({ preventScroll: true });
    return () => {
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    };
  }, []);
  const [stroke, setStroke] = useState<Point[]>([]);
  function extend({ type, currentTarget, clientX, clientY, pointerId }: PointerEvent) {
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    else if (stroke.length === 0) return;
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const place = (pixels: number) => clamp(REACH * ((2 * pixels) / width - 1), -1, 1);
    setStroke([...stroke, [place(clientX - left), -place(clientY - top)]]);
  }
  function end() {
    if (stroke.some(([x, y]) => Math.hypot(x - stroke[0][0], y - stroke[0][1]) > SHORTEST)) onStroke(stroke);
    setStroke([]);
  }
  function onKey(event: KeyboardEvent) {
    const { key } = event;
    if (!Object.hasOwn(ARROWS, key) && key !== " " && key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Escape") return onCancel();
    if (key === " ") return stroke.length > 0 ? end() : setStroke([pen]);
    const next: Point = [
      clamp(pen[0] + KEY_STEP * ARROWS[key][0], -1, 1),
      clamp(pen[1] - KEY_STEP * ARROWS[key][1], -1, 1),
    ];
    setPen(next);
    if (stroke.length > 0) setStroke([...stroke, next]);
  }

  return (
    <svg
      ref={pad}
      role="application"
      tabIndex={0}
      aria-label="Drawing pad. The arrow keys move the pen, and the space bar starts and ends the stroke."
      onKeyDown={onKey}
      className="stroke-pad fill"
      viewBox={`${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}`}
      onPointerDown={extend}
      onPointerMove={extend}
      onLostPointerCapture={end}
    >
      <polyline points={stroke.map(([x, y]) => `${x},${-y}`).join(" ")} />
      <circle cx={pen[0]} cy={-pen[1]} r={0.05} />
    </svg>
  );
}
