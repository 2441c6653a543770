import { describeClustering } from "../../analysis/prediction/prediction-words";
import type { MethodName } from "../../methods/registry";
import { useClustering } from "../explore/use-clustering";
import { useViewNames } from "../explore/use-view-names";

/** Nothing shows without labels that are classes, or with no component above chance. */
export function Clusters({ method }: { method: MethodName }) {
  const clustering = useClustering(method);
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
