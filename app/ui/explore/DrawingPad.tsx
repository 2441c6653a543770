import { type PointerEvent, useRef } from "react";
import type { Picture } from "../../data/details";
import { paint } from "../paint";

/** As a share of the picture's height: about a pen stroke of MNIST. */
const PEN = 1.7 / 28;

interface DrawingPadProps {
  picture: Picture;
  view: number;
  ink?: Float32Array;
  /** Whether a stroke adds to the ink on show, or starts afresh. */
  continues: boolean;
  onDraw(ink: Float32Array): void;
}

export function DrawingPad({ picture: { width, height }, view, ink, continues, onDraw }: DrawingPadProps) {
  const stroke = useRef<{ x: number; y: number; ink: Float32Array }>(undefined);

  function draw({ type, currentTarget, clientX, clientY, pointerId }: PointerEvent) {
    const box = currentTarget.getBoundingClientRect();
    const [x, y] = [
      (width * (clientX - box.left)) / box.width - 0.5,
      (height * (clientY - box.top)) / box.height - 0.5,
    ];
    if (type === "pointerdown") {
      currentTarget.setPointerCapture(pointerId);
      stroke.current = { x, y, ink: continues && ink ? ink : new Float32Array(width * height) };
    }
    const from = stroke.current;
    if (!from) return;
    const [dx, dy] = [x - from.x, y - from.y];
    const next = from.ink.map((old, cell) => {
      const [px, py] = [(cell % width) - from.x, Math.floor(cell / width) - from.y];
      const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy) || 0));
      return Math.max(old, Math.min(1, PEN * height - Math.hypot(px - along * dx, py - along * dy)));
    });
    stroke.current = { x, y, ink: next };
    onDraw(next);
  }

  return (
    <canvas
      className="pad"
      role="img"
      aria-label={`Drawing pad for view ${view + 1}`}
      {...{ width, height }}
      ref={(canvas) => paint(canvas, ink ?? [], () => `view-${view + 1}`)}
      onPointerDown={draw}
      onPointerMove={draw}
      onLostPointerCapture={() => (stroke.current = undefined)}
    />
  );
}
