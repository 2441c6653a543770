import { useState } from "react";
import { formatCount } from "../../common/format";
import { type ViewIndex, VIEWS } from "../../common/pair";
import type { TableName } from "../../data/columns/roles";
import type { DataOptions } from "../../data/options";
import { SETTINGS } from "../../run/settings-table";
import { Select } from "../parts/Select";
import { Choice, FileChoice } from "./Choice";
import { ColumnRoles } from "./ColumnRoles";
import { draft, useDraft } from "./draft-store";
import { SheetView } from "./SheetView";

const NO_FILE = { x: undefined, y: "Among view 1's columns", metadata: "None" };

/** Controls for how a table is read. A change to any of them calls for a new guess at the columns' roles. */
const readingChoices = (names: (keyof DataOptions)[], views?: readonly ViewIndex[]) =>
  names.map((name) => <Choice key={name} {...{ name, views }} guessing="roles" />);

/** One table: where it comes from, how it is read, and its columns. */
export function TableCard({ slot }: { slot: TableName }) {
  const { slots, choices, parts, previews, failure } = useDraft();
  const preview = previews[slot];
  const sheet = preview?.sheet;
  // It stays open once it has had something to show, so that undoing a guess does not fold it away.
  const [skipsSome, setSkipsSome] = useState(false);
  if (!skipsSome && sheet && sheet.skippedLines.length + sheet.skippedColumns.length > 0) setSkipsSome(true);
  const garbled = sheet?.rows.some(({ cells }) => cells.some((cell) => cell.includes("\ufffd")));
  const partSetting = `${slot}-part` as const;
  const both = slot === "x" && !parts.y;
  const views: readonly ViewIndex[] | undefined =
    slot === "metadata" ? undefined : both ? VIEWS : [slot === "x" ? 0 : 1];
  const title = views ? `View ${views.map((view) => view + 1).join(" and view ")}` : "Sample details";
  const partNames = parts[slot]?.filter(Boolean) ?? [];

  return (
    <section className={`card table-card stack table-${slot}`} aria-label={title}>
      <div className="row">
        <h3>{title}</h3>
        <FileChoice
          slot={slot}
          none={NO_FILE[slot]}
          onChoose={(name) => draft.change({ [partSetting]: "" }, "roles", { [slot]: name })}
        />
        {partNames.length > 1 && (
          <Select
            label={SETTINGS[partSetting].label}
            title={SETTINGS[partSetting].help}
            values={["", ...partNames]}
            value={choices[partSetting] ?? ""}
            titleOf={(name) => name || "Choose a part"}
            barred={[""]}
            onChange={(name) => draft.change({ [partSetting]: name }, "roles")}
          />
        )}
        {views && slots[slot] && <Choice name="transpose" views={views} guessing="roles" />}
        <span className="note">
          {preview
            ? `${formatCount(preview.rows)} samples × ${formatCount(preview.cols)} columns`
            : !views && "An optional third table, of ids, labels, groups or covariates"}
        </span>
      </div>
      {preview && <ColumnRoles key={`${slots[slot]} ${preview.cols}`} source={slot} preview={preview} />}
      {slots[slot] && (views || sheet || failure?.slot === slot) && (
        <details open={failure?.slot === slot || skipsSome || garbled || undefined}>
          <summary>Which cells are data</summary>
          {preview && sheet && <SheetView source={slot} {...{ preview, views }} />}
          <div className="row">
            {readingChoices(["header", "decimal", "encoding"], views ?? VIEWS)}
            {readingChoices(
              views ? ["skip-rows", "skip-columns", "long-table"] : ["metadata-skip-rows"],
              views,
            )}
          </div>
        </details>
      )}
    </section>
  );
}
