import { BOTH_VIEWS, mapPair } from "../../common/pair";
import { steps } from "../../figures/axis";
import { centred, meansOf } from "../../math/matrix";
import { times } from "../../math/products";
import { svd } from "../../math/svd";
import { Slider } from "../Slider";
import { Equation, Panel, texOf, useControl, useSlider, type SceneProps } from "./parts";
import { Plane } from "./Plane";
import { clouds, covariancesOf, inverseRoot, rampOf } from "./toy-data";

const STAGES = ["As measured", "Centre", "Whiten", "Rotate, by the SVD"];

export function Algebra({ revealed, beat }: SceneProps) {
  const [stage, setStage] = useControl("stage", steps(0, 3), revealed ? 3 : beat);
  const [noise, slider] = useSlider("noise", steps(0, 1.5, 0.05), 0.25);
  const { views, causes } = clouds(noise);
  const { first, second, cross } = covariancesOf(views);
  const roots = [inverseRoot(first), inverseRoot(second)];
  const t = times(times(roots[0], cross), roots[1]);
  const { u, v } = svd(t, 2);
  const points = mapPair(views, (view, index) => {
    const white = times(centred(view), roots[index]);
    return [view, centred(view), white, times(white, [u, v][index])][stage];
  });
  const equations = [
    [String.raw`\mu_1 = ${texOf(meansOf(views[0]))}`, String.raw`\mu_2 = ${texOf(meansOf(views[1]))}`],
    [
      String.raw`\bar X = X - \mu`,
      String.raw`\Sigma_{11} = ${texOf(first)}`,
      String.raw`\Sigma_{22} = ${texOf(second)}`,
    ],
    [
      String.raw`\Sigma_{11}^{-1/2} = ${texOf(roots[0])}`,
      String.raw`\Sigma_{22}^{-1/2} = ${texOf(roots[1])}`,
      String.raw`T = \Sigma_{11}^{-1/2}\,\Sigma_{12}\,\Sigma_{22}^{-1/2}`,
    ],
    [String.raw`T = U D V'`, `U = ${texOf(u)}`, `V = ${texOf(v)}`],
  ][stage];

  return (
    <>
      {BOTH_VIEWS.map((view) => (
        <Panel key={view} title={`View ${view + 1}`}>
          <Plane
            points={points[view]}
            colour={rampOf(causes)}
            reach={5}
            summary={`View ${view + 1}: ${STAGES[stage]}. A pair has the same colour in both views.`}
          />
        </Panel>
      ))}
      <Panel title={STAGES[stage]}>
        {equations.map((each, index) => (
          <Equation key={index} tex={each} />
        ))}
        <p className="note">The covariance between the two clouds, as they now stand:</p>
        <div data-between>
          <Equation
            tex={`${[String.raw`\Sigma_{12}`, String.raw`\Sigma_{12}`, "T", "D"][stage]} = ${texOf(covariancesOf(points).cross)}`}
          />
        </div>
      </Panel>
      <div className="across">
        {STAGES.map((title, index) => (
          <button key={title} aria-pressed={index === stage} onClick={() => setStage(index)}>
            {title}
          </button>
        ))}
        <Slider label="Noise" {...slider} />
      </div>
    </>
  );
}
