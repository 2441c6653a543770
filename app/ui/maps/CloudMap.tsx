import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { columnOf, type Matrix } from "../../math/matrix";
import { Dots, type DotsProps } from "./Dots";
import { GRID } from "./field";
import { useShades } from "./shades";

/** An output over the whole square. */
export function Shading({ cells }: { cells?: Float64Array }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const shades = useShades();
  useLayoutEffect(() => shades.paint(canvas.current!, cells ?? new Float64Array()), [cells, shades]);
  return <canvas ref={canvas} className="shading" width={GRID} height={GRID} />;
}

interface CloudMapProps extends Pick<DotsProps, "values" | "pointed" | "onPoint"> {
  points: Matrix;
  reach: number;
  cells?: Float64Array;
  summary: string;
  children?: ReactNode;
}

/** A cloud of points, over a map of some function of the plane. */
export function CloudMap({ points, reach, cells, summary, children, ...dots }: CloudMapProps) {
  const [xs, ys] = useMemo(() => [columnOf(points, 0), columnOf(points, 1)], [points]);
  return (
    <div className="map" role="img" aria-label={summary}>
      <Shading cells={cells} />
      <Dots {...{ xs, ys, ...dots }} reach={[reach, reach]} />
      {children}
    </div>
  );
}
