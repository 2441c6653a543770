import { lazy, Suspense, useEffect, useRef } from "react";
import { builtInOf } from "../../data/sets/registry";
import { useSession } from "../engine-client";
import { usePictures } from "../explore/use-pictures";
import { isSpeech, useForm } from "../form-store";
import { ComponentChart } from "./ComponentChart";
import { ComponentTable } from "./ComponentTable";
import { DataPanel } from "./DataPanel";
import { Intro } from "./Intro";
import { ModelPanel } from "./ModelPanel";
import { Notices } from "./Notices";
import { PretrainingChart } from "./PretrainingChart";
import { Scoreboard } from "./Scoreboard";
import { TotalChart } from "./TotalChart";
import { TrainingPanel } from "./TrainingPanel";
import { Transport } from "./Transport";
import { useShownRuns } from "./use-shown-runs";
import { useView } from "./view-store";
import "./Lab.css";

const Explore = lazy(() => import("../explore/Explore"));
const RunsTable = lazy(() => import("./RunsTable"));
const UtteranceCard = lazy(() => import("../speech/UtteranceCard"));
const StudyCard = lazy(() => import("../study/StudyCard"));

const AnswerCard = lazy(() => import("./AnswerCard"));
const ClusterMap = lazy(() => import("../explore/ClusterMap"));
const Completion = lazy(() => import("../explore/Completion"));

/** Linear and kernel CCA have no iterations to draw, so their components take the lead. Images get the drawing pad, or their clusters. */
function Charts() {
  const [{ noCurves, settings }, pictures] = [useShownRuns(), usePictures()];
  const clusters = builtInOf(settings)?.clusters;
  return (
    <div className={pictures ? "charts with-pad" : "charts"}>
      {noCurves ? <ComponentChart /> : <TotalChart />}
      {pictures ? (
        <>
          <Suspense>
            {clusters ? <ClusterMap count={clusters} /> : <Completion pictures={pictures} />}
          </Suspense>
          <PretrainingChart />
        </>
      ) : (
        <div className="side-charts stack">
          {noCurves ? <ComponentTable /> : <ComponentChart />}
          <PretrainingChart />
        </div>
      )}
    </div>
  );
}

export function Lab() {
  const explorable = useSession(
    ({ current }) => current !== undefined && current.passing !== "trial" && !current.lacksRows,
  );
  const answered = useSession(({ current, study }) =>
    explorable && current?.userData && current.status === "finished" && !current.passing && !study?.running
      ? current
      : undefined,
  );
  const results = useRef<HTMLElement>(null);
  const id = useSession(({ current }) => current?.id);
  // A run that starts from far down the page, or from the settings under it, comes into view.
  useEffect(() => {
    if (id !== undefined && !useSession.getState().study?.running)
      results.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [id]);
  // The table has nothing to compare until the user has a run of their own.
  const hasRuns = useSession(({ current, earlier, studies, deleted }) =>
    Boolean((current && !current.passing) || earlier.length + studies.length > 0 || deleted),
  );
  const speech = useForm(isSpeech);
  const studying = useSession(({ study }) => study !== undefined);
  const studyForm = useView((state) => state.studyForm);
  return (
    <div className="lab">
      <button className="skip" onClick={() => results.current?.focus()}>
        Skip the settings
      </button>
      <aside className="sidebar" aria-label="Settings">
        <DataPanel />
        <ModelPanel />
        <TrainingPanel />
      </aside>
      <main className="results column" ref={results} tabIndex={-1}>
        <Intro />
        <Suspense>{answered && <AnswerCard key={answered.id} run={answered} />}</Suspense>
        <div className="top-row wrap">
          <Transport />
          <div className="scores wrap">
            <Scoreboard />
          </div>
        </div>
        <Notices />
        <Suspense>{(studying || studyForm) && <StudyCard />}</Suspense>
        <Charts />
        <Suspense>{speech && <UtteranceCard />}</Suspense>
        <Suspense>{explorable && <Explore />}</Suspense>
        <Suspense>{hasRuns && <RunsTable />}</Suspense>
      </main>
    </div>
  );
}
