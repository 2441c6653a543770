import { useMemo, useState } from "react";
import type { Pair } from "../../common/pair";
import type { Matrix } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { canonicalPairs } from "../../models/cca";
import { BatchEffect, RandomWalks } from "./FalseLinks";
import { Panel, type SceneProps, Slider, Totals } from "./parts";
import { covariancesOf, crowded } from "./toy-data";
import { useDemo } from "./use-demo";

const [FEATURES, OUTPUTS] = [30, 10];

const SCENES = { "Too few rows": FewRows, "Random walks": RandomWalks, "A batch effect": BatchEffect };

export function Fooling(props: SceneProps) {
  const [name, setName] = useState<keyof typeof SCENES>("Too few rows");
  const Scene = SCENES[name];
  return (
    <>
      <div className="across" role="group" aria-label="Three ways to be fooled">
        Three ways to be fooled:
        {(Object.keys(SCENES) as (typeof name)[]).map((each) => (
          <button key={each} aria-pressed={each === name} onClick={() => setName(each)}>
            {each}
          </button>
        ))}
      </div>
      <Scene {...props} />
    </>
  );
}

function FewRows({ revealed }: SceneProps) {
  const [shuffled, setShuffled] = useState(revealed);
  const [rows, setRows] = useState(revealed ? 60 : 1000);
  const [ridge, setRidge] = useState(0);
  const [batch, setBatch] = useState(revealed ? 20 : 1000);
  const data = useMemo(() => crowded(rows, FEATURES), [rows]);
  const { done, status } = useDemo(
    { method: "cca", k: "1", ridge: String(ridge), "shuffle-pairs": shuffled ? "yes" : "no" },
    data,
  );
  const inBatch = canonicalPairs(
    covariancesOf(crowded(batch, OUTPUTS, 0).train as Pair<Matrix>),
    [1e-4, 1e-4],
  ).values;
  return (
    <>
      <Panel title={`Linear CCA on ${FEATURES} + ${FEATURES} features`} status={status}>
        <Totals
          most={1}
          bars={[
            {
              label: "Training rows",
              of: done?.report.scores.cca?.train,
              colour: METHODS.cca.colour,
              hollow: true,
            },
            { label: "New rows", of: done?.report.scores.cca?.test, colour: METHODS.cca.colour },
          ]}
        />
        <label>
          <input type="checkbox" checked={shuffled} onChange={({ target }) => setShuffled(target.checked)} />{" "}
          Shuffle the pairs
        </label>
        <Slider label="Rows" values={[40, 60, 100, 200, 400, 1000]} value={rows} onChange={setRows} />
        <Slider label="Ridge (r)" values={[0, 0.01, 0.1, 1, 10, 100]} value={ridge} onChange={setRidge} />
        <p className="note">
          The views share one cause. With few rows and the pairs left whole, see what a ridge wins back.
        </p>
      </Panel>
      <Panel title={`One batch of ${OUTPUTS} + ${OUTPUTS} unrelated outputs`}>
        <Totals
          most={OUTPUTS}
          bars={[
            { label: "In the batch", of: inBatch, colour: METHODS.dcca.colour, hollow: true },
            { label: "In truth", of: [0], colour: "ink" },
          ]}
        />
        <Slider label="Batch size" values={[12, 20, 40, 100, 300, 1000]} value={batch} onChange={setBatch} />
        <p className="note">
          This total is what Adam would be trained on. In a small batch it is mostly chance, and so is its
          gradient.
        </p>
      </Panel>
    </>
  );
}
