import { fixed } from "../common/format";
import { sum } from "../math/matrix";
import { Dot, Path, Plot } from "./Plot";
import { clipped } from "./words";

/** The held-out rows of each true class, by the class that was predicted for them. */
export function ConfusionTable({ classes, confusion }: { classes: string[]; confusion: number[][] }) {
  return (
    <table className="pair-table" aria-label="Confusion matrix">
      <thead>
        <tr>
          <th>True ↓, predicted →</th>
          {classes.map((name) => (
            <th key={name} title={name}>
              {clipped(name, 12)}
            </th>
          ))}
          <th>Right</th>
        </tr>
      </thead>
      <tbody>
        {confusion.map((counts, truth) => (
          <tr key={truth}>
            <th scope="row">{classes[truth]}</th>
            {counts.map((count, guess) => (
              <td
                key={guess}
                style={{
                  background: `color-mix(in srgb, var(--${guess === truth ? "negative" : "positive"}) ${Math.round((45 * count) / sum(counts)) || 0}%, transparent)`,
                }}
              >
                {count}
              </td>
            ))}
            <td>{sum(counts) > 0 ? `${fixed((100 * counts[truth]) / sum(counts), 0)}%` : "–"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const ON_THE_DIAGONAL = "A point on the dashed line is predicted exactly.";

export function PredictedAgainstTrue({
  name,
  points,
  colour,
}: {
  name: string;
  points: [truth: number, guess: number][];
  colour: string;
}) {
  const values = Float64Array.from(points.flat()).sort();
  const step = 10 ** Math.floor(Math.log10((values.at(-1)! - values[0]) / 4 || 1));
  const [from, to] = [Math.floor(values[0] / step), Math.floor(values.at(-1)! / step) + 1].map((count) =>
    Number((count * step).toPrecision(12)),
  );
  return (
    <Plot x={{ title: `True ${clipped(name, 36)}`, from, to }} y={{ title: "Predicted", from, to }}>
      <Path
        colour="muted"
        dashed
        points={[
          [from, from],
          [to, to],
        ]}
      />
      {points.map((point, i) => (
        <Dot key={i} at={point} colour={colour} size={points.length > 300 ? 1.3 : 2.4} />
      ))}
    </Plot>
  );
}
