import { expect, test } from "vitest";
import { resolveSettings } from "../../run/choices";
import { planNetworks } from "./plan";
import { atDepth } from "./widths";

test("each depth keeps about the same number of weights", () => {
  const shape = { rows: { train: 30_000, dev: 0, test: 0 }, features: [273, 112] };
  const settings = resolveSettings({ hidden: "1811,1811/1280,1280", k: "112" });
  const weights = (hidden) => planNetworks({ ...settings, hidden }, shape).weights;
  for (let depth = 3; depth <= 8; depth++) {
    const hidden = atDepth(depth, settings, shape);
    expect(hidden.map((layers) => layers.length)).toEqual([depth - 1, depth - 1]);
    expect(weights(hidden) / weights(settings.hidden)).toBeCloseTo(1, 2);
  }
});
