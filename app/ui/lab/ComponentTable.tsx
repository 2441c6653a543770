import { fixed } from "../../common/format";
import { SPLITS } from "../../data/views";
import { titleOf, USUAL_METHOD } from "../../methods/registry";
import { useSession } from "../engine-client";
import { useComponentNumber } from "../explore/use-chance";
import { methodScores } from "./scores";

/** The method's correlations as figures. */
export function ComponentTable() {
  const scores = useSession(({ current }) => current && methodScores(current));
  const method = useSession(({ current }) => current?.settings.method);
  const numberOf = useComponentNumber(method ?? USUAL_METHOD);
  const splits = SPLITS.filter((split) => !scores || scores[split]);
  return (
    <section className="card figures components">
      <h2>{method ? `${titleOf(method)}'s correlations` : "Canonical correlations"}</h2>
      <table aria-label="Canonical correlations">
        <thead>
          <tr>
            <th>Component</th>
            {splits.map((split) => (
              <th key={split} className="number">
                {split}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {scores?.train.map((_, component) => (
            <tr key={component}>
              <th scope="row">{numberOf(component)}</th>
              {splits.map((split) => (
                <td key={split} className="number">
                  {fixed(scores[split]![component], 4)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {scores?.train.some((_, component) => numberOf(component) !== String(component + 1)) && (
        <p className="note">
          “At chance” is the finding of the verdict, which may use more rows than these scores do.
        </p>
      )}
    </section>
  );
}
