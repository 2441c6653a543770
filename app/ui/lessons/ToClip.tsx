import { useMemo } from "react";
import { fixed } from "../../common/format";
import { twoOf } from "../../common/views";
import { steps } from "../../figures/axis";
import { FigureTable } from "../../figures/FigureTable";
import { Key, VIEW_KEY } from "../../figures/Key";
import { centred, columnOf, scaled } from "../../math/matrix";
import { ChartCard } from "../chart/ChartCard";
import { Scatter } from "../chart/Scatter";
import { Checkbox } from "../parts/Checkbox";
import { usePlayback } from "../playground/use-playback";
import { Slider } from "../Slider";
import { SteadyButton } from "../SteadyButton";
import { useDemo } from "../use-demo";
import {
  alignedOutputs,
  BATCHES,
  choicesOfRacer,
  EPOCHS,
  measuresOf,
  mixtures,
  OUTPUTS,
  RACERS,
  winnerOn,
  type Racer,
} from "./objective-race";
import { useSlider, useSwitch, type SceneProps } from "./parts";

const WORDS: Record<Racer, { title: string; how: string; measure: string; digits: number }> = {
  agreement: {
    title: "Agreement alone",
    how: "Pull partners together, and ask nothing else.",
    measure: "Squared gap between partners ↓",
    digits: 3,
  },
  "trace-norm": {
    title: "Whitening: Deep CCA",
    how: "Rescale the outputs first, so that shrinking gains nothing.",
    measure: `Total correlation, of ${OUTPUTS} ↑`,
    digits: 2,
  },
  "barlow-twins": {
    title: "A penalty: Barlow Twins",
    how: "Each output must match its twin, and no other output.",
    measure: "Mismatch and redundancy ↓",
    digits: 2,
  },
  infonce: {
    title: "Contrast: CLIP",
    how: "Each row must pick its partner out of the batch.",
    measure: "Doubt in picking the partner ↓",
    digits: 2,
  },
};
const DRAWN = 150;

export function ToClip({ revealed, beat }: SceneProps) {
  const [batch, batchSlider] = useSlider("batch", BATCHES, BATCHES[BATCHES.length - 1]);
  const [epoch, epochSlider] = useSlider("epoch", steps(0, EPOCHS), revealed || beat > 0 ? EPOCHS : 0);
  const [guarded, setGuarded] = useSwitch("guards", revealed);
  const data = useMemo(() => mixtures(), []);
  const choices = (index: number) =>
    index === 0 || guarded ? choicesOfRacer(RACERS[index], batch) : undefined;
  const runs = [
    useDemo(choices(0), data, true),
    useDemo(choices(1), data, true),
    useDemo(choices(2), data, true),
    useDemo(choices(3), data, true),
  ].slice(0, guarded ? undefined : 1);
  const last = Math.max(0, Math.min(...runs.map(({ live }) => live?.frames.length ?? 0)) - 1);
  const complete = runs.every(({ status }) => !status);
  const playback = usePlayback(last, complete, epoch, epochSlider.onChange);
  const shown = Math.floor(playback.position);
  const results = runs.map(({ live }) => {
    const frame = live?.frames[shown];
    const outputs = frame && alignedOutputs(data, twoOf(frame.layers));
    return outputs && { outputs, measures: measuresOf(outputs, frame.scores.dev ?? []) };
  });
  const all = results.flatMap((result) => result?.measures ?? []);

  return (
    <>
      {runs.map((_, index) => {
        const { title, how } = WORDS[RACERS[index]];
        const column = (col: number) =>
          results[index]?.outputs.flatMap((recall) => [
            ...columnOf(scaled(centred(recall), 0.5), col).subarray(0, DRAWN),
          ]) ?? [];
        return (
          <ChartCard
            key={title}
            title={title}
            note={how}
            footer={
              <p className="note">
                <Key entries={VIEW_KEY} />
              </p>
            }
          >
            <Scatter
              xs={column(0)}
              ys={column(1)}
              titles={["½ × output 1", "½ × output 2"]}
              summary={`Two outputs of both networks, for ${DRAWN} new rows`}
              colourOf={(point) => (point < DRAWN ? "view-1" : "view-2")}
              nameOf={(point) => `Row ${(point % DRAWN) + 1}, view ${point < DRAWN ? 1 : 2}`}
            />
          </ChartCard>
        );
      })}
      <section
        className={`card figures dense measures${guarded ? " wide" : ""}`}
        aria-label="Measures"
        tabIndex={0}
      >
        <FigureTable
          title="Measures on new rows"
          header={[
            "On new rows",
            ...runs.map((_, index) => WORDS[RACERS[index]].title.replace(/.*: | alone/, "")),
          ]}
          rows={RACERS.map((measure) => [
            WORDS[measure].measure,
            ...results.map((result, index) => {
              const wins = shown > 0 && all.length === RACERS.length && winnerOn(measure, all) === index;
              return result
                ? `${wins ? "★ " : ""}${fixed(result.measures[measure], WORDS[measure].digits)}`
                : "–";
            }),
          ])}
        />
        <p className="note">
          The plots show two of each network's {OUTPUTS} outputs. Only the total correlation is taken after a
          final CCA. Whitening never asks the two networks' own outputs to line up, so it does poorly on the
          rest. Doubt is CLIP's loss among 400 rows, where a blind guess gives 5.99. An arrow points the
          better way
          {guarded && ", and a star marks the best"}.
        </p>
      </section>
      <div className="across">
        <SteadyButton
          className="primary"
          onClick={playback.playing ? () => playback.seek(shown) : playback.play}
        >
          {playback.playing ? "Pause" : shown === EPOCHS ? "Replay" : "Train"}
        </SteadyButton>
        <Slider label="Epoch" {...epochSlider} value={shown} onChange={playback.seek} />
        <Slider label="Batch size" {...batchSlider} />
        <Checkbox checked={guarded} onChange={setGuarded}>
          Compare three other objectives
        </Checkbox>
        <span aria-live="polite">
          {(runs.find(({ failed }) => failed) ?? runs.find(({ status }) => status))?.status}
        </span>
      </div>
    </>
  );
}
