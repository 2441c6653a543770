import { useEffect, useMemo, useState } from "react";
import { describeImportance, featureRows, type FeatureRow } from "../../analysis/features/feature-rows";
import { judgeLists } from "../../analysis/features/stability-words";
import type { FeatureFindings } from "../../analysis/features/which-features";
import { knownAtChance, viewsSharing } from "../../analysis/verdict/chance";
import { describeFailure } from "../../common/errors";
import { measuredOf } from "../../data/dataset";
import { inPageWords } from "../../figures/in-page-words";
import { List } from "../../figures/List";
import { METHODS, type MethodName } from "../../methods/registry";
import type { RunRecord } from "../../worker/session/session-view";
import { useSession } from "../engine-client";
import type { PanelProps } from "../explore/SharedSpace";
import { analyse, useAnswer } from "../explore/use-answer";
import { useComponentNumber, useEvidence } from "../explore/use-chance";
import { ReportButton } from "../export/ReportButton";
import { awaitFindings } from "./await-findings";
import { Curve, Heat, KeptLinks } from "./FeatureCharts";
import { FeatureTable } from "./FeatureTable";
import "./Features.css";

const MOST_JUDGED = 8;

/** Which features carry a component, and whether that would hold on other rows. */
export default function FeaturesTab({ method, components }: PanelProps) {
  const run = useSession((state) => state.current)!;
  if (run.status !== "finished")
    return <p className="card note">The features are examined when the run has finished.</p>;
  return <Finished key={`${run.id} ${method}`} {...{ run, method, components }} />;
}

/** Starts the search, which goes on in the background if the tab is left. */
function useFindings(id: string, method: MethodName) {
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ share?: number; findings?: FeatureFindings; stopped?: string }>({});
  useEffect(() => {
    let wanted = true;
    const show = (next: typeof state) => wanted && setState(next);
    void awaitFindings(id, method, (share) => show({ share }))
      .then((findings) => show(findings ? { findings } : { stopped: "It was cancelled." }))
      .catch((error) => show({ stopped: describeFailure(error).message }))
      .finally(() => (wanted = false));
    return () => void (wanted = false);
  }, [id, method, attempt]);
  return {
    ...state,
    again() {
      setState({});
      setAttempt(attempt + 1);
    },
  };
}

function Finished({ run, method, components }: PanelProps & { run: RunRecord }) {
  const [component] = components;
  const meaning = useAnswer("loadings", method);
  const kept = useAnswer("kept", method);
  const numberOf = useComponentNumber(method);
  const { findings, share, stopped, again } = useFindings(run.id, method);
  const [evidence, possible] = [useEvidence(method), useAnswer("canJudge")];
  const [picked, pick] = useState<FeatureRow>();
  const facts = useMemo(() => meaning && { meaning, kept, ...findings }, [meaning, kept, findings]);
  const rows = useMemo(
    () => facts && measuredOf(featureRows(facts, component), run.shape),
    [facts, component, run.shape],
  );
  if (!facts || !rows) return <p className="card note">Working out the loadings…</p>;

  const { stability, importance } = facts;
  const doing = METHODS[method].parts
    ? "Fitting again to halves of the rows"
    : "Shuffling each feature in turn";
  const sentences = stability
    ? evidence || possible === false
      ? judgeLists(
          stability,
          knownAtChance(evidence, run.state?.details[method]?.wilks),
          viewsSharing(evidence, rows.length),
        )
          .map(({ sentence }) => sentence)
          .filter((_, j) => j < MOST_JUDGED || j === component)
      : ["Testing against chance…"]
    : importance
      ? [
          knownAtChance(evidence)?.includes(component)
            ? `Component ${component + 1} is at chance, so its features should not be interpreted.`
            : describeImportance(rows, component, facts.meaning.viewNames),
        ]
      : [inPageWords(facts.whyNot ?? "")];
  const shown = picked ?? rows.map(([first]) => first).sort((a, b) => (b.fall ?? 0) - (a.fall ?? 0))[0];

  return (
    <>
      <section className="card verdict lists" aria-label="Do the lists hold up?">
        <div className="spread">
          <h2>{METHODS[method].parts ? "Do the lists of features hold up?" : "Which features matter?"}</h2>
          <ReportButton {...{ run, method }} />
        </div>
        {findings ? (
          <List items={sentences} />
        ) : stopped ? (
          <p>
            {doing} did not finish. {stopped} <button onClick={again}>Start again</button>
          </p>
        ) : (
          <p>
            {doing}… <progress aria-label="Progress" value={share ?? 0} />{" "}
            <button onClick={() => void analyse(run.id, "cancelFindings", method)}>Cancel</button>
          </p>
        )}
      </section>
      <FeatureTable
        {...{ method, facts, rows, pick }}
        shown={importance && shown}
        title={`Features of component ${numberOf(component)}`}
      />
      <div className="stacked stack">
        {importance && <Curve {...{ method, component }} row={shown} on={importance.on} />}
        {kept && <KeptLinks {...{ method, components }} />}
        {rows.length > 1 && <Heat key={String(Boolean(importance))} {...{ method, components }} />}
      </div>
    </>
  );
}
