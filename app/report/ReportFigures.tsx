import { standsOut } from "../analysis/verdict/chance";
import { counted, formatCount, numberWord } from "../common/format";
import { measuredOf } from "../data/dataset";
import type { Point } from "../data/simulated/clouds";
import { titleOfView } from "../data/view-names";
import { labelColours } from "../figures/label-colours";
import { Dot, Path } from "../figures/Plot";
import { byComponent } from "../figures/series";
import { columnOf } from "../math/matrix";
import { METHODS } from "../methods/registry";
import { sharedScore } from "../models/scores";
import { curveOf } from "../run/run-state";
import { PlotFigure } from "./Figure";
import type { Contents } from "./gather";

const SPREADS = { from: -4, to: 4 };

export function ReportFigures({ run, method, evidence, cloud, leading, plotted, atChance, facts }: Contents) {
  const [{ colour, schedule }, { train }] = [METHODS[method], run.state!.scores[method]!];
  const named = (j: number) => `${j + 1}${atChance?.includes(j) ? " (at chance)" : ""}`;
  const { colourOf, key } = labelColours(cloud?.samples ?? [], colour);
  const [[first, second], titles] = [leading, facts.meaning.viewNames.map(titleOfView)];
  function offAxis(xs: Float64Array, ys: Float64Array): string {
    const { length } = xs.filter((x, i) => Math.max(Math.abs(x), Math.abs(ys[i])) > SPREADS.to);
    return length > 0
      ? ` ${counted(length, "point")} ${length > 1 ? "lie" : "lies"} beyond an axis, and ${length > 1 ? "are" : "is"} drawn at its end.`
      : "";
  }
  const column = (view: number, j: number) => columnOf(cloud!.components[view], j);
  const middle = (j: number) => columnOf(sharedScore(measuredOf(cloud!.components, run.shape)), j);
  const scatter = (xs: Float64Array, ys: Float64Array) =>
    Array.from(xs, (x, i) => (
      <Dot key={i} at={[x, ys[i]]} colour={colourOf(i)} size={xs.length > 300 ? 1.3 : 2.4} />
    ));
  // A single component gets a short level line.
  const trained = train.length > 1 ? byComponent(train, false) : [0.8, 1.2].map((x): Point => [x, train[0]]);
  const lowest = Math.min(0, ...(evidence?.components ?? []).map(({ low }) => Math.floor(5 * low) / 5));
  return (
    <div className="figures">
      <PlotFigure
        name="correlations"
        wholeTicks
        x={{ title: "Component", from: 0.5, to: train.length + 0.5 }}
        y={{ title: "Correlation", from: lowest, to: 1 }}
        caption={`Each component's correlation${titles.length > 2 ? ", as a mean over the pairs of views" : ""}. The dashed line is on training rows.${evidence ? ` The points are on ${evidence.on} rows, with 95% intervals, and a hollow one is at chance.` : ""}`}
      >
        <Path colour={colour} dashed points={trained} />
        {evidence?.components.map((each, j) => (
          <g key={j}>
            <Path colour={colour} points={[each.low, each.high].map((y) => [j + 1, y])} />
            <Dot at={[j + 1, each.value]} colour={colour} hollow={!standsOut(each)} />
          </g>
        ))}
      </PlotFigure>
      {schedule && run.state!.iteration > 0 && (
        <PlotFigure
          name="training"
          x={{ title: schedule(run.settings).axis, from: 0, to: run.state!.iteration }}
          y={{ title: "Total correlation", from: 0, to: run.settings.k }}
          caption="The course of training. The dashed line is on training rows, and any solid line on dev rows."
        >
          <Path colour={colour} points={curveOf(run.state, "train")} dashed />
          <Path colour={colour} points={curveOf(run.state, "dev")} />
        </PlotFigure>
      )}
      {cloud &&
        plotted.map(([across, up]) => (
          <PlotFigure
            key={`${across} ${up}`}
            name={`views-${across + 1}-and-${up + 1}`}
            x={{ title: `${titles[across]}, component ${named(first)}`, ...SPREADS }}
            y={{ title: `${titles[up]}, component ${named(first)}`, ...SPREADS }}
            caption={`${titles.length > 2 ? "Two" : "The two"} views of ${formatCount(cloud.samples.length)} ${cloud.rows} rows.${offAxis(column(across, first), column(up, first))}`}
            legend={key}
          >
            {scatter(column(across, first), column(up, first))}{" "}
          </PlotFigure>
        ))}
      {cloud && second !== undefined && (
        <PlotFigure
          name="shared-space"
          x={{ title: `Component ${named(first)}`, ...SPREADS }}
          y={{ title: `Component ${named(second)}`, ...SPREADS }}
          caption={`The shared space.${run.shape.outcome?.isView ? "" : ` Each point is the mean of a row's ${numberWord(titles.length)} views.`}${offAxis(middle(first), middle(second))}`}
          legend={key}
        >
          {scatter(middle(first), middle(second))}
        </PlotFigure>
      )}
    </div>
  );
}
