import { steps } from "../../figures/axis";
import { FigureTable } from "../../figures/FigureTable";
import type { Series } from "../../figures/series";
import { METHODS } from "../../methods/registry";
import { EXACT } from "../../models/encoder";
import { curveOf } from "../../run/run-state";
import { LineChart } from "../chart/LineChart";
import { Slider } from "../Slider";
import { useDemo } from "../use-demo";
import { Equation, Panel, useSlider, useSwitch, type SceneProps } from "./parts";

const FUNCTIONS = [
  {
    label: "Cube root",
    colour: METHODS.dcca.colour,
    value: EXACT["cube-root"],
    slope: (y: number) => 1 / (y * y + 1),
  },
  { label: "tanh", colour: "sweep-0", value: EXACT.tanh, slope: (y: number) => 1 - y * y },
] as const;
type Plotted = (typeof FUNCTIONS)[number];
const XS = steps(-6, 6, 0.1);

export function CubeRoot({ revealed }: SceneProps) {
  const [x, slider] = useSlider("x", steps(-6, 6, 0.5), revealed ? 5 : 0.5);
  const [racing, setRacing] = useSwitch("race", revealed);
  const choices = (activation: string) =>
    racing ? { preset: "tiny", baselines: "none", gain: "3", activation } : undefined;
  const runs = [useDemo(choices("cube-root")), useDemo(choices("tanh"))];
  const root = EXACT["cube-root"](x);
  const newton = [x];
  while (newton.length < 7) newton.push(((2 / 3) * newton.at(-1)! ** 3 + x) / (newton.at(-1)! ** 2 + 1));
  const chart = (title: string, of: (each: Plotted, at: number) => number, from: number, to: number) => (
    <LineChart
      title={title}
      note={FUNCTIONS.map((each) => `${each.label}: ${of(each, x).toPrecision(3)}`).join(" · ")}
      series={FUNCTIONS.flatMap((each): Series[] => [
        { ...each, points: XS.map((at) => [at, of(each, at)]) },
        { label: "", colour: each.colour, leading: true, points: [[x, of(each, x)]] },
      ])}
      longestLabel="Cube root"
      x={{ title: "x", from: -6, to: 6 }}
      y={{ title, from, to }}
    />
  );

  return (
    <>
      {chart("Value", ({ value }, at) => value(at), -3, 3)}
      {chart("Slope", ({ value, slope }, at) => slope(value(at)), 0, 1)}
      <Panel title="Newton's steps">
        <Equation tex={String.raw`\tfrac13 y^3 + y = x,\ \ y \leftarrow \frac{\frac23 y^3 + x}{y^2 + 1}`} />
        <div className="figures">
          <FigureTable
            title="Newton's steps"
            header={["Step", "y", "Error"]}
            rows={newton.map((y, step) => [step, y.toFixed(6), Math.abs(y - root).toExponential(0)])}
          />
        </div>
      </Panel>
      <div className="across">
        <Slider label="x" {...slider} />
        <button disabled={racing} onClick={() => setRacing(true)}>
          Race them on MNIST
        </button>
      </div>
      {racing && (
        <div className="wide">
          <LineChart
            title="The race"
            note={
              runs.find(({ status }) => status)?.status ??
              `Same starting weights, at gain 3. ${FUNCTIONS.map(({ label }, i) => `${label} ends at ${curveOf(runs[i].live?.state, "dev").at(-1)?.[1].toFixed(1)}`).join(", and ")}.`
            }
            series={FUNCTIONS.map((each, i) => ({ ...each, points: curveOf(runs[i].live?.state, "dev") }))}
            longestLabel="Cube root"
            x={{ title: "L-BFGS iteration", from: 0, to: 40 }}
            y={{ title: "Total on dev rows", from: 0, to: 20 }}
          />
        </div>
      )}
    </>
  );
}
