/** The roles that a user set, kept by column name, so that they outlast a new guess at the same files. */
import { choicesFor, type NamedRoles, type RoleName } from "../../data/columns/role-names";
import type { TableName } from "../../data/columns/roles";
import type { Preview } from "../../data/sources/preview";
import { type Choices, onlyChoices } from "../../run/choices";
import type { Review } from "../../worker/import/importer";

type Shown = Pick<Review, "slots" | "choices" | "previews">;

/** Under the files of the views, as they were when the user last changed a role. */
export type KeptRoles = Record<string, Shown>;

/** These name columns or rows, but no preview shows them. */
const BESIDE_ROLES = ["id-match", "categories", "strata", "drop-rows", "accept"] as const;

const viewsOf = ({ slots, choices }: Shown) =>
  JSON.stringify([slots.x, slots.y || "", choices["x-part"], choices["y-part"]]);

export function withRolesKept(kept: KeptRoles, { slots, choices, previews }: Shown): KeptRoles {
  return previews.x
    ? { ...kept, [viewsOf({ slots, choices, previews })]: { slots, choices, previews } }
    : kept;
}

/** The choices that the user last had for these views' files. */
export const keptChoices = (kept: KeptRoles, now: Shown): Choices => kept[viewsOf(now)]?.choices ?? {};

/** The choices that give the user's roles back to every column that is still there. */
export function restoredRoles(kept: KeptRoles, now: Shown): Choices | undefined {
  const before = kept[viewsOf(now)];
  if (!before) return undefined;
  const sources = Object.keys(before.previews) as TableName[];
  const same = sources.filter((source) => {
    const [old, names] = [before.previews[source]!, new Set(now.previews[source]?.names)];
    return (
      before.slots[source] === now.slots[source] &&
      2 * old.names.filter((name) => names.has(name)).length > old.cols
    );
  });
  // A table that is turned, or has another header, has other columns.
  if (sources.some((source) => source !== "metadata" && !same.includes(source))) return undefined;

  const isSkipped = ({ sheet, transposed }: Preview, col: number) =>
    !transposed && sheet?.skippedColumns.includes(col + 1);
  const tables: NamedRoles = { ...now.previews };
  for (const source of same) {
    const [old, preview] = [before.previews[source]!, now.previews[source]!];
    const places = new Map(old.names.map((name, col) => [name, col]));
    const roles = preview.roles.map((guessed, col): RoleName => {
      const place = places.get(preview.names[col]);
      if (place === undefined || (isSkipped(old, place) && !isSkipped(preview, col))) return guessed;
      return isSkipped(preview, col) && !isSkipped(old, place) ? "ignore" : old.roles[place];
    });
    tables[source] = { names: preview.names, roles };
  }
  const others = same.length === sources.length ? onlyChoices(before.choices, BESIDE_ROLES) : {};
  const choices = { ...others, ...choicesFor(tables, others.categories) };
  // A join needs an id in every table.
  return Object.values(tables).every(({ roles }) => roles.includes("id"))
    ? choices
    : { ...choices, "id-column": "" };
}
