import type { ViewIndex } from "../../common/views";
import { formatPositions } from "../../data/files/positions";
import type { DataOptions } from "../../data/options";
import type { TableName } from "../../data/slots";
import type { Preview } from "../../data/sources/preview";
import { steps } from "../../figures/axis";
import type { Choices } from "../../run/choices";
import { Select } from "../parts/Select";
import { withText } from "./Choice";
import { setRole } from "./ColumnRoles";
import { draft, useDraft } from "./draft-store";

type Role = "data" | "header" | "skipped" | "names";

const ROW_ROLES: Role[] = ["data", "header", "skipped"];
const ROLE_WORDS: Record<Role, string> = { data: "Data", header: "Header", skipped: "Skip", names: "Names" };

/** Sets a setting for these views, and leaves the other views' values as they are. */
function choiceFor(name: keyof DataOptions, views: readonly ViewIndex[] | undefined, text: string): Choices {
  return { [name]: withText(name, useDraft.getState().choices[name] ?? "auto", text, views) };
}

const listOf = (positions: number[]) =>
  formatPositions([...new Set(positions)].sort((a, b) => a - b).map((each) => each - 1)) || "none";

interface SheetViewProps {
  source: TableName;
  preview: Preview;
  views?: readonly ViewIndex[];
}

/** The file as it lies, with what each row and column is taken for. Without `views`, it holds the sample details. */
export function SheetView({ source, preview, views }: SheetViewProps) {
  const { rows, headerLine, skippedLines, skippedColumns, namesColumn } = preview.sheet!;
  const columns = steps(1, Math.max(...rows.map(({ cells }) => cells.length)));
  const idColumn = preview.transposed ? namesColumn : preview.roles.indexOf("id") + 1;
  const rowRole = (line: number): Role =>
    line === headerLine ? "header" : skippedLines.includes(line) ? "skipped" : "data";
  const columnRole = (col: number): Role =>
    skippedColumns.includes(col) ? "skipped" : col === idColumn ? "names" : "data";

  function setRow(line: number, role: Role) {
    const others = skippedLines.filter((each) => each !== line);
    const above = role === "header" && line > 1 ? steps(1, line - 1) : [];
    const list = listOf(role === "skipped" ? [...others, line] : [...above, ...others]);
    const header = role === "header" ? "yes" : role === "data" && line === headerLine ? "no" : undefined;
    const skipping = views ? choiceFor("skip-rows", views, list) : { "metadata-skip-rows": list };
    const movesHeader = header !== undefined || line <= (headerLine ?? 0);
    draft.change(
      { ...skipping, ...(header && choiceFor("header", views, header)) },
      movesHeader ? "roles" : "nothing",
    );
  }

  function setColumn(col: number, role: Role) {
    if (role === "names") return setRole(source, [col - 1], "id");
    const others = skippedColumns.filter((each) => each !== col);
    draft.change(
      choiceFor("skip-columns", views!, listOf(role === "skipped" ? [...others, col] : others)),
      preview.transposed ? "nothing" : "roles",
    );
  }

  const titleOf = (role: Role) => (role === "names" && !preview.transposed ? "Ids" : ROLE_WORDS[role]);
  const menu = (label: string, value: Role, roles: Role[], onChange: (role: Role) => void) => (
    <Select {...{ label, value, onChange, titleOf }} values={[...new Set([...roles, value])]} />
  );
  const columnRoles: Role[] = preview.transposed ? ["data", "skipped"] : ["data", "names", "skipped"];
  return (
    <div className="preview sheet" tabIndex={0} role="group" aria-label="The file as it lies">
      <table>
        {views && (
          <thead>
            <tr>
              <td />
              {columns.map((col) => (
                <td key={col}>
                  {menu(`Column ${col} is`, columnRole(col), columnRoles, (role) => setColumn(col, role))}
                </td>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.map(({ line, cells }, index) => (
            <tr
              key={line}
              className={`${rowRole(line)} ${line > (rows[index - 1]?.line ?? line) + 1 ? "after-gap" : ""}`}
            >
              <td className="line">
                <small>{line}</small>{" "}
                {menu(`Row ${line} is`, rowRole(line), ROW_ROLES, (role) => setRow(line, role))}
              </td>
              {columns.map((col) => (
                <td key={col} className={columnRole(col)} title={cells[col - 1]}>
                  {cells[col - 1]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
