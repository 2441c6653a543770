import { placeOfPair } from "../../common/views";
import { useSession } from "../engine-client";
import { leadingSplit } from "../lab/scores";
import { PairTable, figuresByPair } from "./PairTable";
import type { PanelProps } from "./SharedSpace";
import { useExplore } from "./explore-store";
import { useAnswer } from "./use-answer";
import { usePooledVerdict } from "./use-chance";
import { usePair, useViewNames } from "./use-view-names";

/** Which of several views share each component. Choosing a cell shows it in the plots. */
export default function PairGrid({ method, components: [component, second] }: PanelProps) {
  const [run, { names }, pair] = [useSession((state) => state.current)!, useViewNames(), usePair()];
  const [pooled, ofRun] = [usePooledVerdict(), useAnswer("verdict")];
  const scores = run.state?.scores[method];
  if (!scores) return null;
  const evidence =
    run.status === "finished" ? (pooled ?? ofRun)?.methods.find((each) => each.method === method) : undefined;
  const { words, ...figures } = figuresByPair(scores, leadingSplit(run), evidence);
  const choose = (place: number, to: number) =>
    useExplore.setState({ pair: place, components: [to, to === second ? component : second] });

  return (
    <section className="card figures pair-grid" aria-label="Which views share what" tabIndex={0}>
      <h2>Which views share what</h2>
      <p className="note">{words} Choose a cell to plot it.</p>
      <PairTable
        names={names}
        {...figures}
        chosen={{ pair: placeOfPair(names.length, pair), component, choose }}
      />
    </section>
  );
}
