/** Opens stored and saved runs, with their rows if those can be found. Nothing changes if `signal` is aborted first. */
import { badInput } from "../../common/errors";
import type { UserFile } from "../../data/files/open-file";
import { sameSettings } from "../../run/choices";
import { layoutOf, specIn } from "../../run/run-spec";
import { readRunFile } from "../../saving/run-file";
import type { SavedRun } from "../../saving/saved-run";
import { rowChoices } from "./data-source";
import { progressOf, type RunRecord } from "./session-view";
import type { Workspace } from "./workspace";

/** A file that holds a run of this browser's opens as that run. */
export async function openFile(space: Workspace, file: UserFile, signal: AbortSignal): Promise<RunRecord> {
  const run = await readRunFile(file);
  const same = [...space.store.runs.values()].find(
    ({ passing, state, settings }) =>
      !passing && progressOf(state) === progressOf(run.fit.state) && sameSettings(settings, run.settings),
  );
  // A file knows nothing of what this browser keeps, and the run that is here may.
  const userData = same?.userData && !run.files ? same.userData : run.userData;
  return openRun(space, { ...run, userData }, signal, { id: same?.id, fromFile: true });
}

/** Without an `id`, the run is new to this browser. */
export async function openRun(
  space: Workspace,
  run: SavedRun,
  signal: AbortSignal,
  { id, fromFile }: { id?: string; fromFile?: boolean },
): Promise<RunRecord> {
  const [{ store, source }, { userData, settings, choices, files }] = [space, run];
  const found =
    userData && (await source.find({ userData, rows: rowChoices(settings), choices, files }, signal));
  const number = id ? 0 : await store.nextNumber("run");
  signal.throwIfAborted();
  if (id && !store.runs.has(id)) throw badInput("That run has been deleted.");
  // A run that is open may have moved on meanwhile.
  const latest = (!fromFile && space.open?.id === id && space.open?.saved()) || run;
  const joined = { ...latest, userData: userData && { ...userData, ...found?.origin } };
  const opened = space.show(
    id ?? store.add({ ...specIn(joined), number }),
    joined,
    Boolean(userData && !found),
  );
  if (found) source.adopt(found);
  if (fromFile || joined.userData?.filesKey !== userData?.filesKey) void opened.store();
  return opened.record;
}

/** Loads the files that a link names by their `layout`, if the browser has kept them. */
export async function loadKeptFiles(
  { store, source }: Workspace,
  layout: string,
  signal: AbortSignal,
): Promise<void> {
  const run = [...store.runs.values()].findLast(
    ({ userData, crossValidation }) =>
      userData &&
      !crossValidation &&
      store.keptFiles.has(userData.filesKey ?? "") &&
      layoutOf(userData) === layout,
  );
  const found =
    run &&
    (await source.find(
      { userData: run.userData!, rows: rowChoices(run.settings), choices: run.choices },
      signal,
    ));
  signal.throwIfAborted();
  if (found) source.adopt(found);
}
