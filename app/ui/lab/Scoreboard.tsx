import { METHODS, describeLandmarks, methodsOf } from "../../experiment/methods";
import { sum } from "../../math/matrix";
import { useLab } from "../lab-store";
import { useSettings } from "../settings-store";
import { leadingSplit } from "./scores";

export function Scoreboard() {
  const run = useLab((state) => state.current);
  const next = useSettings((state) => state.settings);
  const settings = run?.settings ?? next;
  const { k, landmarks, "train-rows": rows } = settings;
  const split = leadingSplit(run);

  return methodsOf(settings).map((method) => {
    const { title, kind } = METHODS[method];
    const correlations = run?.report?.[kind]?.[split];
    return (
      <section
        key={method}
        className="card score"
        aria-label={title}
        title={`The sum of the components' correlations, on ${split === "train" ? "the training rows" : "rows not trained on"}`}
      >
        <h2>
          {title}
          {method === "kcca" && `, ${describeLandmarks({ landmarks, exact: landmarks >= rows })}`}
        </h2>
        <strong style={{ color: `var(--${kind})` }}>
          {correlations ? sum(correlations).toFixed(k < 20 ? 2 : 1) : "–"}
        </strong>{" "}
        <span className="note">
          of {correlations?.length ?? k}, {split}
        </span>
      </section>
    );
  });
}
