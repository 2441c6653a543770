import { expect, test } from "vitest";
import { sum } from "../math/matrix";
import { Random } from "../math/random";
import { Lbfgs } from "./lbfgs";
import { CURVATURE, SUFFICIENT_DECREASE, searchLine } from "./line-search";

function problemOf(start, lossAndGradient, precision = 1e-15) {
  const [point, gradient] = [[...start], start.map(() => 0)];
  const space = {
    create: () => start.map(() => 0),
    bank: (count) => Array.from({ length: count }, space.create),
    combine: (target, keep, terms) =>
      target.forEach(
        (old, i) => (target[i] = (keep && keep * old) + sum(terms.map(([factor, x]) => factor * x[i]))),
      ),
    dots: async (pairs) => pairs.map(([x, y]) => sum(x.map((value, i) => value * y[i]))),
  };
  return {
    space,
    point,
    gradient,
    precision,
    evaluate: async () => ({ loss: lossAndGradient(point, gradient) }),
  };
}

function rosenbrock(x, gradient) {
  gradient.fill(0);
  let loss = 0;
  for (let i = 0; i + 1 < x.length; i++) {
    const valley = x[i + 1] - x[i] ** 2;
    loss += 100 * valley ** 2 + (1 - x[i]) ** 2;
    gradient[i] += -400 * x[i] * valley - 2 * (1 - x[i]);
    gradient[i + 1] += 200 * valley;
  }
  return loss;
}

async function minimise(problem) {
  const optimiser = await Lbfgs.start(problem);
  let steps = 0;
  while (steps < 1000 && (await optimiser.step())) steps++;
  return steps;
}

test.each([
  [2, 60],
  [30, 250],
])("solves Rosenbrock in %i dimensions, in under %i steps", async (size, most) => {
  const problem = problemOf(
    Array.from({ length: size }, (_, i) => (i % 2 ? 1 : -1.2)),
    rosenbrock,
  );
  expect(await minimise(problem)).toBeLessThan(most);
  for (const value of problem.point) expect(value).toBeCloseTo(1, 7);
});

test("ends as converged when the loss is rounded to float32", async () => {
  const problem = problemOf([-1.2, 1], (x, gradient) => Math.fround(40 + rosenbrock(x, gradient)), 1e-6);
  expect(await minimise(problem)).toBeLessThan(60);
  expect(rosenbrock(problem.point, [0, 0])).toBeLessThan(1e-4);
});

test("backs away from a region where the loss is not finite", async () => {
  const problem = problemOf([0.3], ([x], gradient) => {
    gradient[0] = 10 - 1 / x;
    return 10 * x - Math.log(x);
  });
  await minimise(problem);
  expect(problem.point[0]).toBeCloseTo(0.1, 6);
});

test("keeps the last good point when every step is non-finite", async () => {
  let broken = false;
  const problem = problemOf([-1.2, 1], (x, gradient) => (broken ? NaN : rosenbrock(x, gradient)));
  const optimiser = await Lbfgs.start(problem);
  await optimiser.step();
  const good = [...problem.point];
  broken = true;
  await expect(optimiser.step()).rejects.toMatchObject({ kind: "non-finite" });
  expect(problem.point).toEqual(good);
});

test("a zero gradient is convergence, and one that is not finite is a failure", async () => {
  const flat = (slope) => Lbfgs.start(problemOf([1], (_, gradient) => ((gradient[0] = slope), 1)));
  expect(await (await flat(0)).step()).toBe(false);
  for (const slope of [NaN, Infinity])
    await expect((await flat(slope)).step()).rejects.toMatchObject({ kind: "non-finite" });
});

test("the line search meets the strong Wolfe conditions from any first step", async () => {
  const random = new Random(1);
  for (let trial = 0; trial < 300; trial++) {
    const [centre, wave] = [0.5 + 5 * random.uniform(), 1 + 8 * random.uniform()];
    const at = async (step) => ({
      step,
      loss: (step - centre) ** 4 + Math.cos(wave * step),
      slope: 4 * (step - centre) ** 3 - wave * Math.sin(wave * step),
    });
    const start = await at(0);
    const found = await searchLine(at, start, 10 ** (8 * random.uniform() - 5), 0);
    expect(found.loss).toBeLessThanOrEqual(start.loss + SUFFICIENT_DECREASE * found.step * start.slope);
    expect(Math.abs(found.slope)).toBeLessThanOrEqual(-CURVATURE * start.slope);
  }
});
