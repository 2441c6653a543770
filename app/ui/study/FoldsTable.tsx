import { mean, spread } from "../../experiment/folds";
import { METHODS, type Method, methodsOf } from "../../experiment/methods";
import { sum } from "../../math/matrix";
import type { RunRecord } from "../lab-store";
import { leadingSplit } from "../lab/scores";
import { describeChoices } from "../words";
import { useStudy } from "./study-store";

/** Each fold's total for each method, as in the paper's Table 2. */
export function FoldsTable() {
  const folds = useStudy((state) => state.folds);
  if (folds.length === 0) return null;
  const [{ run: first, tuned }] = folds;
  const [methods, split] = [methodsOf(first.settings), leadingSplit(first)];
  const totalOf = ({ report }: RunRecord, method: Method) => {
    const correlations = report?.[METHODS[method].kind]?.[split];
    return correlations ? [sum(correlations)] : [];
  };
  const summary = (method: Method) => {
    const totals = folds.flatMap(({ run }) => totalOf(run, method));
    return totals.length > 1 ? `${mean(totals).toFixed(2)} ± ${spread(totals).toFixed(2)}` : "–";
  };
  return (
    <div className="figures">
      <table aria-label="Each fold">
        <thead>
          <tr>
            <th>Total on {split} rows</th>
            {methods.map((method) => (
              <th key={method} className="number">
                {METHODS[method].title}
              </th>
            ))}
            {tuned && <th>Tuned within the fold</th>}
          </tr>
        </thead>
        <tbody>
          {folds.map(({ run, tuned }, index) => (
            <tr key={run.id}>
              <th scope="row">Fold {index + 1}</th>
              {methods.map((method) => (
                <td key={method} className="number">
                  {totalOf(run, method)[0]?.toFixed(2) ?? "–"}
                </td>
              ))}
              {tuned && <td>{describeChoices(tuned)}</td>}
            </tr>
          ))}
          <tr className="current">
            <th scope="row">Mean ± standard deviation</th>
            {methods.map((method) => (
              <td key={method} className="number">
                {summary(method)}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  );
}
