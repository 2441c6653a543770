import { VOTERS, type Recall } from "../../analysis/downstream/neighbours";
import { formatCount } from "../../common/format";
import { FigureTable } from "../../figures/FigureTable";
import type { MethodName } from "../../methods/registry";
import { useAnswer } from "./use-answer";
import { useViewNames } from "./use-view-names";

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** Retrieval and classification, on held-out rows. */
export function Downstream({ method }: { method: MethodName }) {
  const [retrieval, classes] = [useAnswer("retrieval", method), useAnswer("classification", method)];
  const { names, titles } = useViewNames();
  const row = (title: string, { at1, at10 }: Recall) => [title, percent(at1), percent(at10)];
  const bothWays = (title: string, recalls: readonly Recall[] = []) =>
    recalls.map((recall, view) =>
      row(
        `${title}${(title ? names : titles)[view]} → ${names.length > 2 ? "the others" : names[1 - view]}`,
        recall,
      ),
    );
  return (
    <section className="card figures" aria-label="Uses" tabIndex={0}>
      <h2>Finding the partner</h2>
      {retrieval && (
        <>
          <p className="note">
            Among {formatCount(retrieval.gallery)} held-out rows, by {retrieval.distance} distance.
            {retrieval.outputs &&
              " “Own outputs” are the networks', before the final CCA, compared by cosine."}
          </p>
          <FigureTable
            title="Recall"
            header={["Recall", "at 1", "at 10"]}
            rows={[
              ...bothWays("", retrieval.components),
              ...bothWays("Own outputs, ", retrieval.outputs),
              ...bothWays("Raw cosine, ", retrieval.raw),
              row("Chance", retrieval.chance),
            ]}
          />
        </>
      )}
      {classes && (
        <>
          <h2>Telling the label</h2>
          <p className="note">
            By {VOTERS} nearest neighbours, on {formatCount(classes.rows)} held-out rows. The commonest label
            gives {percent(classes.commonest)}.
          </p>
          <FigureTable
            title="Accuracy"
            header={["Accuracy", ...titles]}
            rows={[
              ["Components", ...classes.components.map(percent)],
              ["Raw view", ...classes.raw.map(percent)],
            ]}
          />
        </>
      )}
    </section>
  );
}
