import { expect, test } from "vitest";
import { randomMatrix } from "../../tests/matrices";
import { Gate } from "../common/gate";
import { timesTranspose } from "./products";
import { Random } from "./random";
import { gated } from "./steps";
import { svd, svdInSteps } from "./svd";

test("other work between the steps of an SVD changes no bit of it", async () => {
  const [a, other] = [1, 2].map((seed) => randomMatrix(new Random(seed), 200, 150));
  const gate = new Gate();
  gate.pass = async () => void timesTranspose(other, other);
  expect(await gated(svdInSteps(a, 5), gate)).toEqual(svd(a, 5));
});
