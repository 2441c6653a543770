import { use } from "react";
import type { Loadings } from "../../analysis/features/loadings";
import { fixed } from "../../common/format";
import type { Pair } from "../../common/pair";
import { viewsUpTo, type ViewIndex, type Views } from "../../common/views";
import { measuredOf } from "../../data/dataset";
import type { Picture } from "../../data/details";
import { FigureTable } from "../../figures/FigureTable";
import { Key } from "../../figures/Key";
import { varianceTable } from "../../figures/variance-table";
import { clipped } from "../../figures/words";
import { at, columnOf } from "../../math/matrix";
import { largest } from "../../math/statistics";
import { sharedScore } from "../../models/scores";
import { ChartCard } from "../chart/ChartCard";
import { AsTable, TableForm } from "../chart/table-form";
import { useSize } from "../chart/use-size";
import { useSession } from "../engine-client";
import { Associations } from "./Associations";
import type { PanelProps } from "./SharedSpace";
import { Extremes, inkOf, readingOfInk, Thumbnail } from "./Thumbnail";
import { useAnswer } from "./use-answer";
import { useComponentNumber } from "./use-chance";
import { usePair, useViewNames } from "./use-view-names";

const BARS = 6;
const EXTREMES = 5;
const CIRCLE = { dots: 150, names: 4 };

const keyed = (note: string, views?: Views<ViewIndex>) => (
  <>
    {note} <ViewKey views={views} />
  </>
);

export default function LoadingsTab({ method, components }: PanelProps) {
  const meaning = useAnswer("loadings", method);
  const pictures = useAnswer("pictures");
  const cloud = useAnswer("cloud", method);
  const [variance, pair] = [useAnswer("variance", method), usePair()];
  const [first] = components;
  const { shape } = useSession((state) => state.current)!;
  const numberOf = useComponentNumber(method);
  const known = Math.min(meaning?.loadings[0].cols ?? 0, cloud?.components[0].cols ?? Infinity);
  if (!meaning || Math.max(...components) >= known)
    return <p className="card note">Working out the loadings…</p>;
  const shared = cloud ? columnOf(sharedScore(measuredOf(cloud.components, shape)), first) : [];
  const explained = variance && varianceTable(variance, meaning.viewNames, shape);
  const order = [...shared.keys()].sort((i, j) => shared[j] - shared[i]).map((row) => cloud!.samples[row]);
  const count = Math.min(EXTREMES, order.length >> 1);

  return (
    <>
      {pictures?.every(Boolean) ? (
        components.map((component, index) => (
          <LoadingPictures
            key={index}
            {...{ meaning, component }}
            title={`Component ${numberOf(component)}`}
            pictures={pictures as readonly Picture[]}
          />
        ))
      ) : (
        <>
          <ChartCard
            title="Largest loadings"
            note={keyed(`Each feature's correlation with component ${numberOf(first)}.`, pair)}
          >
            <Bars meaning={meaning} component={first} pair={pair} />
          </ChartCard>
          {components[0] !== components[1] && (
            <ChartCard
              title="Correlation circle"
              note={keyed("Features that point the same way go together.")}
            >
              <Circle {...{ meaning, components, numberOf }} />
            </ChartCard>
          )}
        </>
      )}
      <section className="card extremes" aria-label="Extremes" hidden={!cloud}>
        <h2>At either end of component {numberOf(first)}</h2>
        <Extremes
          titles={["Highest", "Lowest"]}
          ends={[order.slice(0, count), order.slice(-count).reverse()]}
        />
      </section>
      <Associations method={method} />
      {explained && (
        <section
          className="card figures variance"
          aria-label="How much of each view they explain"
          tabIndex={0}
        >
          <h2>How much of each view they explain</h2>
          <p className="note">{explained.words}</p>
          <FigureTable {...explained.table} />
        </section>
      )}
    </>
  );
}

interface LoadingPicturesProps {
  title: string;
  meaning: Loadings;
  component: number;
  pictures: readonly Picture[];
}

function LoadingPictures({ meaning, component, pictures, title }: LoadingPicturesProps) {
  const columns = meaning.loadings.map((loadings) => columnOf(loadings, component));
  const peak = Math.max(
    ...columns.map((column) => column.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9)),
  );
  return (
    <section className="card loading-pictures">
      <h2>{title}</h2>
      <p className="note">
        {readingOfInk(pictures[0], "this component")} The largest loading is {peak.toFixed(2)}.
      </p>
      <span className="sample" role="img" aria-label={`The pixels' loadings on component ${component + 1}`}>
        {pictures.map((picture, view) => (
          <Thumbnail key={view} {...{ picture, view }} values={inkOf(picture, columns[view], peak)} />
        ))}
      </span>
    </section>
  );
}

function Bars({
  meaning: { names, loadings },
  component,
  pair,
}: {
  meaning: Loadings;
  component: number;
  pair: Pair<ViewIndex>;
}) {
  const [{ width, height }, frame] = useSize();
  const bars = pair.flatMap((view) => {
    const column = columnOf(loadings[view], component);
    return largest(column.map(Math.abs), BARS).map((j) => ({ view, name: names[view][j], value: column[j] }));
  });
  const [step, reach] = [Math.min(22, (height - 16) / bars.length), 0.22 * width];
  const zero = width - 42 - reach;
  if (use(AsTable))
    return (
      <TableForm
        header={["Feature", "View", "Loading"]}
        rows={bars.map(({ name, view, value }) => [name, view + 1, value])}
      />
    );
  return (
    <svg
      ref={frame}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={bars.map(({ name, value }) => `${name} ${fixed(value, 2)}`).join(", ")}
      textAnchor="end"
    >
      {bars.map(({ view, name, value }, index) => (
        <g key={index} transform={`translate(0 ${step * (index + 0.5)})`}>
          <title>{name}</title>
          <text x={zero - reach - 6} dy="0.35em">
            {clipped(name, Math.floor((zero - reach) / 7.5))}
          </text>
          <path
            d={`M${zero} 0h${reach * value}`}
            stroke={`var(--view-${view + 1})`}
            strokeWidth={0.65 * step}
          />
          <text x={width} dy="0.35em">
            {fixed(value, 2)}
          </text>
        </g>
      ))}
      <path d={`M${zero} 0v${step * bars.length}`} stroke="var(--edge)" />
      <text x={zero} y={step * bars.length + 13} textAnchor="middle">
        Loading, from −1 to 1
      </text>
    </svg>
  );
}

interface CircleProps {
  numberOf(component: number): string;
  meaning: Loadings;
  components: number[];
}

function Circle({ meaning: { names, loadings }, components: [first, second], numberOf }: CircleProps) {
  const [{ width, height }, frame] = useSize();
  const radius = Math.min(width, height - 14) / 2 - 4;
  const dots = names.flatMap((_, view) => {
    const place = (j: number) => [at(loadings[view], j, first), at(loadings[view], j, second)];
    const lengths = Float64Array.from(names[view], (_, j) => Math.hypot(...place(j)));
    return largest(lengths, CIRCLE.dots).map((j, rank) => ({
      view,
      rank,
      name: names[view][j],
      x: radius * place(j)[0],
      y: -radius * place(j)[1],
    }));
  });
  if (use(AsTable))
    return (
      <TableForm
        header={["Feature", "View", `Component ${first + 1}`, `Component ${second + 1}`]}
        rows={dots.map(({ name, view, x, y }) => [name, view + 1, x / radius, -y / radius])}
      />
    );
  const named: typeof dots = [];
  for (const dot of dots)
    if (
      dot.rank < (2 * CIRCLE.names) / names.length &&
      named.every(({ x, y }) => Math.abs(y - dot.y) > 11 || x * dot.x < 0)
    )
      named.push(dot);
  return (
    <svg
      ref={frame}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={`The features' loadings on components ${first + 1} and ${second + 1}`}
    >
      <g transform={`translate(${width / 2} ${radius + 4})`}>
        {[radius, radius / 2].map((r) => (
          <circle key={r} r={r} fill="none" stroke="var(--edge)" />
        ))}
        <path d={`M${-radius} 0H${radius}M0 ${-radius}V${radius}`} stroke="var(--line)" />
        {dots.map(({ view, name, x, y }, index) => (
          <circle key={index} cx={x} cy={y} r={2.5} fill={`var(--view-${view + 1})`} opacity={0.75}>
            <title>{name}</title>
          </circle>
        ))}
        {named.map(({ view, name, x, y }, index) => (
          <text
            key={index}
            className="line-label"
            x={x + 5 * Math.sign(x)}
            y={y}
            dy="0.35em"
            textAnchor={x < 0 ? "end" : "start"}
            style={{ fill: `var(--view-${view + 1})` }}
          >
            {clipped(name, 11)}
          </text>
        ))}
        <text y={radius + 14} textAnchor="middle">
          Component {numberOf(first)} across, {numberOf(second)} up
        </text>
      </g>
    </svg>
  );
}

function ViewKey({ views }: { views?: Views<ViewIndex> }) {
  const { titles } = useViewNames();
  return (
    <Key
      entries={(views ?? viewsUpTo(titles.length)).map((view) => [titles[view], `view-${view + 1}`] as const)}
    />
  );
}
