/** What a guided run guesses for the outcome of some rows that it has not seen. A guess is a number, or the classes' probabilities. */
import type { Views } from "../../common/views";
import type { Outcome } from "../../data/outcome";
import { stacked, type Matrix } from "../../math/matrix";
import { METHOD_NAMES } from "../../methods/registry";
import { stackedViews } from "../../models/scores";
import type { ByMethod } from "../../run/run-state";

export interface MethodGuesses {
  /** From all the views, and the same with any covariates left in the features. */
  all: Matrix;
  unadjusted: Matrix;
  /** From each view by itself. */
  alone: Views<Matrix>;
  /** Each view's components, and what the training rows would lead one to expect of them, given the true outcome. */
  found: Views<Matrix>;
  expected: Views<Matrix>;
}

export interface OutcomeGuesses {
  outcome: Outcome;
  /** The number, or the place of the class. */
  truth: number[];
  /** From the features themselves. */
  raw: Matrix;
  methods: ByMethod<MethodGuesses>;
}

export function pooledGuesses(parts: OutcomeGuesses[]): OutcomeGuesses {
  const methods: ByMethod<MethodGuesses> = {};
  for (const method of METHOD_NAMES) {
    const each = parts.map((part) => part.methods[method]);
    if (!each.every((part) => part !== undefined)) continue;
    methods[method] = {
      all: stacked(each.map(({ all }) => all)),
      unadjusted: stacked(each.map(({ unadjusted }) => unadjusted)),
      alone: stackedViews(each.map(({ alone }) => alone)),
      found: stackedViews(each.map(({ found }) => found)),
      expected: stackedViews(each.map(({ expected }) => expected)),
    };
  }
  return {
    outcome: parts[0].outcome,
    truth: parts.flatMap(({ truth }) => truth),
    raw: stacked(parts.map(({ raw }) => raw)),
    methods,
  };
}
