import type { Estimate } from "../../analysis/verdict";
import { formatCount } from "../../common/format";
import { METHODS, type Method } from "../../experiment/methods";
import { ChartCard } from "../chart/ChartCard";
import { LineChart, type Series } from "../chart/LineChart";
import { useLab } from "../lab-store";
import { Classical } from "./Classical";
import { useAnswer } from "./use-answer";
import { Uses } from "./Uses";

export function Evidence({ method }: { method: Method }) {
  const run = useLab((state) => state.current)!;
  const { dev, test } = run.shape.rows;
  return (
    <>
      {dev + test > 0 ? (
        <>
          <Verdict method={method} seed={run.settings.seed} finished={run.status === "finished"} />
          <Uses method={method} />
        </>
      ) : (
        !run.report?.wilks && (
          <p className="card note">
            Every row was trained on, so none can test the result. Use a split such as 60/20/20, or folds.
          </p>
        )
      )}
      {run.report?.wilks && <Classical report={run.report} />}
    </>
  );
}

function Verdict({ method, seed, finished }: { method: Method; seed: number; finished: boolean }) {
  const verdict = useAnswer("verdict", seed);
  if (!verdict || !finished)
    return (
      <p className="card note">
        {finished ? "Resampling the held-out rows…" : "The verdict comes when the run has finished."}
      </p>
    );
  const { kind } = METHODS[method];
  const { components = [], chance = 0 } = verdict.methods.find((each) => each.method === method) ?? {};
  const last = Math.max(2, components.length);
  const along = (pick: (estimate: Estimate) => number): Series["points"] =>
    components.map((each, j) => [j + 1, pick(each)]);
  const flat = (value: number): Series["points"] => [1, last].map((x) => [x, value]);
  const series: Series[] = [
    { label: "Chance", colour: "muted", points: flat(chance), band: [flat(0), flat(chance)] },
    {
      label: "Found",
      colour: kind,
      points: along(({ value }) => value),
      band: [along(({ low }) => low), along(({ high }) => high)],
    },
  ];
  return (
    <>
      <section className="card verdict" aria-label="Verdict">
        <h2>Verdict</h2>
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
                `${METHODS[method].kind} ${total.value.toFixed(2)} (${total.low.toFixed(2)} to ${total.high.toFixed(2)})`,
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
