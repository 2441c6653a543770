import { BOTH_VIEWS, mapPair, type Pair } from "../../common/pair";
import { twoOf } from "../../common/views";
import { steps } from "../../figures/axis";
import { at, centred, plusIdentity, rowOf, scaled, type Matrix } from "../../math/matrix";
import { times } from "../../math/products";
import { canonicalPairs } from "../../models/cca";
import { covarianceGradient, outputFactors, outputGradient, summedOverPairs } from "../../models/correlation";
import { applyLayer, type Layer } from "../../models/encoder";
import { Slider } from "../Slider";
import { useDemo } from "../use-demo";
import { Equation, Panel, texOf, Totals, useControl, type SceneProps } from "./parts";
import { Plane } from "./Plane";
import { covariancesOf, inverseRoot, rings } from "./toy-data";

const DATA = rings(2, 600);
const INPUTS = mapPair(twoOf(DATA.train), (view) => centred(view as Matrix));
const [ITERATIONS, RIDGE, DRAWN] = [80, 1e-4, 60];
const CHOICES = {
  k: "2",
  hidden: "12",
  activation: "relu",
  iterations: String(ITERATIONS),
  ridge: String(RIDGE),
  "weight-decay": "0.002",
  baselines: "none",
};

/** One evaluation, by the functions that training uses. */
function evaluate(networks: Pair<Layer[]>) {
  const outputs = mapPair(networks, (layers, view) =>
    centred(layers.reduce((x, layer) => applyLayer(layer, x), INPUTS[view])),
  );
  const covariances = covariancesOf(outputs);
  const pairs = canonicalPairs(covariances, [RIDGE, RIDGE]);
  const gradient = covarianceGradient(pairs);
  const [first, second] = [covariances.first, covariances.second].map((each) =>
    inverseRoot(plusIdentity(each, RIDGE)),
  );
  const gradients = mapPair(BOTH_VIEWS, (view) =>
    outputGradient(outputs, outputFactors(summedOverPairs(2, [gradient], 1), view, outputs[0].rows)),
  );
  const t = times(times(first, covariances.cross), second);
  return { outputs, gradients, ...gradient, values: pairs.values, t };
}

const unitSized = (a: Matrix, size: number) =>
  scaled({ ...a, rows: DRAWN }, size / (Math.hypot(...a.values) / Math.sqrt(a.rows) || 1));

export function OneStep({ revealed }: SceneProps) {
  const { done, status } = useDemo(CHOICES, DATA, true);
  const [wanted, setIteration] = useControl("iteration", steps(1, ITERATIONS), revealed ? ITERATIONS : 1);
  if (!done) return <p className="card note">{status}</p>;
  const iteration = Math.min(wanted, done.state.iteration);
  // The last layer is the final projection, which is no part of the network.
  const networks = mapPair(twoOf(done.frames[iteration].layers), (layers) => layers.slice(0, -1));
  const { outputs, gradients, cross, within, values, t } = evaluate(networks);
  const bars = [
    ...Array.from(values, (value, i) => ({ label: `Singular value ${i + 1}`, of: [value] })),
    { label: "Their sum, eq. 10", of: values },
  ];

  return (
    <>
      {BOTH_VIEWS.map((view) => {
        const [points, pulls] = [unitSized(outputs[view], 1.4), unitSized(gradients[view], 0.45)];
        return (
          <Panel key={view} title={`Network ${view + 1}, and its two outputs`}>
            <Network layers={networks[view]} view={view} />
            <Plane
              points={points}
              colour={`view-${view + 1}`}
              reach={3.2}
              summary={`The outputs of ${DRAWN} rows, each with a line along its gradient`}
            >
              <path
                stroke="var(--ink)"
                d={Array.from(
                  { length: DRAWN },
                  (_, row) => `M${rowOf(points, row).join(" ")}l${rowOf(pulls, row).join(" ")}`,
                ).join("")}
              />
            </Plane>
          </Panel>
        );
      })}
      <Panel title="The objective and its gradient">
        <Equation tex={String.raw`T = ${texOf(t)} = UDV'`} />
        <Totals most={2} bars={bars.map((bar) => ({ ...bar, method: "dcca", hollow: true }))} />
        <Equation
          tex={String.raw`\nabla_{12} = \Sigma_{11}^{-1/2} U V' \Sigma_{22}^{-1/2} = ${texOf(cross)}`}
        />
        <Equation
          tex={String.raw`\nabla_{11} = -\tfrac12 \Sigma_{11}^{-1/2} U D U' \Sigma_{11}^{-1/2} = ${texOf(within[0])}`}
        />
        <Equation
          tex={String.raw`\frac{\partial\,\mathrm{corr}}{\partial H_1} = \frac{2\nabla_{11}\bar H_1 + \nabla_{12}\bar H_2}{m - 1}`}
        />
        <p className="note">Eqs. 12, 13 and 11. The short lines are this gradient, magnified.</p>
      </Panel>
      <div className="across">
        <Slider
          label="Iteration"
          values={steps(1, done.state.iteration)}
          value={iteration}
          onChange={setIteration}
        />
      </div>
    </>
  );
}

/** Inputs on the left. A line's strength is its weight's size. */
function Network({ layers, view }: { layers: Layer[]; view: number }) {
  const widths = [layers[0].weights.cols, ...layers.map(({ weights }) => weights.rows)];
  const place = (l: number, unit: number) => [6 + (188 * l) / layers.length, (64 * (unit + 0.5)) / widths[l]];
  return (
    <svg
      className="small-network"
      role="img"
      aria-label={`A network of ${widths.join(", ")} units`}
      viewBox="0 0 200 64"
      stroke={`var(--view-${view + 1})`}
    >
      {layers.flatMap(({ weights }, l) =>
        Array.from(weights.values, (_, p) => {
          const [to, from] = [Math.floor(p / weights.cols), p % weights.cols];
          return (
            <path
              key={`${l} ${p}`}
              d={`M${place(l, from)}L${place(l + 1, to)}`}
              strokeWidth={0.7}
              opacity={Math.min(1, Math.abs(at(weights, to, from)))}
            />
          );
        }),
      )}
      {widths.flatMap((width, l) =>
        steps(0, width - 1).map((unit) => {
          const [cx, cy] = place(l, unit);
          return <circle key={`${l} ${unit}`} {...{ cx, cy }} r={2} fill="var(--surface)" />;
        }),
      )}
    </svg>
  );
}
