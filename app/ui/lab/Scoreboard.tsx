import { sum } from "../../math/matrix";
import { useLab } from "../lab-store";
import { useSettings } from "../settings-store";
import { leadingSplit } from "./scores";

export function Scoreboard() {
  const run = useLab((state) => state.current);
  const next = useSettings((state) => state.settings);
  const { k, method, baselines } = run?.settings ?? next;
  const split = leadingSplit(run);

  function score(title: string, kind: "linear" | "deep") {
    const correlations = run?.report?.[kind]?.[split];
    return (
      <section
        className="card score"
        aria-label={title}
        title={`The sum of the components' correlations, on ${split === "train" ? "the training rows" : "rows not trained on"}`}
      >
        <h2>{title}</h2>
        <strong style={{ color: `var(--${kind})` }}>
          {correlations ? sum(correlations).toFixed(k < 20 ? 2 : 1) : "–"}
        </strong>{" "}
        <span className="note">
          of {correlations?.length ?? k}, {split}
        </span>
      </section>
    );
  }
  return (
    <>
      {(method === "cca" || baselines === "cca") && score("Linear CCA", "linear")}
      {method === "dcca" && score("Deep CCA", "deep")}
    </>
  );
}
