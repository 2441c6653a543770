import { useMemo } from "react";
import type { Pair } from "../../common/pair";
import { twoOf } from "../../common/views";
import type { Matrix } from "../../math/matrix";
import { canonicalPairs } from "../../models/cca";
import { Slider } from "../Slider";
import { Checkbox } from "../parts/Checkbox";
import { useDemo } from "../use-demo";
import { BatchEffect, RandomWalks } from "./FalseLinks";
import { Panel, type SceneProps, Totals, useControl, useSlider, useSwitch } from "./parts";
import { covariancesOf, crowded } from "./toy-data";

const [FEATURES, OUTPUTS] = [30, 10];

const SCENES = { "Too few rows": FewRows, "Random walks": RandomWalks, "A batch effect": BatchEffect };

export function Fooling(props: SceneProps) {
  const [place, setPlace] = useControl("scene", [1, 2, 3], 1);
  const Scene = Object.values(SCENES)[place - 1];
  return (
    <>
      <div className="across" role="group" aria-label="Three ways to be fooled">
        Three ways to be fooled:
        {Object.keys(SCENES).map((each, index) => (
          <button key={each} aria-pressed={index + 1 === place} onClick={() => setPlace(index + 1)}>
            {each}
          </button>
        ))}
      </div>
      <Scene {...props} />
    </>
  );
}

function FewRows({ revealed }: SceneProps) {
  const [shuffled, setShuffled] = useSwitch("shuffled", revealed);
  const [rows, rowsSlider] = useSlider("rows", [40, 60, 100, 200, 400, 1000], revealed ? 60 : 1000);
  const [ridge, ridgeSlider] = useSlider("ridge", [0, 0.01, 0.1, 1, 10, 100], 0);
  const [batch, batchSlider] = useSlider("batch", [12, 20, 40, 100, 300, 1000], revealed ? 20 : 1000);
  const data = useMemo(() => crowded(rows, FEATURES), [rows]);
  const { done, status } = useDemo(
    { method: "cca", k: "1", ridge: String(ridge), "shuffle-pairs": shuffled ? "yes" : "no" },
    data,
  );
  const inBatch = canonicalPairs(
    covariancesOf(twoOf(crowded(batch, OUTPUTS, 0).train) as Pair<Matrix>),
    [1e-4, 1e-4],
  ).values;
  return (
    <>
      <Panel title={`Linear CCA on ${FEATURES} + ${FEATURES} features`} status={status}>
        <Totals
          most={1}
          bars={[
            { label: "Training rows", of: done?.state.scores.cca?.train, method: "cca", hollow: true },
            { label: "New rows", of: done?.state.scores.cca?.test, method: "cca" },
          ]}
        />
        <Checkbox checked={shuffled} onChange={setShuffled}>
          Shuffle the pairs
        </Checkbox>
        <Slider label="Rows" {...rowsSlider} />
        <Slider label="Ridge (r)" {...ridgeSlider} />
        <p className="note">
          The views share one cause. Leave the pairs whole, use few rows, and see how much a ridge improves
          the score on new rows.
        </p>
      </Panel>
      <Panel title={`One batch of ${OUTPUTS} + ${OUTPUTS} unrelated outputs`}>
        <Totals
          most={OUTPUTS}
          bars={[
            { label: "In the batch", of: inBatch, method: "dcca", hollow: true },
            { label: "In truth", of: [0] },
          ]}
        />
        <Slider label="Batch size" {...batchSlider} />
        <p className="note">
          This total is what Adam would be trained on. In a small batch it is mostly chance, and so is its
          gradient.
        </p>
      </Panel>
    </>
  );
}
