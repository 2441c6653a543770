import { useState } from "react";
import { describeFailure } from "../../common/errors";
import type { MethodName } from "../../methods/registry";
import type { RunRecord } from "../../worker/session/session-view";
import { useSession } from "../engine-client";
import { useExplore } from "../explore/explore-store";
import { usePooledVerdict } from "../explore/use-chance";
import { download } from "../export/download";

interface ReportButtonProps {
  run: RunRecord;
  method: MethodName;
  withSamples?: boolean;
}

export function ReportButton({ run, method, withSamples = true }: ReportButtonProps) {
  const pooled = usePooledVerdict();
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
      const { reportFile } = await import("./report-file");
      const onProgress = (share: number) => setState((was) => (was.share === undefined ? was : { share }));
      const folds = useSession
        .getState()
        .earlier.filter(({ study }) => pooled && study?.key === run.study?.key);
      const shown = useExplore.getState().components;
      const file = await reportFile({ run, method, withSamples, shown, pooled, folds }, onProgress);
      if (file) download(`${method}-report.html`, file);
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
