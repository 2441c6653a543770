import { fixed } from "../../common/format";
import { SPLITS } from "../../data/views";
import { FigureTable } from "../../figures/FigureTable";
import { describeChoices } from "../../figures/words";
import { sum } from "../../math/matrix";
import { mean, spread } from "../../math/statistics";
import { METHOD_NAMES, titleOf } from "../../methods/registry";
import type { Outcome, Study } from "../../study/study";

export function meanAndSpread(totals: number[], digits: number): string {
  return totals.length > 1 ? `${fixed(mean(totals), digits)} ± ${spread(totals).toFixed(digits)}` : "–";
}

/** Each fold's total for each method, as in the paper's Table 2. */
export function FoldsTable({ study: { plan, outcomes } }: { study: Study }) {
  const folds = outcomes.filter(({ role }) => role === "run");
  if (folds.length === 0) return null;
  const [{ scores, method }] = folds;
  const split = SPLITS.findLast((each) => scores[method]?.[each])!;
  const totalOf = (outcome: Outcome | undefined, of = outcome?.method) => {
    const correlations = of && outcome?.scores[of]?.[split];
    return correlations ? [sum(correlations)] : [];
  };
  const columns = METHOD_NAMES.filter((each) => scores[each]).map((each) => ({
    title: titleOf(each),
    of: (fold: Outcome) => totalOf(fold, each),
  }));
  if (plan.kind === "folds" && plan.beside)
    columns.splice(-1, 0, {
      title: plan.beside.label,
      of: ({ fold }) => totalOf(outcomes.find((each) => each.role === "beside" && each.fold === fold)),
    });
  const tuned = plan.kind === "tuning";
  const some =
    folds.length < plan.folds.length ? `, of ${folds.length} of the ${plan.folds.length} folds` : "";
  return (
    <div className="figures">
      <FigureTable
        title="Each fold"
        header={[
          `Total on ${split} rows`,
          ...columns.map(({ title }) => title),
          ...(tuned ? ["Tuned within the fold"] : []),
        ]}
        rows={[
          ...folds.map((fold, index) => [
            `Fold ${index + 1}`,
            ...columns.map(({ of }) => of(fold).map((total) => fixed(total, 2))[0] ?? "–"),
            ...(tuned ? [describeChoices(fold.changes)] : []),
          ]),
          [
            `Mean ± standard deviation${some}`,
            ...columns.map(({ of }) => meanAndSpread(folds.flatMap(of), 2)),
          ],
        ]}
      />
    </div>
  );
}
