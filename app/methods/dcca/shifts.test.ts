import { expect, test } from "vitest";
import { Random } from "../../math/random";
import { shifter } from "./shifts";

/** Pictures of 6 × 6 × 2, whose values give their own places, cut into tiles and scaled. */
function tiled(tiling, together = true) {
  const [height, width, rows] = [6 / tiling[0], 6 / tiling[1], 200];
  const views = Array.from({ length: tiling[0] * tiling[1] }, (_, view) => {
    const [top, left] = [Math.floor(view / tiling[1]) * height, (view % tiling[1]) * width];
    const cols = 2 * height * width;
    const places = Array.from({ length: cols }, (_, j) => [
      top + Math.floor(j / 2 / width),
      left + ((j >> 1) % width),
      j % 2,
    ]);
    const scaling = {
      mean: Float64Array.from(places, (_, j) => view + j),
      factor: Float64Array.from(places, (_, j) => 1 / (2 + j)),
    };
    const values = Float64Array.from({ length: rows * cols }, (_, i) => valueAt(...places[i % cols]));
    return {
      places,
      scaling,
      tile: { height, width, channels: 2, scaling, tiling: together ? tiling : undefined },
      input: { view: { rows, cols, values }, scaling },
    };
  });
  const write = shifter(
    views.map(({ tile }) => tile),
    views.map(({ input }) => input),
    1,
  )(new Random(1));
  const shifted = (view, row) => {
    const [{ places, scaling }, out] = [views[view], new Float32Array(views[view].places.length)];
    write(view, row, out);
    return places.map((_, j) => Math.round(out[j] / scaling.factor[j] + scaling.mean[j]) || 0);
  };
  return { views, rows, shifted };
}

const valueAt = (y, x, channel) => 100 * channel + 10 * y + x;
const within = (place) => Math.min(5, Math.max(0, place));
const MOVES = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => [down, across]));

test.each([[[1, 2]], [[2, 2]]])("tiles of %j move as one picture, in every direction", (tiling) => {
  const { views, rows, shifted } = tiled(tiling);
  const seen = Array.from({ length: rows }, (_, row) =>
    MOVES.findIndex(([down, across]) =>
      views.every(
        ({ places }, view) =>
          String(shifted(view, row)) ===
          String(places.map(([y, x, c]) => valueAt(within(y - down), within(x - across), c))),
      ),
    ),
  );
  expect([...new Set(seen)].sort()).toEqual([...MOVES.keys()]);
});

test("pictures of their own move apart, and take nothing from each other", () => {
  const { rows, shifted } = tiled([1, 2], false);
  const all = Array.from({ length: rows }, (_, row) => [shifted(0, row), shifted(1, row)]);
  expect(
    all.every(
      ([left, right]) => left.every((value) => value % 10 < 3) && right.every((value) => value % 10 >= 3),
    ),
  ).toBe(true);
  expect(new Set(all.map(([left, right]) => right[14] - left[14])).size).toBeGreaterThan(9);
});
