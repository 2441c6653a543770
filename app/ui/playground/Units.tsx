import { Fragment, useLayoutEffect, useRef } from "react";
import type { ViewIndex } from "../../common/views";
import { steps } from "../../figures/axis";
import { pickRows, type Matrix } from "../../math/matrix";
import { times } from "../../math/products";
import type { Layer } from "../../models/encoder";
import { useSize } from "../chart/use-size";
import { Shading } from "../maps/CloudMap";
import { fieldOf, standardised } from "../maps/field";
import { useShades } from "../maps/shades";
import { SteadyButton } from "../SteadyButton";
import { MOST } from "./scene";
import "./Units.css";

export interface Unit {
  layer: number;
  index: number;
}

interface UnitsProps {
  view: ViewIndex;
  component: number;
  widths: number[];
  /** The hidden layers, the output layer and the final projection, and what each gives. */
  layers?: Layer[];
  outputs?: Matrix[];
  onPoint(unit: Unit | undefined): void;
  /** On a phone, the map that shows a unit large may be off the screen. */
  onTap(): void;
  onResize(widths: number[]): void;
}

/** A network from the bottom up, with a map for each hidden unit and a link for each weight. */
export function Units({ view, component, widths, layers, outputs, onPoint, onTap, onResize }: UnitsProps) {
  const [{ width, height }, sized] = useSize();
  const [canvas, shades] = [useRef<HTMLCanvasElement>(null), useShades()];
  // The rows are the inputs x and y, the hidden layers, and the output at the top edge.
  const counts = [2, ...widths, 1];

  const pitch = Math.min(54, (width - 64) / Math.max(2, ...widths));
  const side = Math.min(pitch - 4, (0.5 * height) / Math.max(1, widths.length));
  // The links between two hidden layers are the most numerous, and get twice the height of the others.
  const span = (height - 15 - side * widths.length) / Math.max(1, 2 * widths.length);
  const x = (row: number, index: number) => width / 2 + pitch * (index - (counts[row] - 1) / 2);
  const y = (row: number) =>
    row === 0
      ? height - 8
      : row > widths.length
        ? 0
        : height - 15 - span - side / 2 - (row - 1) * (side + 2 * span);
  const half = (row: number) => (row === 0 ? 7 : row === counts.length - 1 ? 0 : side / 2);
  const scale = Math.min(2, devicePixelRatio);
  const pixels = { width: Math.round(scale * width), height: Math.round(scale * height) };

  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.setTransform(scale, 0, 0, scale, 0, 0);
    context.clearRect(0, 0, width, height);
    if (!layers || component >= layers.at(-1)!.weights.rows) return;
    const toOutput = times(pickRows(layers.at(-1)!.weights, [component]), layers.at(-2)!.weights);
    [...layers.slice(0, -2).map(({ weights }) => weights), toOutput].forEach(({ cols, values }, row) => {
      const strongest = values.reduce((most, each) => Math.max(most, Math.abs(each)), 1e-9);
      const [bottom, top] = [y(row) - half(row), y(row + 1) + half(row + 1)];
      values.forEach((weight, place) => {
        const [from, to] = [x(row, place % cols), x(row + 1, Math.floor(place / cols))];
        const strength = Math.abs(weight) / strongest;
        Object.assign(context, {
          strokeStyle: shades.text(1.4 * Math.sign(weight)),
          lineWidth: 0.4 + 3 * strength,
          globalAlpha: 0.15 + 0.75 * strength,
        });
        context.beginPath();
        context.moveTo(from, bottom);
        context.bezierCurveTo(from, (bottom + top) / 2, to, (bottom + top) / 2, to, top);
        context.stroke();
      });
    });
  });

  const resizer = (layer: number, by: number) => {
    const count = widths[layer] + by;
    const removes = count === 0;
    const label = removes
      ? `Remove view ${view + 1}'s layer ${layer + 1}`
      : `${by > 0 ? "Add a unit to" : "Remove a unit from"} view ${view + 1}'s layer ${layer + 1}`;
    return (
      <SteadyButton
        className="resize"
        aria-label={label}
        title={label}
        disabled={count > MOST.units}
        style={{ top: y(layer + 1), [by > 0 ? "right" : "left"]: 0 }}
        onClick={() => onResize(removes ? widths.toSpliced(layer, 1) : widths.with(layer, count))}
      >
        {by > 0 ? "+" : "−"}
      </SteadyButton>
    );
  };
  const relayer = (text: string, to: number[], disabled: boolean) => (
    <SteadyButton className="quiet" disabled={disabled} onClick={() => onResize(to)}>
      {text}
    </SteadyButton>
  );
  return (
    <>
      <div ref={sized} className="units" role="group" aria-label={`View ${view + 1}'s network`}>
        <canvas ref={canvas} className="fill" {...pixels} />
        {["x", "y"].map((name, index) => (
          <i key={name} style={{ left: x(0, index), top: y(0) }}>
            {name}
          </i>
        ))}
        {widths.map((count, layer) => (
          <Fragment key={layer}>
            {resizer(layer, -1)}
            {steps(0, count - 1).map((index) => (
              <button
                key={index}
                className="unit"
                aria-label={`Show unit ${index + 1} of layer ${layer + 1}`}
                style={{ left: x(layer + 1, index), top: y(layer + 1), width: side, height: side }}
                onPointerEnter={() => onPoint({ layer, index })}
                onFocus={() => onPoint({ layer, index })}
                onPointerLeave={({ pointerType }) => pointerType === "mouse" && onPoint(undefined)}
                onBlur={() => onPoint(undefined)}
                onClick={onTap}
              >
                <Shading cells={outputs && standardised(fieldOf(outputs[layer], index)).cells} />
              </button>
            ))}
            {resizer(layer, 1)}
          </Fragment>
        ))}
      </div>
      <p className="note layer-buttons">
        {relayer("Add a layer", [...widths, widths.at(-1) ?? 4], widths.length >= MOST.layers)}
        {relayer("Remove a layer", widths.slice(0, -1), widths.length === 0)}
        <span>Point at a unit to see it large.</span>
      </p>
    </>
  );
}
