import { use } from "react";
import type { FeatureRow } from "../../analysis/features/feature-rows";
import type { HeatMap } from "../../analysis/features/heat-map";
import type { Links } from "../../analysis/features/links";
import type { SplitName } from "../../data/views";
import { describeHeatMap, HeatMapFigure } from "../../figures/HeatMapFigure";
import { Key } from "../../figures/Key";
import { describeLinksFigure, keyOfLinks, LinksFigure } from "../../figures/LinksFigure";
import { rowOf } from "../../math/matrix";
import type { MethodName } from "../../methods/registry";
import { ChartCard } from "../chart/ChartCard";
import { LineChart } from "../chart/LineChart";
import { AsTable, TableForm } from "../chart/table-form";
import type { PanelProps } from "../explore/SharedSpace";
import { useAnswer } from "../explore/use-answer";
import { usePair, useViewNames } from "../explore/use-view-names";

interface CurveProps {
  method: MethodName;
  component: number;
  row: FeatureRow;
  on: SplitName;
}

export function Curve({ method, component, row: { name, view, place }, on }: CurveProps) {
  const points = useAnswer("curve", method, view, place, component) ?? [];
  const title = useViewNames().titles[view];
  const rounded = points.map(([x, y]): [number, number] => [Number(x.toFixed(2)), y]);
  const reach = (axis: number) => Math.max(2, ...points.map((point) => Math.ceil(Math.abs(point[axis]))));
  return (
    <LineChart
      title={`Component ${component + 1} against ${name}`}
      note={
        <>
          The component's mean in groups of {on} rows with about the same value of the feature.{" "}
          <span className="hint">Choose another feature in the table.</span>
        </>
      }
      series={[{ label: title, colour: `view-${view + 1}`, points: rounded }]}
      longestLabel={title}
      x={{ title: `${name}, in standard deviations`, from: -reach(0), to: reach(0) }}
      y={{ title: `Component ${component + 1}`, from: -reach(1), to: reach(1) }}
    />
  );
}

export function Heat({ method, components }: PanelProps) {
  const chosen = [...new Set(components)];
  const map = useAnswer("heatMap", method, chosen, usePair());
  return (
    map && (
      <div className="heat">
        <ChartCard title="How the leading features correlate" note={describeHeatMap(map, chosen)}>
          <HeatPlot map={map} />
        </ChartCard>
      </div>
    )
  );
}

function HeatPlot({ map }: { map: HeatMap }) {
  if (!use(AsTable)) return <HeatMapFigure map={map} />;
  return (
    <TableForm
      header={["", ...map.names[1]]}
      rows={map.names[0].map((name, i) => [name, ...rowOf(map.correlations, i)])}
    />
  );
}

export function KeptLinks({ method, components }: PanelProps) {
  const chosen = [...new Set(components)];
  const links = useAnswer("links", method, chosen);
  return (
    links && (
      <div className="heat links">
        <ChartCard
          title="Links among the kept features"
          note={
            <>
              {describeLinksFigure(links, chosen)} <Key entries={keyOfLinks(links)} />
            </>
          }
        >
          <LinksPlot links={links} />
        </ChartCard>
      </div>
    )
  );
}

function LinksPlot({ links }: { links: Links }) {
  if (!use(AsTable)) return <LinksFigure links={links} />;
  const named = (place: number) =>
    `${links.features[place].name} (${links.viewNames[links.features[place].view]})`;
  return (
    <TableForm
      header={["Feature", "With", "Correlation"]}
      rows={links.links
        .toReversed()
        .map(({ from, to, correlation }) => [named(from), named(to), correlation])}
    />
  );
}
