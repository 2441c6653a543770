import { mapPair } from "../../common/pair";
import { twoOf } from "../../common/views";
import { wholePicture } from "../../data/details";
import { SIDE } from "../../data/mnist/format";
import { halvesOf } from "../../data/mnist/mnist";
import type { Series } from "../../figures/series";
import { matrixOf, rowOf, sum, type Matrix } from "../../math/matrix";
import { times } from "../../math/products";
import { Random } from "../../math/random";
import { METHODS, methodsOf } from "../../methods/registry";
import { applyLayer } from "../../models/encoder";
import { formatLink } from "../../run/link";
import { curveOf } from "../../run/run-state";
import type { Demo } from "../../worker/lessons/demos";
import { LineChart } from "../chart/LineChart";
import { useMachine } from "../engine-client";
import { Thumbnail } from "../explore/Thumbnail";
import { useForm } from "../form-store";
import { Slider } from "../Slider";
import { useDemo } from "../use-demo";
import { Panel, Totals, useSlider, useSwitch, type SceneProps } from "./parts";

const SHOWN = 5;
const HALF = wholePicture(SIDE, SIDE / 2);
const PRETRAINING = {
  preset: "tiny",
  "train-rows": "1000",
  baselines: "none",
  iterations: "0",
  "pretrain-iterations": "20",
};
const STAGES = ["Clean", "With noise", "Rebuilt"];

/** Each view's pixels at each stage, by the pretrained first layer and its tied decoder. */
function stagesOf(
  { frames, preprocessors }: Demo,
  halves: ReturnType<typeof halvesOf>,
  noise: number,
): readonly Matrix[][] {
  return mapPair(twoOf(halves), ({ rows, cols, values, unit }, view) => {
    const [[layer], random] = [frames[frames.length - 1].layers[view], new Random(view)];
    const mean = (j: number) => unit * preprocessors[view].mean[j];
    const clean = matrixOf(rows, cols, (i, j) => unit * values[i * cols + j] - mean(j));
    const noisy = { ...clean, values: clean.values.map((each) => each + Math.sqrt(noise) * random.normal()) };
    return [clean, noisy, times(applyLayer(layer, noisy), layer.weights)].map((stage) => ({
      ...stage,
      values: stage.values.map((each, p) => Math.max(0, each + mean(p % cols))),
    }));
  });
}

export function Digits({ revealed }: SceneProps) {
  const [noise, slider] = useSlider("noise", [0, 0.01, 0.03, 0.1, 0.3, 1], 0.1);
  const [racing, setRacing] = useSwitch("race", revealed);
  const digits = useMachine((state) => state.samples).slice(0, SHOWN);
  const display = useForm((state) => state.display);
  const pretraining = useDemo({ ...PRETRAINING, noise: String(noise) }, undefined, true);
  const race = useDemo(racing ? { preset: "tiny" } : undefined);
  const [live, status] = [race.live?.state, race.status];
  const stages = pretraining.done && stagesOf(pretraining.done, halvesOf(digits), noise);
  const level = (scores?: number[] | null): Series["points"] =>
    scores ? [0, 40].map((x) => [x, sum(scores)]) : [];

  return (
    <>
      <Panel title="Pretraining: a layer learns to undo noise" status={pretraining.status}>
        {stages &&
          STAGES.map((title, stage) => (
            <div key={title} className="digit-row" role="img" aria-label={`${SHOWN} digits: ${title}`}>
              <span className="note">{title}</span>
              {digits.map((_, row) => (
                <span key={row} className="sample">
                  {stages.map((ofView, view) => (
                    <Thumbnail key={view} picture={HALF} view={view} values={rowOf(ofView[stage], row)} />
                  ))}
                </span>
              ))}
            </div>
          ))}
        <Slider label="Noise variance" {...slider} />
      </Panel>
      <LineChart
        title="The three-way race"
        note={status ?? "2,000 training digits, and 20 components."}
        footer={
          live?.phase === "finished" && (
            <Totals
              most={20}
              bars={methodsOf({ method: "dcca", baselines: "both" }).map((method) => ({
                label: `Test, ${METHODS[method].adjective.toLowerCase()}`,
                of: live.scores[method]?.test,
                method,
              }))}
            />
          )
        }
        series={[
          { label: "Linear", colour: METHODS.cca.colour, points: level(live?.scores.cca?.dev) },
          { label: "Kernel", colour: METHODS.kcca.colour, points: level(live?.scores.kcca?.dev) },
          { label: "Deep", colour: METHODS.dcca.colour, leading: true, points: curveOf(live, "dev") },
        ]}
        longestLabel="Kernel"
        x={{ title: "L-BFGS iteration", from: 0, to: 40 }}
        y={{ title: "Total on dev rows", from: 0, to: 20 }}
      />
      <div className="across">
        <button disabled={racing} onClick={() => setRacing(true)}>
          Start the race
        </button>
        <a href={formatLink({ preset: "classroom" }, { ...display, page: "lab" })}>
          Go on in the Lab, with five times the digits
        </a>
      </div>
    </>
  );
}
