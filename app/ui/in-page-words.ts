/** The engine's messages name settings as the command's flags do. In the page, they name the control instead. */

import { isSettingName } from "../run/choices";
import { type SettingName, SETTINGS } from "../run/settings-table";

/** Roles are chosen in a menu above each column. */
const ROLES: Partial<Record<SettingName, string>> = {
  "id-column": "Id",
  "label-column": "Label",
  "group-column": "Group",
  "split-column": "Split",
  "x-columns": "View 1",
  "y-columns": "View 2",
};

/** A setting whose name is also a plain word counts only after "set". Quoted text and file names are the user's own. */
const NAMED = /"[^"]*"|(?<![\w./-])([Ss]et )?([a-z]+(?:-[a-z]+)*)(?![\w/-]|\.\w)/g;

export function inPageWords(message: string): string {
  return message.replace(NAMED, (whole, set: string | undefined, name = "") => {
    if (!isSettingName(name) || !(set || name.includes("-"))) return whole;
    const role = ROLES[name];
    if (!role) return `${set ?? ""}“${SETTINGS[name].label}”`;
    return set ? `${set[0] === "S" ? "Give" : "give"} a column the role “${role}”` : `“${role}” role`;
  });
}
