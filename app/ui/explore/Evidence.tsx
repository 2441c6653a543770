import { formatP, standsOut } from "../../analysis/verdict/chance";
import type { Estimate, Evidence as MethodEvidence } from "../../analysis/verdict/evidence";
import type { Verdict } from "../../analysis/verdict/verdict";
import { describeTotals } from "../../analysis/verdict/verdict-words";
import { fixed, formatCount } from "../../common/format";
import { FigureTable } from "../../figures/FigureTable";
import { doubtsOf } from "../../figures/in-page-words";
import type { Series } from "../../figures/series";
import { METHODS, type MethodName } from "../../methods/registry";
import { scoredRows } from "../../run/cross-validation";
import { classicalMethod } from "../../run/run-state";
import type { RunRecord } from "../../worker/session/session-view";
import { LineChart } from "../chart/LineChart";
import { useSession } from "../engine-client";
import { Clusters } from "../predict/Clusters";
import { Associations } from "./Associations";
import { Classical } from "./Classical";
import { Downstream } from "./Downstream";
import { Judging } from "./Judging";
import { useAnswer } from "./use-answer";
import { usePooledVerdict } from "./use-chance";
/** With no more components than this, their p-values are shown without being asked for. */
const FEW = 5;

export default function Evidence({ method }: { method: MethodName }) {
  const run = useSession((state) => state.current)!;
  const { dev, test } = scoredRows(run);
  const classical = run.state && classicalMethod(run.state);
  const pooled = usePooledVerdict();
  return (
    <>
      {pooled ? <VerdictCards method={method} verdict={pooled} /> : <OwnVerdict method={method} run={run} />}
      <div className="stacked stack">
        <Associations method={method} />
        {dev + test > 0 && !run.shape.outcome?.isView && <Downstream method={method} />}
        {!run.userData && <Clusters method={method} />}
      </div>
      {classical && <Classical state={run.state!} method={classical} />}
    </>
  );
}

function OwnVerdict({ method, run: { settings, status } }: { method: MethodName; run: RunRecord }) {
  const verdict = useAnswer("verdict");
  const possible = useAnswer("canJudge");
  if (status !== "finished") return <p className="card note">The verdict comes when the run has finished.</p>;
  if (verdict)
    return <VerdictCards {...{ method, verdict }} fold={settings.folds > 1 ? settings.fold : undefined} />;
  return possible === false ? (
    <p className="card note">
      Every row was trained on, so none is left for a test that suits any data. For one, untick the classical
      analysis, and train again. With recordings, that takes at least four utterances.
    </p>
  ) : (
    <Judging />
  );
}

function VerdictCards({ method, verdict, fold }: { method: MethodName; verdict: Verdict; fold?: number }) {
  const evidence = verdict.methods.find((each) => each.method === method);
  const { test } = evidence ?? verdict;
  const crossValidated = useSession(({ current }) => Boolean(current?.crossValidation));
  const doubts = doubtsOf(useSession(({ current }) => current?.userData));
  return (
    <>
      <section className="card verdict" aria-label="Verdict">
        <h2>Verdict{fold && `, on fold ${fold} alone`}</h2>
        <ul>
          {[...doubts, ...verdict.sentences].map((sentence, index) => (
            <li key={sentence} className={index < doubts.length ? "doubt" : undefined}>
              {sentence}
            </li>
          ))}
        </ul>
        <p className="note">
          {test} {describeTotals(verdict.methods)}
          {verdict.groups < verdict.rows &&
            ` The rows were resampled as ${formatCount(verdict.groups)} groups.`}
          {!crossValidated &&
            verdict.methods.some(({ on }) => on === "out-of-fold") &&
            " The scores at the top of the page come from one split alone, and so are noisier."}
        </p>
      </section>
      {evidence && <AgainstChance evidence={evidence} />}
    </>
  );
}

function AgainstChance({ evidence: { method, components, chance } }: { evidence: MethodEvidence }) {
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
      crossed: components.flatMap((each, j) => (standsOut(each) ? [] : j + 1)),
    },
  ];
  return (
    <LineChart
      title="Against chance"
      note="The band is a 95% interval. A cross marks a component that is at chance, by its p-value. The Chance line is only a guide."
      footer={
        <details className="figures p-values" open={components.length <= FEW} tabIndex={0}>
          <summary className="note">Each component's adjusted p-value</summary>
          <FigureTable
            title="p-values"
            header={["Component", "Found", "95% interval", "p"]}
            rows={components.map((each, j) => [
              `${j + 1}${standsOut(each) ? "" : " (at chance)"}`,
              fixed(each.value, 2),
              `${fixed(each.low, 2)} to ${fixed(each.high, 2)}`,
              formatP(each.p),
            ])}
          />
        </details>
      }
      series={series}
      longestLabel="Chance"
      x={{ title: "Component", from: 1, to: last }}
      y={{ title: "Correlation", from: 0, to: 1 }}
    />
  );
}
