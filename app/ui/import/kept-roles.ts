/** The roles that a user set, kept by column name, so that they outlast a new guess at the same files. */
import {
  type NamedRoles,
  type RoleName,
  choicesFor,
  isFeature,
  isSingle,
} from "../../data/columns/role-names";
import { type TableName, VIEW_SLOTS, viewIn } from "../../data/slots";
import type { Preview } from "../../data/sources/preview";
import { type Choices, onlyChoices } from "../../run/choices";
import type { Review } from "../../worker/import/importer";
import { placedViews, samePlace } from "./arrangement";

type Shown = Pick<Review, "slots" | "choices" | "previews">;

/** Under the files of the views, as they were when the user last changed a role. */
export type KeptRoles = Record<string, Shown>;

/** These name columns or rows, but no preview shows them. */
const BESIDE_ROLES = ["id-match", "categories", "strata", "drop-rows", "accept"] as const;

const NAMED = "named";

/** Named views come and go, so they share one entry, in which each table is found by its file and part. */
const viewsOf = ({ slots, choices }: Shown) =>
  choices.view ? NAMED : JSON.stringify([slots.x, slots.y || "", choices["x-part"], choices["y-part"]]);

/** The slot that held, `before`, what `source` holds now. */
function formerSlot(source: TableName, before: Shown, now: Shown): TableName | undefined {
  if (!now.choices.view || source === "metadata")
    return before.slots[source] === now.slots[source] ? source : undefined;
  return VIEW_SLOTS[placedViews(before).findIndex(samePlace(placedViews(now)[viewIn(source)]))];
}

export function withRolesKept(kept: KeptRoles, { slots, choices, previews }: Shown): KeptRoles {
  const shown = { slots, choices, previews };
  // Two tables may be joined by a third, and are then named views.
  return previews.x ? { ...kept, ...(previews.y && { [NAMED]: shown }), [viewsOf(shown)]: shown } : kept;
}

/** The choices that the user last had for these views' files. */
export const keptChoices = (kept: KeptRoles, now: Shown): Choices => kept[viewsOf(now)]?.choices ?? {};

/** The choices that give the user's roles back to every column that is still there. */
export function restoredRoles(kept: KeptRoles, now: Shown): Choices | undefined {
  const before = kept[viewsOf(now)];
  if (!before) return undefined;
  const sources = Object.keys((now.choices.view ? now : before).previews) as TableName[];
  const oldOf = (source: TableName) => before.previews[formerSlot(source, before, now)!];
  const same = sources.filter((source) => {
    const [old, names] = [oldOf(source), new Set(now.previews[source]?.names)];
    return old && 2 * old.names.filter((name) => names.has(name)).length > old.cols;
  });
  // A table that is turned, or has another header, has other columns.
  const others = sources.filter((source) => !same.includes(source));
  if (now.choices.view ? same.length === 0 : others.some((source) => source !== "metadata")) return undefined;
  const isSkipped = ({ sheet, transposed }: Preview, col: number) =>
    !transposed && sheet?.skippedColumns.includes(col + 1);
  const tables: NamedRoles = { ...now.previews };
  for (const source of same) {
    const [old, preview] = [oldOf(source)!, now.previews[source]!];
    const places = new Map(old.names.map((name, col) => [name, col]));
    const roles = preview.roles.map((guessed, col): RoleName => {
      const place = places.get(preview.names[col]);
      if (place === undefined || (isSkipped(old, place) && !isSkipped(preview, col))) return guessed;
      return isSkipped(preview, col) && !isSkipped(old, place)
        ? "ignore"
        : preview.viewName && isFeature(old.roles[place])
          ? "feature"
          : old.roles[place];
    });
    tables[source] = { ...preview, roles };
  }
  // A role that only one column can have stays with the one that the user knows.
  const taken = same.flatMap((source) =>
    tables[source]!.roles.filter((role) => isSingle(role) && role !== "id"),
  );
  for (const source of others.filter((each) => tables[each]))
    tables[source] = {
      ...tables[source]!,
      roles: tables[source]!.roles.map((role) => (taken.includes(role) ? "ignore" : role)),
    };
  const beside = others.includes("metadata") ? {} : onlyChoices(before.choices, BESIDE_ROLES);
  const choices = { ...beside, ...choicesFor(tables, beside.categories) };
  // A join needs an id in every table.
  return Object.values(tables).every(({ roles }) => roles.includes("id"))
    ? choices
    : { ...choices, "id-column": "" };
}
