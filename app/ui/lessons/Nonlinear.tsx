import { useMemo } from "react";
import { trueCorrelations } from "../../data/simulated/synthetic";
import { steps } from "../../figures/axis";
import { inSentence } from "../../methods/registry";
import { SolvedMaps } from "../maps/SolvedMaps";
import { Slider } from "../Slider";
import { useDemo } from "../use-demo";
import { Panel, Totals, useSlider, useSwitch, type SceneProps } from "./parts";
import { RING_NOISE, rings } from "./toy-data";

export function Nonlinear({ revealed }: SceneProps) {
  const [bend, slider] = useSlider("nonlinearity", steps(0, 1, 0.05), revealed ? 1 : 0);
  const [deep, setDeep] = useSwitch("deep", true);
  const data = useMemo(() => rings(1, 500, bend), [bend]);
  const { done, status } = useDemo(
    { k: "1", hidden: "16", activation: "relu", iterations: "40", baselines: "cca", "weight-decay": "0.003" },
    data,
  );
  return (
    <>
      <SolvedMaps {...{ data, done }} method={deep ? "dcca" : "cca"} />
      <Panel title="Correlation on new rows" status={status}>
        <Totals
          most={1}
          bars={[
            { label: "True ceiling", of: trueCorrelations(RING_NOISE, 1) },
            { label: "Linear CCA", of: done?.state.scores.cca?.test, method: "cca" },
            { label: "Deep CCA", of: done?.state.scores.dcca?.test, method: "dcca" },
          ]}
        />
        <p className="note">
          Where the dots match their background, the two views agree. No method can pass the ceiling, except
          by the luck of a sample.
        </p>
      </Panel>
      <div className="across">
        <Slider label="Nonlinearity" {...slider} />
        {[false, true].map((each) => (
          <button key={Number(each)} aria-pressed={each === deep} onClick={() => setDeep(each)}>
            Map {inSentence(each ? "dcca" : "cca")}
          </button>
        ))}
      </div>
    </>
  );
}
