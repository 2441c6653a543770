import { formatCount } from "../../common/format";
import { columnOf } from "../../math/matrix";
import { type MethodName, METHODS } from "../../methods/registry";
import { ChartCard } from "../chart/ChartCard";
import { Scatter } from "../chart/Scatter";
import { useExplore } from "./explore-store";
import { sampleName, Samples } from "./Ink";
import { labelColours } from "./label-colours";
import { Partners } from "./Partners";
import { useAnswer } from "./use-answer";
import { useComponentNumber } from "./use-chance";

export interface PanelProps {
  method: MethodName;
  components: [number, number];
}

export function SharedSpace({ method, components: [first, second] }: PanelProps) {
  const cloud = useAnswer("cloud", method);
  const brushed = useExplore((state) => state.brushed);
  const numberOf = useComponentNumber(method);
  const samples = cloud?.samples ?? [];
  const column = (view: number, j: number) =>
    cloud
      ? columnOf(cloud.components[view], Math.min(j, cloud.components[view].cols - 1))
      : new Float64Array();
  const middle = (j: number, other = column(1, j)) => column(0, j).map((value, i) => (value + other[i]) / 2);
  const { colourOf, key } = labelColours(samples, METHODS[method].colour);
  const chosen =
    brushed && new Set(samples.flatMap((sample, index) => (brushed.has(sample.key) ? index : [])));
  const shared = {
    colourOf,
    nameOf: (index: number) => sampleName(samples[index]),
    chosen,
    onBrush: (indices?: Set<number>) =>
      useExplore.setState({ brushed: indices && new Set([...indices].map((index) => samples[index].key)) }),
    onPick: (index: number) => useExplore.setState({ picked: samples[index].key }),
    describe: (index: number) => <Samples samples={[samples[index]]} />,
  };
  const rows = cloud ? `${formatCount(samples.length)} ${cloud.rows} rows` : "No rows yet";

  return (
    <>
      <ChartCard
        title="Do the views agree?"
        note={chosen ? `${chosen.size} of ${rows} brushed. Click to clear.` : `${rows}. Drag to brush.`}
      >
        <Scatter
          {...shared}
          xs={column(0, first)}
          ys={column(1, first)}
          titles={[`View 1, component ${numberOf(first)}`, "View 2"]}
          summary={`Component ${first + 1} of view 1 against that of view 2, for ${rows}`}
        />
      </ChartCard>
      <ChartCard
        title="Shared space"
        note={
          key.length === 0
            ? "The mean of the two views."
            : key.map(([label, colour]) => (
                <span key={colour} className="key">
                  <span style={{ color: `var(--${colour})` }}>●</span>
                  {label}{" "}
                </span>
              ))
        }
      >
        <Scatter
          {...shared}
          xs={middle(first)}
          ys={middle(second)}
          titles={[`Component ${numberOf(first)}`, `Component ${numberOf(second)}`]}
          summary={`Components ${first + 1} and ${second + 1}, averaged over the views, for ${rows}`}
        />
      </ChartCard>
      <Partners method={method} />
    </>
  );
}
