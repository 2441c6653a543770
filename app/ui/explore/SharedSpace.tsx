import { memo } from "react";
import { formatCount, numberWord } from "../../common/format";
import { columnOf, type Matrix } from "../../math/matrix";
import { METHODS, type MethodName } from "../../methods/registry";
import { sharedScore } from "../../models/scores";
import { scoredRows } from "../../run/cross-validation";
import { ChartCard } from "../chart/ChartCard";
import { Scatter } from "../chart/Scatter";
import { useSession } from "../engine-client";
import { ComponentChart } from "../lab/ComponentChart";
import { ComponentTable } from "../lab/ComponentTable";
import { useShownRuns } from "../lab/use-shown-runs";
import { Partners } from "./Partners";
import { useAnswer } from "./use-answer";
import { useComponentNumber } from "./use-chance";
import { usePictures } from "./use-pictures";
import { useSampleMarks } from "./use-sample-marks";
import { useMeasuredViews, usePair, useViewNames } from "./use-view-names";

export interface PanelProps {
  method: MethodName;
  components: [number, number];
}

export function SharedSpace({ method, components: [first, second] }: PanelProps) {
  const [pictures, { noCurves }, views] = [usePictures(), useShownRuns(), useMeasuredViews()];
  return (
    <>
      <Clouds {...{ method, first, second }} />
      {!pictures ? (
        views.length > 1 && <Partners method={method} />
      ) : noCurves ? (
        <ComponentTable />
      ) : (
        <ComponentChart />
      )}
    </>
  );
}

interface CloudsProps {
  method: MethodName;
  first: number;
  second: number;
}

/** Drawn again only when there are new points, and not at every step of the training. */
const Clouds = memo(function Clouds({ method, first, second }: CloudsProps) {
  const [cloud, { names, titles }] = [useAnswer("cloud", method), useViewNames()];
  const [across, up] = usePair();
  const numberOf = useComponentNumber(method);
  const samples = cloud?.samples ?? [];
  const column = (scores: Matrix | undefined, j: number) =>
    scores ? columnOf(scores, Math.min(j, scores.cols - 1)) : new Float64Array();
  const measured = useMeasuredViews();
  const middle = cloud && sharedScore(measured.map((view) => cloud.components[view]));
  const { key, ...shared } = useSampleMarks(samples, METHODS[method].colour);
  const { chosen } = shared;
  const unplotted = useSession(
    ({ current }) => current?.shape.outcome && scoredRows(current).dev + scoredRows(current).test === 0,
  );
  const rows = cloud
    ? `${formatCount(samples.length)} ${cloud.rows} rows`
    : unplotted
      ? "A guided fit is plotted only on held-out rows, and there are none"
      : "No rows yet";

  return (
    <>
      <ChartCard
        title={measured.length > 1 ? "Do the views agree?" : "Does the view follow the outcome?"}
        footer={<span hidden>{key}</span>}
        note={
          <>
            {chosen ? `${chosen.size} of ${rows} are marked.` : `${rows}.`}{" "}
            <span className="hint">{chosen ? "Click to clear." : "Drag to mark some in both plots."}</span>
          </>
        }
      >
        <Scatter
          {...shared}
          xs={column(cloud?.components[across], first)}
          ys={column(cloud?.components[up], first)}
          titles={[`${titles[across]}, component ${numberOf(first)}`, titles[up]]}
          summary={`Component ${first + 1} of ${names[across]} against that of ${names[up]}, for ${rows}`}
        />
      </ChartCard>
      <ChartCard
        title="Shared space"
        note={
          <>
            <span hidden={Boolean(key)}>
              {measured.length > 1 &&
                `Each point is the mean of a sample's ${numberWord(names.length)} views.`}
            </span>
            {key}
          </>
        }
      >
        <Scatter
          {...shared}
          xs={column(middle, first)}
          ys={column(middle, second)}
          titles={[`Component ${numberOf(first)}`, `Component ${numberOf(second)}`]}
          summary={`Components ${first + 1} and ${second + 1}, averaged over the views, for ${rows}`}
        />
      </ChartCard>
    </>
  );
});
