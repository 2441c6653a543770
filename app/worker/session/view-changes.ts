/** Builds the session's view, and finds what has changed in it, so that a run's progress does not resend every run. */
import { counted } from "../../common/format";
import type { Deleted } from "../storage/run-store";
import type { Actions } from "./actions";
import { isUnderWay, type SessionView } from "./session-view";
import type { Workspace } from "./workspace";

export function viewOf(
  { store, source, open, filesKey, shownStudy }: Workspace,
  actions: Actions,
): SessionView {
  const newestFirst = (a: { number: number }, b: { number: number }) => b.number - a.number;
  return {
    current: open?.record,
    earlier: [...store.runs.values()].filter(({ id }) => id !== open?.id).sort(newestFirst),
    studies: [...store.studies.values()].sort(newestFirst),
    study: store.studies.get(shownStudy ?? ""),
    elsewhere: store.elsewhere,
    loaded: source.loaded?.view,
    keepsFiles: store.keptFiles.has(filesKey ?? ""),
    busy: actions.doing,
    problem: actions.problem,
    storageProblem: store.problem,
    deleted: store.deleted && describeDeleted(store.deleted),
  };
}

function describeDeleted({ runs, studies }: Deleted): string {
  if (runs.length + studies.length === 1)
    return runs[0] ? `run ${runs[0].record.number}` : `study ${studies[0].number}`;
  const studyCount = studies.length === 1 ? "1 study" : `${studies.length} studies`;
  return [runs.length > 0 && counted(runs.length, "run"), studies.length > 0 && studyCount]
    .filter(Boolean)
    .join(" and ");
}

/** Changes whenever the tab takes something up or lets it go. */
export function holdingsIn({ current, studies, loaded, deleted }: SessionView): string {
  const study = studies.find(({ running }) => running);
  return [current?.id, current && isUnderWay(current), study?.key, loaded?.origin.filesKey, deleted].join();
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
