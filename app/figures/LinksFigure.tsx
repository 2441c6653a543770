import type { Links } from "../analysis/features/links";
import { counted, fixed, formatCount, joinedByAnd } from "../common/format";
import { clipped } from "./words";

const [SIZE, RADIUS, LONGEST_NAME] = [520, 160, 15];

export function describeLinksFigure({ least, omitted, rows }: Links, components: number[]): string {
  return `The features that component${components.length > 1 ? "s" : ""} ${joinedByAnd(components.map((j) => String(j + 1)))} kept${omitted > 0 ? `, less the ${formatCount(omitted)} with the smallest weights` : ""}. A line joins two of different views whose correlation is at least ${least.toFixed(2)} in size, on ${formatCount(rows)} training rows. These rows chose the features, so new rows would show weaker links.`;
}

export function keyOfLinks({ viewNames }: Links): [label: string, colour: string][] {
  return [
    ...viewNames.map((name, view): [string, string] => [name, `view-${view + 1}`]),
    ["positive", "positive"],
    ["negative", "negative"],
  ];
}

/** The features stand round a circle, with a gap after each view. */
export function LinksFigure({ links: { features, links, viewNames } }: { links: Links }) {
  const angleOf = (place: number) =>
    (360 * (place + features[place].view + 1)) / (features.length + viewNames.length) - 90;
  const pointOf = (place: number) =>
    [Math.cos, Math.sin]
      .map((part) => (RADIUS * part((Math.PI * angleOf(place)) / 180)).toFixed(1))
      .join(" ");
  return (
    <svg
      viewBox={`0 0 ${SIZE} ${SIZE}`}
      role="img"
      aria-label={`${counted(links.length, "link")} among the kept features`}
      fontSize={11}
    >
      <g transform={`translate(${SIZE / 2} ${SIZE / 2})`}>
        {links.map(({ from, to, correlation }) => (
          <path
            key={`${from} ${to}`}
            d={`M${pointOf(from)}Q0 0 ${pointOf(to)}`}
            fill="none"
            stroke={`var(--${correlation < 0 ? "negative" : "positive"})`}
            opacity={(0.6 * Math.abs(correlation)).toFixed(2)}
          >
            <title>{`${features[from].name} and ${features[to].name}: ${fixed(correlation, 2)}`}</title>
          </path>
        ))}
        {features.map(({ view, name }, place) => {
          const [isLeft, style] = [angleOf(place) > 90, { fill: `var(--view-${view + 1})` }];
          return (
            <g
              key={place}
              transform={`rotate(${angleOf(place).toFixed(1)}) translate(${RADIUS} 0)${isLeft ? " rotate(180)" : ""}`}
            >
              <circle r={3} style={style} />
              <text x={isLeft ? -7 : 7} dy="0.35em" textAnchor={isLeft ? "end" : "start"} style={style}>
                {clipped(name, LONGEST_NAME)}
              </text>
            </g>
          );
        })}
      </g>
    </svg>
  );
}
