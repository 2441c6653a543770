import { placeOfPair } from "../../common/views";
import { figuresByPair, PairTable } from "../../figures/PairTable";
import { useSession } from "../engine-client";
import { leadingSplit } from "../lab/scores";
import { useExplore } from "./explore-store";
import type { PanelProps } from "./SharedSpace";
import { useEvidence } from "./use-chance";
import { usePair, useViewNames } from "./use-view-names";

/** Which of several views share each component. Choosing a cell shows it in the plots. */
export default function PairGrid({ method, components: [component, second] }: PanelProps) {
  const [run, { names }, pair] = [useSession((state) => state.current)!, useViewNames(), usePair()];
  const found = useEvidence(method);
  const scores = run.state?.scores[method];
  if (!scores) return null;
  const evidence = run.status === "finished" ? found : undefined;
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
