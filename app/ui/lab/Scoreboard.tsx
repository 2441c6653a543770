import { METHODS, methodsOf, titleOf } from "../../methods/registry";
import { useSession } from "../engine-client";
import { useForm } from "../form-store";
import { leadingSplit, totalText } from "./scores";

export function Scoreboard() {
  const run = useSession((state) => state.current);
  const next = useForm((state) => state.settings);
  const settings = run?.settings ?? next;
  const { k, fold, folds } = settings;
  // One run of several says which it is.
  const subject =
    run?.passing === "trial"
      ? "this trial"
      : [run?.label, run && fold > 0 && folds > 1 && `fold ${fold} of ${folds}`].filter(Boolean).join(", ");
  const split = leadingSplit(run);

  return methodsOf(settings).map((method) => {
    const [title, { colour, size }] = [titleOf(method), METHODS[method]];
    const correlations = run?.state?.scores[method]?.[split];
    return (
      <section
        key={method}
        className="card score"
        aria-label={title}
        title={`The sum of the components' correlations, on ${split === "train" ? "the training rows" : "rows not trained on"}`}
      >
        <h2>
          {title}
          {size && `, ${size(settings)}`}
        </h2>
        <strong style={{ color: `var(--${colour})` }}>{totalText(correlations, k < 20 ? 2 : 1)}</strong>{" "}
        <span className="note">
          of {correlations?.length ?? k}, {split}
        </span>
        {subject && <p className="note subject">For {subject} alone</p>}
        {run?.crossValidation && split !== "train" && !run.shape.rows[split] && (
          <p className="note subject">Mean of {run.crossValidation.folds} folds</p>
        )}
      </section>
    );
  });
}
