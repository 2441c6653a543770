import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { columnOf, type Matrix } from "../../math/matrix";
import { Dots } from "./Dots";
import { GRID } from "./field";
import { useShades } from "./shades";

/** An output over the whole square. */
export function Shading({ cells }: { cells?: Float64Array }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const shades = useShades();
  useLayoutEffect(() => shades.paint(canvas.current!, cells ?? new Float64Array()), [cells, shades]);
  return <canvas ref={canvas} className="shading fill" width={GRID} height={GRID} />;
}

interface CloudMapProps {
  points: Matrix;
  reach: number;
  cells?: Float64Array;
  /** Each dot's colour, as an output. */
  values?: Float64Array;
  summary: string;
  children?: ReactNode;
}

/** A cloud of points, over a map of some function of the plane. */
export function CloudMap({ points, reach, cells, values, summary, children }: CloudMapProps) {
  const [xs, ys] = useMemo(() => [columnOf(points, 0), columnOf(points, 1)], [points]);
  return (
    <div className="map" role="img" aria-label={summary}>
      <Shading cells={cells} />
      <Dots {...{ xs, ys, values }} reach={[reach, reach]} />
      {children}
    </div>
  );
}
