import { describeAssociations, type Association } from "../../analysis/verdict/associations";
import { fixed } from "../../common/format";
import { NumberCells } from "../../figures/FigureTable";
import type { MethodName } from "../../methods/registry";
import { useAnswer } from "./use-answer";
import { useAtChance } from "./use-chance";

const MOST_COMPONENTS = 8;

const shaded = (value: number) => ({
  background: `color-mix(in srgb, var(--caution) ${Math.round(45 * value ** 2)}%, transparent)`,
});

/** How closely each component follows each column of the sample details. */
export function Associations({ method }: { method: MethodName }) {
  const associations = useAnswer("associations", method);
  const atChance = useAtChance(method);
  if (!associations?.length) return null;
  const shown = [...associations[0].values.keys()].slice(0, MOST_COMPONENTS);
  const strength = ({ values }: Association) => Math.max(...values.map(Math.abs));
  return (
    <section className="card figures tracks" aria-label="What else the components follow" tabIndex={0}>
      <h2>What else the components follow</h2>
      <p className="note">
        {describeAssociations(associations, atChance).join(" ")} A figure of 0 means no association with the
        column, and 1 means that the column decides the component.
        {shown.some((j) => atChance.includes(j)) && " A cross marks a component at chance."}
      </p>
      <table>
        <thead>
          <tr>
            <th>Component</th>
            <NumberCells as="th" cells={shown.map((j) => `${j + 1}${atChance.includes(j) ? "×" : ""}`)} />
          </tr>
        </thead>
        <tbody>
          {associations
            .toSorted((a, b) => strength(b) - strength(a))
            .map(({ column, values }) => (
              <tr key={column}>
                <th scope="row">{column}</th>
                {shown.map((j) => (
                  <td key={j} className="number" style={shaded(values[j])}>
                    {fixed(values[j], 2)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </section>
  );
}
