import { expect, test } from "vitest";
import { at, centred, matrixOf, pickRows } from "../math/matrix";
import { times, transposeTimes } from "../math/products";
import { Random } from "../math/random";
import { basisOf, without } from "../math/residuals";
import { svd } from "../math/svd";
import { pValue, withinBlocks } from "./re-pairing";
import { stepwiseTest } from "./stepwise-test";

const ROWS = 40;

test.each([
  ["single rows", 1, false],
  ["single rows, cleaned the long way", 1, true],
  ["groups of three", 3, true],
])(
  "one product gives the p-values of a fresh CCA for each component and re-pairing, on %s",
  async (_, size, inGroups) => {
    const random = new Random(size);
    const shared = matrixOf(ROWS, 3, () => random.normal());
    const nuisance = basisOf(centred(matrixOf(ROWS, 2, () => random.normal())));
    const cleaned = (a) => without(nuisance, centred(a));
    const view = () =>
      basisOf(cleaned(matrixOf(ROWS, 3, (i, j) => at(shared, i, j) * [2, 0.9, 0.7][j] + random.normal())));
    const bases = [view(), view()];
    const { u, v, values } = svd(transposeTimes(...bases), Infinity);
    const variates = [times(bases[0], u), times(bases[1], v)];
    const rows = Array.from({ length: ROWS }, (_, row) => ({
      group: Math.floor(row / size),
      stratum: 0,
      block: 0,
    }));
    const repairings = () => withinBlocks(rows, new Random(7), 199);

    let least = 0;
    const expected = [0, 1, 2].map((j) => {
      const [a, b] = variates.map((each) => matrixOf(ROWS, 3 - j, (i, c) => at(each, i, c + j)));
      const draws = repairings();
      const drawn = Array.from(
        { length: 199 },
        (_, draw) => svd(transposeTimes(a, basisOf(cleaned(pickRows(b, draws.draw(draw))))), 1).values[0],
      );
      return (least = Math.max(least, pValue(values[j], drawn)));
    });
    const { p } = await stepwiseTest(variates, [...values], repairings(), async () => {}, {
      nuisance,
      cleaned: inGroups ? cleaned : undefined,
    });
    expect(expected[1]).toBeLessThan(0.5);
    expect(p).toEqual(expected);
  },
);
