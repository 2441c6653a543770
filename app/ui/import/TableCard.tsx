import { useState } from "react";
import { formatCount } from "../../common/format";
import { BOTH_VIEWS } from "../../common/pair";
import { type ViewIndex, viewsUpTo } from "../../common/views";
import type { DataOptions } from "../../data/options";
import { type BySlot, type TableName, viewIn } from "../../data/slots";
import { SETTINGS } from "../../run/settings-table";
import { Select } from "../parts/Select";
import { Choice, FileChoice, titlesIn } from "./Choice";
import { ColumnRoles } from "./ColumnRoles";
import { SheetView } from "./SheetView";
import { draft, useDraft } from "./draft-store";

const NO_FILE: BySlot<string> = { y: "Among view 1's columns", metadata: "None" };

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
  const titles = titlesIn(choices);
  // A named view's file and part are chosen in the list of views.
  const placed = slot === "metadata" || (!choices.view && (slot === "x" || slot === "y")) ? slot : undefined;
  const both = slot === "x" && !parts.y && !choices.view;
  const views: readonly ViewIndex[] | undefined =
    slot === "metadata" ? undefined : both ? BOTH_VIEWS : [viewIn(slot)];
  const title = !views ? "Sample details" : both ? "View 1 and view 2" : titles[views[0]];

  return (
    <section className="card table-card stack" aria-label={title}>
      <div className="row">
        <h3 style={views && { color: `var(--view-${views[0] + 1})` }}>{title}</h3>
        {placed && <Place slot={placed} />}
        {views && slots[slot] && <Choice name="transpose" views={views} guessing="roles" />}
        <span className="note">
          {preview
            ? `${formatCount(preview.rows)} samples × ${formatCount(preview.cols)} columns`
            : !views && "An optional table, of ids, labels, groups or covariates"}
        </span>
      </div>
      {preview && <ColumnRoles key={`${slots[slot]} ${preview.cols}`} source={slot} preview={preview} />}
      {slots[slot] && (views || sheet || failure?.slot === slot) && (
        <details open={failure?.slot === slot || skipsSome || garbled || undefined}>
          <summary>Which cells are data</summary>
          {preview && sheet && <SheetView source={slot} {...{ preview, views }} />}
          <div className="row">
            {preview?.isPicture && readingChoices(["colour"])}
            {readingChoices(["header", "decimal", "encoding"], views ?? viewsUpTo(titles.length))}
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

/** The file that a table is in, and its part. */
function Place({ slot }: { slot: "x" | "y" | "metadata" }) {
  const [{ choices, parts, pictures }, setting] = [useDraft(), `${slot}-part` as const];
  const names = parts[slot]?.filter(Boolean) ?? [];
  return (
    <>
      <FileChoice
        slot={slot}
        label={SETTINGS[slot].label}
        help={SETTINGS[slot].help}
        none={pictures ? "None" : NO_FILE[slot]}
        onChoose={(name) => draft.change({ [setting]: "" }, "roles", { [slot]: name })}
      />
      {names.length > 1 && (
        <Select
          label={SETTINGS[setting].label}
          title={SETTINGS[setting].help}
          values={["", ...names]}
          value={choices[setting] ?? ""}
          titleOf={(name) => name || "Choose a part"}
          barred={[""]}
          onChange={(name) => draft.change({ [setting]: name }, "roles")}
        />
      )}
    </>
  );
}
