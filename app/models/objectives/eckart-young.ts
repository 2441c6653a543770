/**
 *   loss = −4 tr Σ₁₂ + ‖Σ₁₁ + Σ₂₂‖²        (Chapman, Wells and Lawry Aguila)
 *
 * Its minimum is CCA's, but it needs no inverse and no SVD, so small batches do it little harm. With more views, each
 * sum has more terms, and the first is divided by the number of other views.
 */

import { Blocks } from "../../backend/layout";
import type { Operation, Product } from "../../backend/operations";
import type { Pair } from "../../common/pair";
import { othersThan, placeOfPair, viewsUpTo, type ViewIndex } from "../../common/views";
import { scaled, sum, sumOfMatrices } from "../../math/matrix";
import { designOfPairs } from "../guidance";
import type { Objective, Outputs } from "../objective";
import { diagonal, squaredNorm, trace, type CovarianceLoss } from "./loss";

export const eckartYoung: CovarianceLoss = ({ within, cross }, { guided }) => {
  const design = designOfPairs(within.length, guided);
  const [all, pull] = [sumOfMatrices(within), pullOf(within.length)];
  return {
    loss: pull * sum(cross.map((each, pair) => design[pair] * trace(each))) + squaredNorm(all),
    gradient: {
      cross: cross.map(({ rows }, pair) => diagonal(rows, () => design[pair] * pull)),
      within: within.map(() => scaled(all, 2)),
    },
  };
};

const pullOf = (views: number) => -4 / (views - 1);

/**
 * The gradient is a polynomial in the covariances, so a back end can form it with no help from the host:
 *
 *   ∂loss/∂H₁ = (4 H̄₁ (Σ₁₁ + Σ₂₂) − 4 H̄₂) / (m − 1)
 */
export function eckartYoungGradient(
  { workspace, rows, outputs, produce }: Outputs,
  guided?: boolean,
): Objective {
  const [{ length: views }, { cols: k }] = [outputs, outputs[0]];
  const [sums, squares, factor] = [
    Blocks.forSums(workspace, outputs),
    ...[0, 1].map(() => new Blocks(workspace, [[k, k]])),
  ];
  const centred = outputs.map(() => workspace.scratch(k));
  const centring = outputs.map((input, v): Operation => ({
    kind: "centre",
    input,
    sums: sums.blocks[v],
    out: centred[v],
  }));
  const passes = [
    [...produce, ...outputs.map((input, v): Operation => ({ kind: "row-sum", input, into: sums.blocks[v] }))],
    [
      ...centring,
      ...centred.map((each): Operation => ({
        kind: "outer-sum",
        left: each,
        right: each,
        into: squares.blocks[0],
      })),
    ],
  ].map((operations) => workspace.compile(rows, operations));
  const design = designOfPairs(views, guided);
  const pull = (pair: Pair<ViewIndex>) => (design[placeOfPair(views, pair)] * pullOf(views)) / (rows - 1);

  /** A product can add one table, so the terms of any further views go before it, each through a multiple of the identity. */
  function gradientOf(view: ViewIndex, target: Pick<Product, "out" | "slope">): Operation[] {
    const [first, ...further] = othersThan(viewsUpTo(views), view);
    const { blocks } =
      further.length > 0
        ? Blocks.holding(
            workspace,
            further.map((other) => diagonal(k, () => pull([view, other]))),
          )
        : { blocks: [] };
    let plus = { factor: pull([view, first]), table: centred[first] };
    return [...further, view].map((each, term) => {
      const operation: Product = {
        kind: "product",
        input: centred[each],
        weights: blocks[term] ?? factor.blocks[0],
        plus,
        ...(each === view ? target : { out: workspace.scratch(k) }),
      };
      plus = { factor: 1, table: operation.out };
      return operation;
    });
  }

  return {
    async evaluate() {
      for (const pass of passes) await pass();
      workspace.combine(factor.vector, 0, [[4 / (rows - 1) ** 2, squares.vector]]);
      return {};
    },
    gradientOperations: (targets) => [
      ...centring,
      ...targets.flatMap((target, view) => gradientOf(view, target)),
    ],
  };
}
