import { useState } from "react";
import type { Ask } from "../../analysis/analyses";
import { describeFailure } from "../../common/errors";
import type { MethodName } from "../../methods/registry";
import type { RunRecord } from "../../worker/session/session-view";
import { useSession } from "../engine-client";
import { useExplore } from "../explore/explore-store";
import { analyse } from "../explore/use-answer";
import { usePooledVerdict } from "../explore/use-chance";
import { download } from "../export/download";
import { awaitFindings } from "../features/await-findings";

interface ReportButtonProps {
  run: RunRecord;
  method: MethodName;
  withSamples?: boolean;
}

export function ReportButton({ run, method, withSamples = true }: ReportButtonProps) {
  const ofFolds = usePooledVerdict();
  const pooled = run.crossValidation ? undefined : ofFolds;
  const [state, setState] = useState<{ share?: number; problem?: string }>({});
  const lack =
    run.status !== "finished"
      ? "The report comes when the run has finished."
      : run.lacksRows
        ? "The report needs the run's files."
        : undefined;

  async function save() {
    setState({ share: 0 });
    try {
      const { writeReport } = await import("../../report/report-file");
      const onProgress = (share: number) => setState((was) => (was.share === undefined ? was : { share }));
      const folds = useSession
        .getState()
        .earlier.filter(({ study }) => ofFolds && study?.key === run.study?.key);
      const shown = useExplore.getState().components;
      const ask: Ask = (name, ...args) =>
        name === "findings"
          ? (awaitFindings(run.id, method, onProgress) as never)
          : analyse(run.id, name, ...args);
      const report = await writeReport({ run, method, withSamples, shown, pooled, folds }, ask);
      if (report) download(`${method}-report.html`, new Blob([report.html], { type: "text/html" }));
      setState({});
    } catch (error) {
      setState({ problem: describeFailure(error).message });
    }
  }

  return (
    <span>
      {state.problem && <span className="problem">{state.problem} </span>}
      <button disabled={Boolean(lack) || state.share !== undefined} title={lack} onClick={() => void save()}>
        {state.share === undefined
          ? "Save a report"
          : `Writing the report… ${Math.round(100 * state.share)}%`}
      </button>
    </span>
  );
}
