import { fixed } from "../../common/format";
import { SPLITS } from "../../data/views";
import { FigureTable } from "../../figures/FigureTable";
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
  const rows = scores?.train.map((_, j) => [
    numberOf(j),
    ...splits.map((split) => fixed(scores[split]![j], 4)),
  ]);
  return (
    <section className="card figures components">
      <h2>{method ? `${titleOf(method)}'s correlations` : "Canonical correlations"}</h2>
      <FigureTable title="Canonical correlations" header={["Component", ...splits]} rows={rows ?? []} />
      {scores?.train.some((_, component) => numberOf(component) !== String(component + 1)) && (
        <p className="note">
          “At chance” is the verdict’s finding, from ranks and often from more rows than these. A high score
          does not rule it out: enough features, or a few far-out rows, give one on any data.
        </p>
      )}
    </section>
  );
}
