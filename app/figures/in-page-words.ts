/** Diagnostics and failures as the page words them, with each setting called by its control's name. */

import { bySeverity, doubtOf, type Diagnostic, type Question } from "../common/diagnostics";
import type { Failure } from "../common/errors";
import { spelledOut, type Wording } from "../common/wording";
import type { UserData } from "../run/run-spec";
import { type SettingName, SETTINGS } from "../run/settings-table";

/** Roles are chosen in a menu above each column. */
const ROLES: Partial<Record<SettingName, string>> = {
  "id-column": "Id",
  "label-column": "Label",
  outcome: "Outcome",
  "group-column": "Group",
  "split-column": "Split",
  "x-columns": "View 1",
  "y-columns": "View 2",
};

export function inPageWords(wording: Wording): string {
  return spelledOut(wording, ({ setting, verb }) => {
    const [role, label] = [ROLES[setting as SettingName], SETTINGS[setting as SettingName]?.label ?? setting];
    if (!role) return `${verb ? `${verb} ` : ""}“${label}”`;
    return verb ? `${verb === "Set" ? "Give" : "give"} a column the role “${role}”` : `“${role}” role`;
  });
}

export const wordsOf = (diagnostics: Diagnostic[]) => diagnostics.map(({ wording }) => inPageWords(wording));

export const wordsOfFailure = ({ wording, message }: Failure) => inPageWords(wording ?? message);

/** An unanswered question, where its buttons cannot be. */
export const wordsOfQuestion = ({ wording, question }: Question) => `${inPageWords(wording)} ${question}`;

export function doubtsOf(userData?: UserData): string[] {
  return bySeverity(userData?.diagnostics).questions.map((each) => doubtOf(wordsOfQuestion(each)));
}
