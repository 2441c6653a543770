/** What the scenes are built from. */
import katex from "katex";
import "katex/dist/katex.min.css";
import { type ReactNode, useId } from "react";
import { type Matrix, rowOf, sum } from "../../math/matrix";

export interface SceneProps {
  /** Once the answer is out, a scene opens on the state that shows it. */
  revealed: boolean;
  /** How many of the lesson's `beats` a clicker has stepped through. */
  beat: number;
}

export function Tex({ children, block = false }: { children: string; block?: boolean }) {
  return (
    <span
      className={block ? "equation" : undefined}
      dangerouslySetInnerHTML={{ __html: katex.renderToString(`\\displaystyle ${children}`) }}
    />
  );
}

export function texOf(matrix: Matrix): string {
  const cell = (value: number) => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);
  const rows = Array.from({ length: matrix.rows }, (_, row) =>
    Array.from(rowOf(matrix, row), cell).join("&"),
  );
  return String.raw`\begin{bmatrix*}[r]${rows.join("\\\\")}\end{bmatrix*}`;
}

export function steps(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) =>
    Number((from + i * step).toPrecision(10)),
  );
}

interface SliderProps {
  label: string;
  values: number[];
  value: number;
  onChange(value: number): void;
  shown?: string;
}

export function Slider({ label, values, value, onChange, shown = String(value) }: SliderProps) {
  const id = useId();
  const place = values.reduce(
    (best, each, i) => (Math.abs(each - value) < Math.abs(values[best] - value) ? i : best),
    0,
  );
  return (
    <div className="slider">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        max={values.length - 1}
        value={place}
        aria-valuetext={shown}
        onChange={({ target }) => onChange(values[Number(target.value)])}
      />
      <b>{shown}</b>
    </div>
  );
}

export function Panel({ title, status, children }: { title: string; status?: string; children: ReactNode }) {
  return (
    <section className="card panel" aria-label={title} aria-busy={status !== undefined}>
      <div className="spread">
        <h3>{title}</h3>
        <span className="note">{status}</span>
      </div>
      {children}
    </section>
  );
}

export interface Bar {
  label: string;
  /** Correlations, which are added up. */
  of?: ArrayLike<number> | null;
  colour: string;
  /** For training rows. */
  hollow?: boolean;
}

/** Totals as bars. It is a table, so it reads as one too. */
export function Totals({ bars, most }: { bars: Bar[]; most: number }) {
  return (
    <table className="totals">
      {most > 1 && <caption className="note">Out of {most}</caption>}
      <tbody>
        {bars.map(({ label, of, colour, hollow }) => {
          const total = of ? sum(Array.from(of)) : undefined;
          return (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>{total?.toFixed(2) ?? "–"}</td>
              <td aria-hidden>
                <div
                  className={hollow ? "hollow" : undefined}
                  style={{ width: `${Math.max(0, (100 * (total ?? 0)) / most)}%`, color: `var(--${colour})` }}
                />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
