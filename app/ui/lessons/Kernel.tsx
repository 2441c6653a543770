import { useMemo } from "react";
import { formatCount } from "../../common/format";
import { BOTH_VIEWS } from "../../common/pair";
import { trueCorrelations } from "../../data/simulated/synthetic";
import { at, type Matrix, pickRows } from "../../math/matrix";
import { applyLayer } from "../../models/encoder";
import { LandmarkKernel } from "../../models/kernel";
import { SolvedMaps } from "../maps/SolvedMaps";
import { paint } from "../paint";
import { Slider } from "../Slider";
import { useDarkTheme } from "../theme";
import { useDemo } from "../use-demo";
import { Equation, Panel, type SceneProps, Totals, useSlider } from "./parts";
import { RING_NOISE, rings } from "./toy-data";

const SHOWN = 60;
const BANDWIDTHS = [0.03, 0.06, 0.1, 0.2, 0.4, 0.8, 1.5, 3, 6, 12];

/** Of the first rows, in their order round the ring. */
function gramOf(view: Matrix, bandwidth: number): Matrix {
  const angle = (row: number) => Math.atan2(at(view, row, 1), at(view, row, 0));
  const order = [...Array(SHOWN).keys()].sort((a, b) => angle(a) - angle(b));
  const rows = pickRows(view, order);
  return applyLayer(new LandmarkKernel({ name: "rbf", bandwidth }, [rows]).layers[0], rows);
}

export function Kernel({ revealed }: SceneProps) {
  useDarkTheme();
  const [bandwidth, bandwidthSlider] = useSlider("bandwidth", BANDWIDTHS, revealed ? 0.03 : 1.5);
  const [ridge, ridgeSlider] = useSlider("ridge", [1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.1, 1], 0.01);
  const [rows, rowsSlider] = useSlider("rows", [100, 200, 400, 800], 200);
  const data = useMemo(() => rings(1, rows), [rows]);
  const { done, status } = useDemo(
    { method: "kcca", baselines: "none", k: "1", bandwidth: String(bandwidth), ridge: String(ridge) },
    data,
  );
  const { scores, details, seconds } = done?.state ?? {};
  const [kernel, kernelChoice] = [scores?.kcca, details?.kcca?.kernel];
  return (
    <>
      <SolvedMaps {...{ data, done }} method="kcca" />
      <Panel title="Kernel CCA" status={status}>
        <Equation tex={String.raw`k(x, y) = e^{-\lVert x - y\rVert^2 / 2\sigma^2}`} />
        <Totals
          most={1}
          bars={[
            { label: "True ceiling", of: trueCorrelations(RING_NOISE, 1) },
            { label: "Training rows", of: kernel?.train, method: "kcca", hollow: true },
            { label: "New rows", of: kernel?.test, method: "kcca" },
          ]}
        />
        <div className="grams">
          {BOTH_VIEWS.map((view) => (
            <canvas
              key={view}
              role="img"
              aria-label={`Gram matrix of view ${view + 1}, at bandwidth ${bandwidth}`}
              width={SHOWN}
              height={SHOWN}
              ref={(canvas) =>
                paint(canvas, gramOf(data.train[view] as Matrix, bandwidth).values, () => `view-${view + 1}`)
              }
            />
          ))}
          <p className="note">
            These are the Gram matrices of {SHOWN} rows, in their order round the ring. Strong colour means
            that two rows are alike.
          </p>
        </div>
        {kernelChoice && (
          <p className="note">
            Each whole matrix has {formatCount(kernelChoice.landmarks ** 2)} entries, and the fit took{" "}
            {seconds?.toFixed(2)} s. Twice the rows make up to eight times the work.
          </p>
        )}
      </Panel>
      <div className="across">
        <Slider label="Bandwidth (σ)" {...bandwidthSlider} />
        <Slider label="Ridge (r)" {...ridgeSlider} />
        <Slider label="Rows" {...rowsSlider} />
      </div>
    </>
  );
}
