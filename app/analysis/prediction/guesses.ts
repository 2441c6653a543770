/** What a guided run guesses for the outcome of some rows that it has not seen. A guess is a number, or the classes' probabilities. */
import type { Views } from "../../common/views";
import type { Outcome } from "../../data/outcome";
import { stacked, type Matrix } from "../../math/matrix";
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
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
  const methods = METHOD_NAMES.flatMap((method): [MethodName, MethodGuesses][] => {
    const each = parts.map((part) => part.methods[method]);
    if (!each.every((part) => part !== undefined)) return [];
    const [all, unadjusted] = (["all", "unadjusted"] as const).map((name) =>
      stacked(each.map((part) => part[name])),
    );
    const [alone, found, expected] = (["alone", "found", "expected"] as const).map((name) =>
      stackedViews(each.map((part) => part[name])),
    );
    return [[method, { all, unadjusted, alone, found, expected }]];
  });
  return {
    outcome: parts[0].outcome,
    truth: parts.flatMap(({ truth }) => truth),
    raw: stacked(parts.map(({ raw }) => raw)),
    methods: Object.fromEntries(methods),
  };
}
