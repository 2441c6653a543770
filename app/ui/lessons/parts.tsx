/** What the scenes are built from. */
import katex from "katex";
import type { ReactNode } from "react";
import { fixed } from "../../common/format";
import { type Matrix, rowOf, sum } from "../../math/matrix";
import { type MethodName, METHODS } from "../../methods/registry";
import { setOnPage, usePageTexts } from "../form-store";
import { nearestPlace } from "../Slider";
import "katex/dist/katex.min.css";

export interface SceneProps {
  /** Once the answer is out, a scene opens on the state that shows it. */
  revealed: boolean;
  /** How many of the lesson's `beats` a clicker has stepped through. */
  beat: number;
}

export function Tex({ tex, className }: { tex: string; className?: string }) {
  const markup = katex.renderToString(`\\displaystyle ${tex}`);
  return <span className={className} dangerouslySetInnerHTML={{ __html: markup }} />;
}

/** On a line of its own. */
export function Equation({ tex }: { tex: string }) {
  return <Tex tex={tex} className="equation" />;
}

export function texOf(matrix: Matrix): string {
  const cell = (value: number) => fixed(value, 2);
  const rows = Array.from({ length: matrix.rows }, (_, row) =>
    Array.from(rowOf(matrix, row), cell).join("&"),
  );
  return String.raw`\begin{bmatrix*}[r]${rows.join("\\\\")}\end{bmatrix*}`;
}

/**
 * A control's value, which the link holds. Until the student touches it, it follows `usual`, so that revealing an
 * answer can set the scene.
 */
export function useControl(name: string, values: number[], usual: number): [number, (value: number) => void] {
  const given = Number(usePageTexts()[name] || NaN);
  return [
    Number.isFinite(given) ? values[nearestPlace(values, given)] : usual,
    (value) => setOnPage({ [name]: String(value) }),
  ];
}

/** A value that the link holds, and the props of a slider for it. */
export function useSlider(name: string, values: number[], usual: number) {
  const [value, onChange] = useControl(name, values, usual);
  return [value, { values, value, onChange }] as const;
}

export function useSwitch(name: string, usual: boolean): [boolean, (on: boolean) => void] {
  const [value, setValue] = useControl(name, [0, 1], Number(usual));
  return [value === 1, (on) => setValue(Number(on))];
}

interface PanelProps {
  title: string;
  status?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, status, children }: PanelProps) {
  return (
    <section className="card panel column" aria-label={title} aria-busy={typeof status === "string"}>
      <div className="spread">
        <h3>{title}</h3>
        <span className="note">{status}</span>
      </div>
      {children}
    </section>
  );
}

interface Bar {
  label: string;
  /** Correlations, which are added up. */
  of?: ArrayLike<number> | null;
  /** Whose colour it has. What is true, and no method's finding, is in ink. */
  method?: MethodName;
  /** For training rows. */
  hollow?: boolean;
}

/** Totals as bars. It is a table, so it reads as one too. */
export function Totals({ bars, most }: { bars: Bar[]; most: number }) {
  return (
    <table className="totals">
      {most > 1 && <caption className="note">Out of {most}</caption>}
      <tbody>
        {bars.map(({ label, of, method, hollow }) => {
          const colour = method ? METHODS[method].colour : "ink";
          const total = of ? sum(Array.from(of)) : undefined;
          return (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>{total === undefined ? "–" : fixed(total, 2)}</td>
              <td aria-hidden>
                <div
                  className={hollow ? "hollow" : total! < 0 ? "negative" : undefined}
                  style={{ width: `${(100 * Math.abs(total ?? 0)) / most}%`, color: `var(--${colour})` }}
                />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
