import { type PointerEvent, useEffect, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { clamp, largest } from "../../math/statistics";
import { useSize } from "../chart/use-size";
import { shadeOf, useShades } from "./shades";
import "./maps.css";

interface DotsProps {
  xs: ArrayLike<number>;
  ys: ArrayLike<number>;
  /** The square reaches this far from 0, across and up. A dot beyond it sits on the edge. */
  reach: [number, number];
  /** Each dot's colour, as an output. */
  values?: ArrayLike<number>;
}

/** As shares of the square's side. */
const [RADIUS, NEAR] = [0.0105, 0.04];

/** The pair that is pointed at in one square is ringed in all of them. */
const usePointed = create<{ pointed?: number }>(() => ({}));
const pointAt = (pointed?: number) => usePointed.setState({ pointed });

/** Coloured dots on a canvas that fills its square. */
export function Dots({ xs, ys, reach, values }: DotsProps) {
  const { pointed } = usePointed();
  useEffect(() => () => pointAt(undefined), []);
  const [{ width }, sized] = useSize();
  const [canvas, shades] = [useRef<HTMLCanvasElement>(null), useShades()];
  const side = Math.round(width * Math.min(2, devicePixelRatio));
  const across = (i: number) => 0.5 + clamp(xs[i] / reach[0], -0.98, 0.98) / 2;
  const down = (i: number) => 0.5 - clamp(ys[i] / reach[1], -0.98, 0.98) / 2;

  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    const scale = side / width || 1;
    const radius = Math.max(2.2 * scale, RADIUS * side);
    const sheet = shades.dots(radius, 0.7 * scale);
    const size = sheet.height;
    const corner = (share: number) => Math.round(side * share - size / 2);
    context.clearRect(0, 0, side, side);
    for (let i = 0; i < xs.length; i++) {
      const onSheet = size * shadeOf(values?.[i] ?? 0);
      context.drawImage(sheet, onSheet, 0, size, size, corner(across(i)), corner(down(i)), size, size);
    }
    if (pointed === undefined || pointed >= xs.length) return;
    Object.assign(context, { strokeStyle: shades.ink, lineWidth: 2.5 * scale });
    context.beginPath();
    context.arc(side * across(pointed), side * down(pointed), radius + 6 * scale, 0, 2 * Math.PI);
    context.stroke();
  });

  function point({ nativeEvent: { offsetX, offsetY } }: PointerEvent) {
    const nearness = Float64Array.from(
      xs,
      (_, i) => -Math.hypot(across(i) - offsetX / width, down(i) - offsetY / width),
    );
    const [nearest] = largest(nearness, 1);
    pointAt(-nearness[nearest] < NEAR ? nearest : undefined);
  }

  return (
    <div ref={sized} className="dots fill">
      <canvas
        ref={canvas}
        className="fill"
        width={side}
        height={side}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && pointAt(undefined)}
      />
    </div>
  );
}
