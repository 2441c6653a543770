/** Builds the session's view, and finds what has changed in it, so that a run's progress does not resend every run. */
import { counted } from "../../common/format";
import type { RunRecord, SessionView, StudyRecord } from "./session-view";
import type { RunStore } from "../storage/run-store";

interface Parts extends Pick<SessionView, "loaded" | "busy" | "problem"> {
  store: RunStore;
  openId?: string;
  shownStudy?: string;
}

export function viewOfSession({
  store,
  loaded,
  openId = "",
  shownStudy = "",
  busy,
  problem,
}: Parts): SessionView {
  const newestFirst = (a: { number: number }, b: { number: number }) => b.number - a.number;
  return {
    current: store.runs.get(openId),
    earlier: [...store.runs.values()].filter(({ id }) => id !== openId).sort(newestFirst),
    studies: [...store.studies.values()].sort(newestFirst),
    study: store.studies.get(shownStudy),
    loaded,
    keepsFiles: store.keptFiles.has(loaded?.origin.filesKey ?? ""),
    busy,
    problem,
    storageProblem: store.problem,
    deleted: store.deleted && describeDeleted(store.deleted),
  };
}

function describeDeleted({ runs, studies }: { runs: RunRecord[]; studies: StudyRecord[] }): string {
  if (runs.length + studies.length === 1)
    return runs[0] ? `run ${runs[0].number}` : `study ${studies[0].number}`;
  const studyCount = studies.length === 1 ? "1 study" : `${studies.length} studies`;
  return [runs.length > 0 && counted(runs.length, "run"), studies.length > 0 && studyCount]
    .filter(Boolean)
    .join(" and ");
}

/** Records are replaced and never altered, so identity tells what has changed. */
export function changesBetween(before: SessionView, after: SessionView): Partial<SessionView> {
  const same = (a: unknown, b: unknown) =>
    a === b ||
    (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((each, i) => each === b[i]));
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !same(value, before[name as keyof SessionView])),
  );
}
