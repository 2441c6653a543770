import { useRef, useState, type KeyboardEvent, type PointerEvent } from "react";
import type { Picture } from "../../data/details";
import type { Point } from "../../data/simulated/clouds";
import { gridSize } from "../../math/patches";
import { clamp } from "../../math/statistics";
import { ARROWS } from "../parts/arrow-keys";
import { Thumbnail } from "./Thumbnail";
import "./DrawingPad.css";

/** As shares of the picture's height: about a pen stroke of MNIST, and one press of an arrow key. */
const [PEN, KEY_STEP] = [1.9 / 28, 2 / 28];

interface DrawingPadProps {
  picture: Picture;
  view: number;
  /** The height of the whole picture, if this is a part of it. */
  whole?: number;
  ink?: Float32Array;
  /** Whether a stroke adds to the ink on show, or starts afresh. */
  continues: boolean;
  onDraw(ink: Float32Array): void;
}

export function DrawingPad({
  picture,
  view,
  whole = picture.height,
  ink,
  continues,
  onDraw,
}: DrawingPadProps) {
  const { width, height, channels, inkSign = 1 } = picture;
  const [colour, setColour] = useState("#e0402a");
  const penInk = [1, 3, 5]
    .map((at) => parseInt(colour.slice(at, at + 2), 16) / 255)
    .map((light) => (inkSign < 0 ? 1 - light : light));
  const stroke = useRef<{ from: Point; ink: Float32Array }>(undefined);
  // The page can move the pad in mid-stroke, as when a run finishes. A stroke is measured from where the pad was at its start.
  const boxAtStart = useRef<DOMRect>(undefined);
  const [pen, setPen] = useState<{ at: Point; down: boolean }>({
    at: [(width - 1) / 2, height / 4],
    down: false,
  });

  function begin(from: Point) {
    stroke.current = { from, ink: continues && ink ? ink : new Float32Array(gridSize(picture)) };
  }

  function lineTo([x, y]: Point) {
    if (!stroke.current) return;
    const [fromX, fromY] = stroke.current.from;
    const [dx, dy] = [x - fromX, y - fromY];
    const next = stroke.current.ink.map((old, at) => {
      const cell = Math.floor(at / channels);
      const [px, py] = [(cell % width) - fromX, Math.floor(cell / width) - fromY];
      const along = clamp((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0, 1);
      const gap = Math.hypot(px - along * dx, py - along * dy);
      const cover = clamp(Math.max(1, PEN * whole) - gap, 0, 1);
      return channels === 3 ? old + cover * (penInk[at % 3] - old) : Math.max(old, cover);
    });
    stroke.current = { from: [x, y], ink: next };
    onDraw(next);
  }

  function onPointer({ type, currentTarget, clientX, clientY, pointerId, buttons }: PointerEvent) {
    if (type === "pointerdown") boxAtStart.current = currentTarget.getBoundingClientRect();
    const box = boxAtStart.current;
    if (!box) return;
    const point: Point = [
      (width * (clientX - box.left)) / box.width - 0.5,
      (height * (clientY - box.top)) / box.height - 0.5,
    ];
    if (type === "pointerdown") {
      currentTarget.setPointerCapture(pointerId);
      begin(point);
    }
    if (buttons) lineTo(point);
  }

  function onKey(event: KeyboardEvent) {
    const [dx, dy] = ARROWS[event.key] ?? [0, 0];
    if (event.key !== " " && !(event.key in ARROWS)) return;
    event.preventDefault();
    const step = Math.max(1, KEY_STEP * whole);
    const at: Point = [
      clamp(pen.at[0] + step * dx, 0, width - 1),
      clamp(pen.at[1] + step * dy, 0, height - 1),
    ];
    const down = event.key === " " ? !pen.down : pen.down;
    if (down) {
      begin(pen.at);
      lineTo(at);
    }
    stroke.current = undefined;
    setPen({ at, down });
  }

  return (
    <div
      className="pad"
      role="application"
      tabIndex={0}
      aria-label={`Drawing pad for view ${view + 1}. The arrow keys move the pen, and the space bar lowers or lifts it.`}
      style={{ flex: width }}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onLostPointerCapture={() => (stroke.current = undefined)}
      onKeyDown={onKey}
    >
      <Thumbnail {...{ picture, view }} values={ink ?? []} />
      {channels === 3 && (
        <input
          type="color"
          aria-label="Pen colour"
          value={colour}
          onChange={({ target }) => setColour(target.value)}
          onPointerDown={(event) => event.stopPropagation()}
          onKeyDown={(event) => event.stopPropagation()}
        />
      )}
      <i
        className={pen.down ? "down" : undefined}
        style={{
          left: `${(100 * (pen.at[0] + 0.5)) / width}%`,
          top: `${(100 * (pen.at[1] + 0.5)) / height}%`,
        }}
      />
      <span className="note">Arrows move. Space {pen.down ? "lifts" : "lowers"} the pen.</span>
    </div>
  );
}
