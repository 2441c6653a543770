/** Clouds of points in the square from −1 to 1. The two points of a pair share one hidden cause, and nothing else. */

import { type Matrix, matrixOf, sum } from "../../math/matrix";
import type { Random } from "../../math/random";

export type Point = [x: number, y: number];

/** Where a sample lies, given its cause from −1 to 1. Anything drawn from `random` is the view's own. */
type Shape = (cause: number, random: Random) => Point;

const signed = (random: Random) => 2 * random.uniform() - 1;
const polar = (radius: number, angle: number): Point => [radius * Math.cos(angle), radius * Math.sin(angle)];

export const SHAPES = {
  line(cause, random) {
    const [along, across] = [0.75 * cause, 0.45 * signed(random)];
    return [0.87 * along - 0.5 * across, 0.5 * along + 0.87 * across];
  },
  rings: (cause, random) => polar(0.55 + 0.4 * cause, Math.PI * signed(random)),
  spiral: (cause) => polar(0.56 + 0.42 * cause, 1.5 * Math.PI * cause + 2.2),
  wave(cause, random) {
    const x = 0.95 * signed(random);
    return [x, 0.45 * Math.sin(1.75 * Math.PI * x) + 0.5 * cause];
  },
  /** The cause is x · y. */
  saddle(cause, random) {
    const product = 0.7 * Math.abs(cause);
    const longer = Math.sqrt(product) + (0.95 - Math.sqrt(product)) * random.uniform();
    const [x, y] = random.below(2) ? [longer, product / longer] : [product / longer, longer];
    const side = random.below(2) ? 1 : -1;
    return [side * x, side * y * Math.sign(cause)];
  },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;
export const SHAPE_NAMES = Object.keys(SHAPES) as ShapeName[];

/** A named shape, or a stroke along which the cause runs. */
export type Outline = ShapeName | Point[];

/** The point at this share of a stroke's length. */
export function alongStroke(stroke: Point[], share: number): Point {
  const lengths = stroke.slice(1).map(([x, y], i) => Math.hypot(x - stroke[i][0], y - stroke[i][1]));
  let [left, i] = [share * sum(lengths), 0];
  for (; i < lengths.length - 1 && left > lengths[i]; i++) left -= lengths[i];
  const [from, to, part] = [stroke[i], stroke[i + 1], left / lengths[i] || 0];
  return [from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1])];
}

export function cloudOf(outline: Outline, causes: number[], noise: number, random: Random): Matrix {
  const points = causes.map((cause) =>
    typeof outline === "string" ? SHAPES[outline](cause, random) : alongStroke(outline, (cause + 1) / 2),
  );
  return matrixOf(points.length, 2, (i, j) => points[i][j] + noise * random.normal());
}

export function causesOf(count: number, random: Random): number[] {
  return Array.from({ length: count }, () => signed(random));
}
