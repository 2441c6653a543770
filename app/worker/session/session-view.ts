/** What the page sees of the session. It shows these records, and changes none of them. */
import type { Failure } from "../../common/errors";
import { SHAPING_NAMES } from "../../data/settings";
import { METHOD_NAMES, type MethodName } from "../../methods/registry";
import { type Choices, resolveSettings } from "../../run/choices";
import type { DataSummary } from "../../run/data-summary";
import { scheduleOf } from "../../run/preflight";
import { dataOf, type Origin, type RunSpec } from "../../run/run-spec";
import type { RunState } from "../../run/run-state";
import type { RunIdentity, StoredStudy } from "../storage/archive";
import type { JobState } from "./job";

export interface RunRecord extends RunSpec, RunIdentity {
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
  /** The ids and keys of what other tabs are working on. */
  elsewhere: string[];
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

export const EMPTY_VIEW: SessionView = { earlier: [], studies: [], elsewhere: [], keepsFiles: false };

/** Whether this tab has begun to train the run, and has neither finished nor closed it. */
export function isUnderWay({ status, backend }: RunRecord): boolean {
  return status === "running" || (status === "paused" && backend !== undefined);
}

export function canExtend({ settings, status, lacksRows, passing, crossValidation }: RunRecord): boolean {
  return Boolean(scheduleOf(settings)) && status === "finished" && !lacksRows && !passing && !crossValidation;
}

/** Equal for two copies of a run only if neither has been trained since they parted. */
export function progressOf({ scores, seconds, iteration }: Partial<RunState> = {}): string {
  return JSON.stringify([METHOD_NAMES.map((method) => scores?.[method]), seconds, iteration]);
}

/** The run that opens with a study's table: its last, unless the study is running. */
export function runShownWith({ key, running }: StudyRecord, runs: RunRecord[]): RunRecord | undefined {
  return runs.filter(({ study }) => !running && study?.key === key).sort((a, b) => b.number - a.number)[0];
}

export function dataOfStudy({ study, userData }: StoredStudy): string {
  return dataOf({ settings: resolveSettings(study.plan.choices), userData });
}

/** Whether the loaded data has been prepared as these choices ask. */
export function isPreparedAs({ choices: prepared }: LoadedView, choices: Choices): boolean {
  return SHAPING_NAMES.every((name) => (prepared[name] ?? "") === (choices[name] ?? ""));
}
