import { useMemo } from "react";
import type { Dataset } from "../../data/dataset";
import { unnamed } from "../../data/view-names";
import { mapSplits } from "../../data/views";
import { figuresByPair, PairTable } from "../../figures/PairTable";
import { Checkbox } from "../parts/Checkbox";
import { Slider } from "../Slider";
import { useDemo } from "../use-demo";
import { Panel, useSlider, useSwitch, type SceneProps } from "./parts";
import { PRIVATE_LINK, threeViews } from "./toy-data";

const LINKS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];

export function ThirdView({ revealed }: SceneProps) {
  const [common, commonSlider] = useSlider("common", LINKS, 0.6);
  const [joined, setJoined] = useSwitch("joined", revealed);
  const three = useMemo(() => threeViews(common), [common]);
  const two = useMemo(() => mapSplits(three, (views) => views.slice(0, 2)), [three]);

  return (
    <>
      <Fit title="Views 1 and 2 alone" data={two} />
      {joined && <Fit title="All three views" data={three} />}
      <div className="across">
        <Checkbox checked={joined} onChange={setJoined}>
          Add the third view
        </Checkbox>
        <Slider label="Correlation of the common cause" {...commonSlider} />
        <span className="note">The strong cause has {PRIVATE_LINK}.</span>
      </div>
    </>
  );
}

function Fit({ title, data }: { title: string; data: Dataset }) {
  const names = data.train.map((_, view) => unnamed(view));
  const { done, status } = useDemo({ dataset: "own", view: names.join("/"), method: "cca", k: "2" }, data);
  const scores = done?.state.scores.cca;
  const figures = scores && figuresByPair(scores, "test");

  return (
    <Panel title={title} status={status}>
      {figures && (
        <div className="figures pair-lesson">
          <PairTable names={names} correlations={figures.correlations} />
        </div>
      )}
      <p className="note">Each component's correlation in each pair of views, on new rows.</p>
    </Panel>
  );
}
