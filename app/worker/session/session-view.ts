/** What the page sees of the session. It shows these records, and changes none of them. */
import type { Failure } from "../../common/errors";
import { SHAPING_NAMES } from "../../data/settings";
import type { MethodName } from "../../methods/registry";
import { type Choices, resolveSettings } from "../../run/choices";
import { dataOf, type Origin, type RunSpec } from "../../run/run-spec";
import type { DataSummary } from "../../run/data-summary";
import type { RunState } from "../../run/run-state";
import type { RunIdentity, StoredStudy } from "../storage/archive";
import type { JobState } from "./job";

export interface RunRecord extends RunSpec, RunIdentity {
  /** The same for as long as the tab is open. The key changes if another tab writes to the stored run. */
  id: string;
  status: JobState["status"];
  /** Undefined while the data loads. */
  state?: RunState;
  /** The methods whose weights were left out when it was kept. */
  without: MethodName[];
  /** Whether the browser has it. */
  stored: boolean;
  /** A trial of a search, or the run that a first visit shows. Neither is stored or listed. */
  passing?: "trial" | "example";
  /** For the open run: what it runs on, why it stopped, and whether the user's files are missing. */
  backend?: JobState["backend"];
  failure?: Failure;
  lacksRows?: boolean;
  /** How much of its verdict has been worked out, from 0 to 1. */
  judging?: number;
}

export interface StudyRecord extends StoredStudy {
  running?: boolean;
  /** Where it has got to, in words. */
  place?: string;
  problem?: string;
}

export interface LoadedView {
  origin: Origin;
  /** Every file that was dropped, used or not. */
  files: File[];
  /** The choices under which it was last prepared, and how that went. */
  choices: Choices;
  summary?: DataSummary;
  failure?: Failure;
}

export interface SessionView {
  /** The run that the buttons control and the charts show. */
  current?: RunRecord;
  /** Newest first. */
  earlier: RunRecord[];
  studies: StudyRecord[];
  /** The study whose table is on show. */
  study?: StudyRecord;
  loaded?: LoadedView;
  /** Whether the browser has the loaded files. */
  keepsFiles: boolean;
  /** What the session is getting ready, in words. */
  busy?: string;
  /** Why the last thing asked for was not done. */
  problem?: { about: "run" | "saved run" | "study"; message: string };
  storageProblem?: string;
  /** What Undo would bring back, in words. */
  deleted?: string;
}

export const EMPTY_VIEW: SessionView = { earlier: [], studies: [], keepsFiles: false };

export function dataOfStudy({ study, own }: StoredStudy): string {
  return dataOf({ settings: resolveSettings(study.plan.choices), userData: own });
}

/** Whether the loaded data has been prepared as these choices ask. */
export function isPreparedAs({ choices: prepared }: LoadedView, choices: Choices): boolean {
  return SHAPING_NAMES.every((name) => (prepared[name] ?? "") === (choices[name] ?? ""));
}
