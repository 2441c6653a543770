import { expect, test } from "vitest";
import { hostBatches } from "../../backend/host-batches";
import { Random } from "../../math/random";
import { picksOfEpoch } from "./input-noise";
import { shifter } from "./shifts";

/** Pictures of 6 × 6 × 2, whose values give their own places, cut into tiles and scaled. */
function tiled(tiling, { together = true, most = 1, firstWidth = 6 / tiling[1], baseline = 0 } = {}) {
  const [height, rows] = [6 / tiling[0], 200];
  const views = Array.from({ length: tiling[0] * tiling[1] }, (_, view) => {
    const [top, left] = [Math.floor(view / tiling[1]) * height, (view % tiling[1]) * firstWidth];
    const width = (view + 1) % tiling[1] === 0 ? 6 - left : firstWidth;
    const cols = 2 * height * width;
    const places = Array.from({ length: cols }, (_, j) => [
      top + Math.floor(j / 2 / width),
      left + ((j >> 1) % width),
      j % 2,
    ]);
    const scaling = {
      mean: Float64Array.from(places, ([, , channel], j) => baseline * (1 + channel) + view + j),
      factor: Float64Array.from(places, (_, j) => 1 / (2 + j)),
    };
    const values = Float64Array.from(
      { length: rows * cols },
      (_, i) => valueAt(...places[i % cols]) + baseline * (1 + (i % 2)),
    );
    return {
      places,
      scaling,
      tile: { height, width, channels: 2, scaling, tiling: together ? tiling : undefined },
      input: { view: { rows, cols, values }, scaling },
    };
  });
  const { sources, draw } = shifter(
    views.map(({ tile }) => tile),
    views.map(({ input }) => input),
    most,
  );
  const picks = picksOfEpoch({ rows, batchRows: 1, views: views.length, noisy: 0 }, 1, 0);
  draw(picks, new Random(1));
  const shifted = (view, row) => {
    const [{ places, scaling }, out] = [views[view], new Float32Array(views[view].places.length)];
    const workspace = { fill: (_, source) => source(0, 1, out, out.length) };
    const batches = hostBatches(workspace, { cols: out.length }, 1, sources[view]);
    batches.plan(picks[view]);
    batches.load(row);
    return places.map(
      (_, j) => Math.round(out[j] / scaling.factor[j] + scaling.mean[j] - baseline * (1 + (j % 2))) || 0,
    );
  };
  return { views, rows, shifted, sources };
}

const valueAt = (y, x, channel) => 100 * channel + 10 * y + x;
const within = (place) => Math.min(5, Math.max(0, place));

test.each([
  [[1, 2], { most: 1 }],
  [[1, 2], { most: 1, firstWidth: 2 }],
  [[1, 2], { most: 1, firstWidth: 4 }],
  [[2, 2], { most: 1 }],
  [[2, 2], { most: 2 }],
  [[2, 3], { most: 1 }],
  [[2, 2], { most: 1, baseline: 1e9 }],
])("tiles of %j with %j move as one picture, in every direction", (tiling, options) => {
  const [{ views, rows, shifted }, { most }] = [tiled(tiling, options), options];
  const steps = Array.from({ length: 2 * most + 1 }, (_, i) => i - most);
  const moves = steps.flatMap((down) => steps.map((across) => [down, across]));
  const seen = Array.from({ length: rows }, (_, row) =>
    moves.findIndex(([down, across]) =>
      views.every(
        ({ places }, view) =>
          String(shifted(view, row)) ===
          String(places.map(([y, x, c]) => valueAt(within(y - down), within(x - across), c))),
      ),
    ),
  );
  expect(new Set(seen)).toEqual(new Set(moves.keys()));
});

test("a view keeps only the pixels that a shift can bring into it", () => {
  const sizes = (...args) =>
    tiled(...args).sources.map(({ crop: { picture } }) => `${picture.height} × ${picture.width}`);
  expect(sizes([1, 3])).toEqual(["6 × 3", "6 × 4", "6 × 3"]);
  expect(sizes([1, 2], { together: false })).toEqual(["6 × 3", "6 × 3"]);
});

test("pictures of their own move apart, and take nothing from each other", () => {
  const { rows, shifted } = tiled([1, 2], { together: false });
  const all = Array.from({ length: rows }, (_, row) => [shifted(0, row), shifted(1, row)]);
  expect(
    all.every(
      ([left, right]) => left.every((value) => value % 10 < 3) && right.every((value) => value % 10 >= 3),
    ),
  ).toBe(true);
  expect(new Set(all.map(([left, right]) => right[14] - left[14])).size).toBeGreaterThan(9);
});
