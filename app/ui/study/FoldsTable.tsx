import { mean, spread } from "../../experiment/folds";
import { METHODS, type Method, methodsOf } from "../../experiment/methods";
import { sum } from "../../math/matrix";
import { FigureTable } from "../FigureTable";
import type { RunRecord } from "../lab-store";
import { leadingSplit } from "../lab/scores";
import { describeChoices } from "../words";
import { type Fold, useStudy } from "./study-store";

export function meanAndSpread(totals: number[], digits: number): string {
  return totals.length > 1 ? `${mean(totals).toFixed(digits)} ± ${spread(totals).toFixed(digits)}` : "–";
}

/** Each fold's total for each method, as in the paper's Table 2. */
export function FoldsTable() {
  const folds = useStudy((state) => state.folds);
  if (folds.length === 0) return null;
  const [{ run: first, beside, tuned }] = folds;
  const split = leadingSplit(first);
  const totalOf = (run: RunRecord | undefined, method: Method) => {
    const correlations = run?.report?.[METHODS[method].kind]?.[split];
    return correlations ? [sum(correlations)] : [];
  };
  const columns = methodsOf(first.settings).map((method) => ({
    title: METHODS[method].title as string,
    of: ({ run }: Fold) => totalOf(run, method),
  }));
  if (beside)
    columns.splice(-1, 0, {
      title: beside.label!,
      of: (fold) => totalOf(fold.beside, beside.settings.method),
    });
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
            ...columns.map(({ of }) => of(fold)[0]?.toFixed(2) ?? "–"),
            ...(fold.tuned ? [describeChoices(fold.tuned)] : []),
          ]),
          ["Mean ± standard deviation", ...columns.map(({ of }) => meanAndSpread(folds.flatMap(of), 2))],
        ]}
      />
    </div>
  );
}
