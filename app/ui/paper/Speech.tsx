import { useState } from "react";
import { formatDuration } from "../../common/format";
import { SIMULATED_SHAPE } from "../../data/speech/simulated-shape";
import { FigureTable } from "../../figures/FigureTable";
import { byComponent, type Series } from "../../figures/series";
import { sum } from "../../math/matrix";
import { METHODS } from "../../methods/registry";
import { onlyChoices, resolveSettings, type Choices } from "../../run/choices";
import { estimateSeconds } from "../../run/speed";
import type { Study, Variation } from "../../study/study";
import { sweepRuns } from "../../study/sweeps";
import { lab } from "../actions";
import { LineChart } from "../chart/LineChart";
import { useMachine, useSession } from "../engine-client";
import { OF_THE_FILES } from "../form-store";
import { useView } from "../lab/view-store";
import { Select } from "../parts/Select";
import { meanAndSpread } from "../study/FoldsTable";
import {
  DEPTHS,
  foldTotals,
  PUBLISHED,
  repeatedBy,
  SPEECH_MODELS,
  totalOf,
  type RecipeName,
} from "./published";
import { recorded } from "./recorded";
import { RunHere } from "./RunHere";

const POLY: Variation = { label: SPEECH_MODELS.poly, changes: { method: "kcca", kernel: "poly" } };
const titleOfSize = (size: string) => (size ? "Laptop size" : "The paper's size");
const compare = (variations: Variation[]) => void lab.study({ kind: "comparison", variations });
const resultOf = (name: string) => recorded(`speech-${name}` as RecipeName)?.result;

const yoursByDepth = ({ outcomes }: Study, split: "dev" | "test") =>
  outcomes.map((each) => totalOf(each, split)?.toFixed(1) ?? "–");

function Folds({ title, totals }: { title: string; totals: number[][] }) {
  const rows = [0, 1, 2, 3, 4].map((fold) => [
    `Fold ${fold + 1}`,
    ...totals.map((ofModel) => ofModel[fold]?.toFixed(1) ?? "–"),
  ]);
  return (
    <FigureTable
      title={title}
      header={[title, ...Object.values(SPEECH_MODELS)]}
      rows={[...rows, ["Mean", ...totals.map((ofModel) => meanAndSpread(ofModel, 1))]]}
    />
  );
}

export function Speech() {
  const [size, setSize] = useState("-small");
  const loaded = useSession(({ loaded }) => (loaded?.summary?.recordings ? loaded : undefined));
  const studies = useSession((state) => state.studies);
  const yours = (what: ReturnType<typeof repeatedBy>) =>
    studies.toSorted((a, b) => b.number - a.number).find(({ study }) => repeatedBy(study) === what)?.study;
  const [yourFolds, yourFigure, yourDepths] = [yours("Table 2"), yours("Figure 3"), yours("Table 3")];
  const speed = useMachine((state) => state.speed);
  const data = loaded
    ? { ...onlyChoices(loaded.choices, [...OF_THE_FILES, "seed"]), dataset: "own" }
    : { dataset: "simulated-speech" };
  const ofModel = loaded?.summary;
  const preset = (model: string) => ({ preset: `speech-${model}${size}` });
  const settingsOf = (choices: Choices) => resolveSettings({ ...data, ...choices }, ofModel);
  const shape = ofModel?.shape ?? SIMULATED_SHAPE;

  function runHere(title: string, base: Choices, runs: Variation[], start: () => void, repeats = 1) {
    const seconds =
      speed &&
      repeats *
        sum(runs.map(({ changes }) => estimateSeconds(settingsOf({ ...base, ...changes }), shape, speed)));
    const on = `on ${loaded ? `your ${loaded.origin.name}` : "simulated speech"}`;
    const note = seconds ? `${on}, in about ${formatDuration(seconds)}` : on;
    return (
      <p>
        <RunHere {...{ title, start, note }} choices={{ ...data, ...base }} />
      </p>
    );
  }

  const baselines = [
    { label: SPEECH_MODELS.linear, changes: { method: "cca" } },
    { label: SPEECH_MODELS.rbf, changes: { method: "kcca" } },
    POLY,
  ];
  const figure = [
    ...baselines,
    ...["50-2", "112-3", "112-8"].map((model) => ({ label: `DCCA-${model}`, changes: preset(model) })),
  ];
  const depths = sweepRuns("depth", DEPTHS.join(" "), settingsOf(preset("112-3")), shape);
  const line = (
    label: string,
    colour: Series["colour"],
    result = resultOf("folds-deep")?.folds?.[0],
  ): Series => ({ label, colour, points: byComponent(result?.correlations.test, true) });
  const byDepth = (split: "dev" | "test") =>
    DEPTHS.map((depth) => resultOf(`depth-${depth}`)?.total[split]?.toFixed(1) ?? "–");
  const source = recorded("speech-folds-deep");

  return (
    <>
      <header>
        <h2>Speech</h2>
        <p>
          The paper's second experiment pairs speech with the movements of the tongue, lips and jaw, from the
          X-ray Microbeam database. We cannot ship that. The lab's figures below were recorded on{" "}
          <b>simulated</b> speech, with laptop-size networks
          {source && ` (seed ${source.result.settings.seed}, on ${source.hardware})`}. They are not a
          reproduction, and cannot be compared with the paper's. Drop your own recordings on the page to run
          on those.
        </p>
        <label>
          Networks to run here{" "}
          <Select values={["-small", ""]} value={size} onChange={setSize} titleOf={titleOfSize} />
        </label>
      </header>
      <section className="card figures" tabIndex={0} aria-label="Table 2">
        <h2>Table 2: test total of 50 components, in five folds</h2>
        <Folds title="Paper, real speech" totals={PUBLISHED.folds} />
        <Folds
          title="Recorded, simulated"
          totals={Object.keys(SPEECH_MODELS).map(
            (model) => resultOf(`folds-${model}`)?.folds?.map(({ total }) => total.test!) ?? [],
          )}
        />
        {yourFolds && <Folds title="Yours" totals={foldTotals(yourFolds)} />}
        {runHere(
          "Table 2",
          { ...preset("50-2"), folds: "5" },
          [...baselines, { label: "", changes: {} }],
          () => lab.train({ beside: POLY }),
          5,
        )}
      </section>
      <LineChart
        title="Figure 3: running total by component"
        note="Recorded on simulated speech, on the first fold's test rows."
        footer={runHere("Figure 3", preset("112-3"), figure, () => {
          useView.setState({ runningTotal: true });
          compare(figure);
        })}
        series={[
          line(SPEECH_MODELS.linear, METHODS.cca.colour, resultOf("112-linear")),
          line(SPEECH_MODELS.rbf, METHODS.kcca.colour, resultOf("112-rbf")),
          line(SPEECH_MODELS.poly, "sweep-1", resultOf("112-poly")),
          line(SPEECH_MODELS.deep, "sweep-0"),
          line("DCCA-112-3", METHODS.dcca.colour, resultOf("depth-3")),
          line("DCCA-112-8", "sweep-2", resultOf("depth-8")),
          ...(yourFigure?.outcomes ?? []).map(({ label, scores, method }) => ({
            label: `Your ${label}`,
            colour: "ink",
            points: byComponent(scores[method]?.test, true),
          })),
        ]}
        longestLabel="DCCA-112-8"
        x={{ title: "Components", from: 1, to: 112 }}
        y={{ title: "Sum of correlations", from: 0, to: 112 }}
      />
      <section className="card figures" tabIndex={0} aria-label="Table 3">
        <h2>Table 3: total of 112 components by depth, at equal weights</h2>
        <FigureTable
          title="Depths"
          header={["Layers", ...DEPTHS.map(String)]}
          rows={(["dev", "test"] as const).flatMap((split) => [
            [`Paper, real speech, ${split}`, ...PUBLISHED[split].map((total) => total.toFixed(1))],
            [`Recorded, simulated, ${split}`, ...byDepth(split)],
            ...(yourDepths ? [[`Yours, ${split}`, ...yoursByDepth(yourDepths, split)]] : []),
          ])}
        />
        {runHere("Table 3", preset("112-3"), depths, () => compare(depths))}
      </section>
    </>
  );
}
