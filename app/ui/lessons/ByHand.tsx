import { BOTH_VIEWS, mapPair, type Pair } from "../../common/pair";
import { steps } from "../../figures/axis";
import { at, centred, columnDots, matrixOf, scaled, unitColumns, type Matrix } from "../../math/matrix";
import { times } from "../../math/products";
import { svd } from "../../math/svd";
import { METHODS } from "../../methods/registry";
import { canonicalPairs } from "../../models/cca";
import { Slider } from "../Slider";
import { Panel, Tex, Totals, useControl, type SceneProps } from "./parts";
import { Plane } from "./Plane";
import { clouds, columnPair, covariancesOf } from "./toy-data";

const views = mapPair(clouds().views, centred);
const covariances = covariancesOf(views);
const degrees = (y: number, x: number) => ((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;
const anglesOf = (directions: Pair<Matrix>) => mapPair(directions, (a) => degrees(at(a, 1, 0), at(a, 0, 0)));
const best = canonicalPairs(covariances, [0, 0], 1);
const CCA = anglesOf([best.a1, best.a2]);
const PCA = anglesOf([svd(covariances.first, 1).u, svd(covariances.second, 1).u]);
const DEGREES = steps(0, 359);
/** Dragging and snapping turn a direction more finely than the slider does. */
const FINE_DEGREES = steps(0, 360, 0.1);

export function ByHand({ revealed }: SceneProps) {
  const controls = [
    useControl("angle-1", FINE_DEGREES, revealed ? PCA[0] : 0),
    useControl("angle-2", FINE_DEGREES, revealed ? PCA[1] : 0),
  ] as const;
  const angles = mapPair(controls, ([angle]) => angle);
  const turn = (view: number, angle: number) => controls[view][1](Number(angle.toFixed(1)));
  const setAngles = (to: Pair<number>) => to.forEach((angle, view) => turn(view, angle));
  const directions = mapPair(angles, (angle) =>
    matrixOf(2, 1, (i) => Math.cos(((angle - 90 * i) * Math.PI) / 180)),
  );
  const [a, b] = mapPair(views, (view, v) => unitColumns(times(view, directions[v])));

  return (
    <>
      {BOTH_VIEWS.map((view) => {
        const [x, y] = directions[view].values.map((each) => 3.8 * each);
        return (
          <Panel key={view} title={`View ${view + 1}`}>
            <Plane
              points={views[view]}
              colour={`view-${view + 1}`}
              reach={4.5}
              summary={`View ${view + 1}'s cloud and direction`}
              onPoint={(across, up) => turn(view, degrees(up, across))}
            >
              <path className="thick" d={`M${-x} ${-y}L${x} ${y}`} stroke="var(--ink)" />
              <circle cx={x} cy={y} r={0.3} fill="var(--ink)" />
            </Plane>
            <Slider
              label={`Angle ${view + 1}`}
              values={DEGREES}
              value={angles[view]}
              shown={`${angles[view].toFixed(0)}°`}
              onChange={(angle) => turn(view, angle)}
            />
          </Panel>
        );
      })}
      <Panel title="The two shadows">
        <Totals
          most={1}
          bars={[
            { label: "Correlation", of: columnDots(a, b), method: "cca" },
            ...(revealed ? [{ label: "Best possible", of: best.values }] : []),
          ]}
        />
        <Plane
          points={scaled(columnPair(a, b), Math.sqrt(a.rows))}
          colour={METHODS.cca.colour}
          reach={3.5}
          summary="View 1's shadow against view 2's"
        />
      </Panel>
      <div className="across">
        <button onClick={() => setAngles(PCA)}>Use PCA's directions</button>
        <button onClick={() => setAngles(CCA)}>Snap to the optimum</button>
        <Tex tex={String.raw`\max_{w_1,\,w_2}\ \operatorname{corr}(w_1'X_1,\ w_2'X_2)`} />
      </div>
    </>
  );
}
