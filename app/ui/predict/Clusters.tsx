import { describeClustering } from "../../analysis/prediction/prediction-words";
import { knownAtChance } from "../../analysis/verdict/chance";
import type { MethodName } from "../../methods/registry";
import { useAnswer } from "../explore/use-answer";
import { useEvidence } from "../explore/use-chance";
import { useViewNames } from "../explore/use-view-names";

/** Nothing shows without labels that are classes, or with no component above chance. */
export function Clusters({ method }: { method: MethodName }) {
  const evidence = useEvidence(method);
  const atChance = knownAtChance(evidence);
  const clustering = useAnswer(
    "clustering",
    method,
    [...(evidence?.components ?? []).keys()].filter((j) => !atChance?.includes(j)),
  );
  const [view] = useViewNames().names;
  return (
    clustering && (
      <section className="card" aria-label="Clusters">
        <h2>Do the labels form clusters?</h2>
        <p>{describeClustering(clustering, view)}</p>
      </section>
    )
  );
}
