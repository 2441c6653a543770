import { fixed } from "../../common/format";
import type { Pair } from "../../common/pair";
import { clamp } from "../../math/statistics";
import { METHODS, titleOf, type MethodName } from "../../methods/registry";
import type { RunState } from "../../run/run-state";
import type { Frame } from "../../worker/lessons/demos";
import { useSize } from "../chart/use-size";
import { Dots } from "../maps/Dots";
import { ITERATIONS, type ChangeScene, type Scene } from "./scene";
import "./Agreement.css";

interface AgreementProps {
  method: MethodName;
  component: number;
  frames: Frame[];
  /** How far the networks have been watched. Their curve ends there, whichever method is on show. */
  iteration: number;
  scores?: RunState["scores"];
  /** Each view's output at the training points. */
  outputs?: Pair<Float64Array>;
  causes: number[];
  across: Scene["across"];
  change: ChangeScene;
}

/** How well the two outputs agree: as a figure, as a plot, and over the training. */
export function Agreement({
  method,
  component,
  frames,
  iteration,
  scores,
  outputs,
  causes,
  across,
  change,
}: AgreementProps) {
  // Later components are powers of the one cause, which shows only against that cause.
  const byCause = across === "auto" ? component > 0 : across === "cause";
  const frame = METHODS[method].schedule ? frames[iteration]?.scores : scores?.[method];
  const [heldOut, train] = [frame?.dev?.[component], frame?.train[component]];
  const [first = [], second = []] = outputs ?? [];
  return (
    <section className="card agreement column" aria-label="Do they agree?">
      <h2>Do they agree?</h2>
      <strong style={{ color: `var(--${METHODS[method].colour})` }}>
        {heldOut === undefined ? "–" : fixed(heldOut, 2)}
      </strong>
      <p className="note">
        {frame && heldOut === undefined ? (
          `${titleOf(method)} has no component ${component + 1} here.`
        ) : (
          <>
            This is the correlation on new points.
            <span className="long">
              {" "}
              On the training points it is {train === undefined ? "–" : fixed(train, 2)}.
            </span>
          </>
        )}
      </p>
      <figure className="outputs">
        <span className="up view-2">{byCause ? "View 1's output" : "View 2's output"}</span>
        <div
          className="map"
          role="img"
          aria-label={
            byCause ? "View 1's output against the hidden cause" : "View 2's output against view 1's"
          }
        >
          <Dots
            xs={byCause && outputs ? causes : first}
            ys={byCause ? first : second}
            values={first}
            reach={[byCause ? 1.1 : 3, 3]}
          />
        </div>
        <select
          aria-label="What is plotted across"
          value={Number(byCause)}
          onChange={({ target }) => change("across", target.value === "1" ? "cause" : "output")}
        >
          <option value={0}>View 1's output</option>
          <option value={1}>The hidden cause</option>
        </select>
      </figure>
      <Curve {...{ component, frames, scores, iteration }} />
    </section>
  );
}

const MARGIN = { left: 32, right: 4, top: 8, bottom: 20 };
const BASELINES = ["cca", "kcca"] as const;
const NAME_HEIGHT = 18;

type CurveProps = Pick<AgreementProps, "component" | "frames" | "scores" | "iteration">;

/** Plain SVG, since it is drawn again for every frame of the animation. */
function Curve({ component, frames, scores, iteration: until }: CurveProps) {
  const [{ width, height }, sized] = useSize();
  const x = (iteration: number) =>
    MARGIN.left + ((width - MARGIN.left - MARGIN.right) * iteration) / ITERATIONS;
  const y = (value: number) =>
    MARGIN.top + ((height - MARGIN.top - MARGIN.bottom) * (1 - Math.max(-0.15, value))) / 1.15;
  const line = (split: "train" | "dev") =>
    frames
      .slice(0, until + 1)
      .map(({ scores }, i) => `${x(i).toFixed(1)},${y(scores[split]?.[component] ?? 0).toFixed(1)}`)
      .join(" ");
  const rule = (level: number) => `M${x(0)} ${y(level)}H${x(ITERATIONS)}`;
  const colour = (method: MethodName) => `var(--${METHODS[method].colour})`;
  const latest = frames[until]?.scores.dev?.[component];
  const levels = BASELINES.map((method) => scores?.[method]?.dev?.[component]);
  // Each baseline's name has its own stretch of the width. The networks' name moves, so it keeps a line clear of them.
  const crowded = levels.some(
    (level) => level !== undefined && latest !== undefined && Math.abs(y(level) - y(latest)) < NAME_HEIGHT,
  );
  const [below, above] = crowded ? [2.4, -1.7] : [1.3, -0.6];
  const name = (method: MethodName, left: number, level: number, shift: number) => (
    <text x={left} y={y(level)} dy={`${shift}em`} style={{ fill: colour(method) }}>
      {METHODS[method].adjective}
    </text>
  );
  return (
    <figure className="curve column">
      <figcaption className="note">Correlation by iteration. The training points are dashed.</figcaption>
      <div>
        <svg
          ref={sized}
          className="fill"
          role="img"
          aria-label="The correlation over the training, beside linear and kernel CCA's"
        >
          {[0, 0.5, 1].map((tick) => (
            <g key={tick}>
              <path d={rule(tick)} stroke="var(--line)" />
              <text x={x(0) - 4} y={y(tick)} dy="0.35em" textAnchor="end">
                {tick}
              </text>
              <text x={x(tick * ITERATIONS)} y={height - 3} textAnchor={tick === 1 ? "end" : "middle"}>
                {tick * ITERATIONS}
              </text>
            </g>
          ))}
          {BASELINES.map((method, index) => {
            const level = levels[index];
            return (
              level !== undefined && (
                <g key={method} textAnchor="middle">
                  <path d={rule(level)} stroke={colour(method)} strokeWidth={1.5} />
                  {name(method, x(ITERATIONS * (0.42 + 0.38 * index)), level, level > 0.5 ? 1.3 : -0.5)}
                </g>
              )
            );
          })}
          <g fill="none" stroke={colour("dcca")}>
            <polyline points={line("train")} strokeDasharray="4 3" />
            <polyline points={line("dev")} strokeWidth={2.5} />
          </g>
          {latest !== undefined && (
            <g textAnchor="end">
              <circle cx={x(until)} cy={y(latest)} r={4} fill={colour("dcca")} />
              {name("dcca", clamp(x(until), x(0) + 40, x(ITERATIONS)), latest, latest > 0.5 ? below : above)}
            </g>
          )}
        </svg>
      </div>
    </figure>
  );
}
