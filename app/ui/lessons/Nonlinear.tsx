import { useMemo, useState } from "react";
import { VIEWS } from "../../common/pair";
import { trueCorrelations } from "../../data/synthetic";
import type { Matrix } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { Panel, type SceneProps, Slider, Totals, steps } from "./parts";
import { Plane } from "./Plane";
import { RING_NOISE, radiiOf, rampOf, rings } from "./toy-data";
import { useDemo } from "./use-demo";

export function Nonlinear({ revealed }: SceneProps) {
  const [bend, setBend] = useState(revealed ? 1 : 0);
  const data = useMemo(() => rings(1, 500, bend), [bend]);
  const { done, status } = useDemo(
    { k: "1", hidden: "16", activation: "relu", iterations: "40", baselines: "cca", "weight-decay": "0.003" },
    data,
  );
  const colour = rampOf(radiiOf(data.train[0] as Matrix));
  return (
    <>
      {VIEWS.map((view) => (
        <Panel key={view} title={`View ${view + 1}`}>
          <Plane
            points={data.train[view] as Matrix}
            colour={colour}
            reach={3.7}
            summary={`View ${view + 1}. A pair has the same colour in both views.`}
          />
        </Panel>
      ))}
      <Panel title="Correlation on new rows" status={status}>
        <Totals
          most={1}
          bars={[
            { label: "True ceiling", of: trueCorrelations(RING_NOISE, 1), colour: "ink" },
            { label: "Linear CCA", of: done?.report.scores.cca?.test, colour: METHODS.cca.colour },
            { label: "Deep CCA", of: done?.report.scores.dcca?.test, colour: METHODS.dcca.colour },
          ]}
        />
        <p className="note">
          A pair has one colour in both views. No method can pass the ceiling, except by the luck of a sample.
        </p>
      </Panel>
      <div className="across">
        <Slider label="Nonlinearity" values={steps(0, 1, 0.05)} value={bend} onChange={setBend} />
      </div>
    </>
  );
}
