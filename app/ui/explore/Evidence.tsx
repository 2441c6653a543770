import type { Estimate, RunVerdict } from "../../analysis/verdict";
import { formatCount } from "../../common/format";
import { METHODS, type MethodName } from "../../methods/registry";
import { classicalMethod } from "../../run/report";
import type { RunRecord } from "../../worker/session-view";
import { ChartCard } from "../chart/ChartCard";
import { LineChart } from "../chart/LineChart";
import type { Series } from "../chart/series";
import { useSession } from "../engine-client";
import { Classical } from "./Classical";
import { useAnswer } from "./use-answer";
import { Uses } from "./Uses";

export function Evidence({ method }: { method: MethodName }) {
  const run = useSession((state) => state.current)!;
  const { dev, test } = run.shape.rows;
  const classical = run.report && classicalMethod(run.report);
  const study = useSession(({ studies }) => studies.find(({ key }) => key === run.study?.key)?.study);
  const pooled = run.label ? undefined : study?.verdict;
  return (
    <>
      {dev + test > 0 ? (
        <>
          {pooled ? <Verdict method={method} verdict={pooled} /> : <OwnVerdict method={method} run={run} />}
          <Uses method={method} />
        </>
      ) : (
        !classical && (
          <p className="card note">
            Every row was trained on, so none can test the result. Use a split such as 60/20/20, or folds.
          </p>
        )
      )}
      {classical && <Classical report={run.report!} method={classical} />}
    </>
  );
}

function OwnVerdict({ method, run: { settings, status } }: { method: MethodName; run: RunRecord }) {
  const verdict = useAnswer("verdict", settings.seed);
  const finished = status === "finished";
  if (!verdict || !finished)
    return (
      <p className="card note">
        {finished ? "Resampling the held-out rows…" : "The verdict comes when the run has finished."}
      </p>
    );
  return <Verdict {...{ method, verdict }} fold={settings.folds > 1 ? settings.fold : undefined} />;
}

function Verdict({ method, verdict, fold }: { method: MethodName; verdict: RunVerdict; fold?: number }) {
  const { components = [], chance = 0 } = verdict.methods.find((each) => each.method === method) ?? {};
  const last = Math.max(2, components.length);
  const along = (pick: (estimate: Estimate) => number): Series["points"] =>
    components.map((each, j) => [j + 1, pick(each)]);
  const flat = (value: number): Series["points"] => [1, last].map((x) => [x, value]);
  const series: Series[] = [
    { label: "Chance", colour: "muted", points: flat(chance), band: [flat(0), flat(chance)] },
    {
      label: "Found",
      colour: METHODS[method].colour,
      points: along(({ value }) => value),
      band: [along(({ low }) => low), along(({ high }) => high)],
    },
  ];
  return (
    <>
      <section className="card verdict" aria-label="Verdict">
        <h2>Verdict{fold && `, on fold ${fold} alone`}</h2>
        <ul>
          {verdict.sentences.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
        <p className="note">
          Totals:{" "}
          {verdict.methods
            .map(
              ({ method, total }) =>
                `${METHODS[method].adjective.toLowerCase()} ${total.value.toFixed(2)} (${total.low.toFixed(2)} to ${total.high.toFixed(2)})`,
            )
            .join(", ")}
          . On {formatCount(verdict.rows)} {verdict.on} rows
          {verdict.groups < verdict.rows && `, resampled as ${formatCount(verdict.groups)} groups`}.
          {verdict.on === "dev" && " Whatever was chosen on those rows makes this too hopeful."}
        </p>
      </section>
      <ChartCard
        title="Against chance"
        note="With 95% intervals. Unrelated views stay under Chance 95 times in 100."
      >
        <LineChart
          series={series}
          longestLabel="Chance"
          x={{ title: "Component", from: 1, to: last }}
          y={{ title: "Correlation", from: 0, to: 1 }}
        />
      </ChartCard>
    </>
  );
}
