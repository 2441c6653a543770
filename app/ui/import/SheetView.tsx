import { type ViewIndex, VIEWS } from "../../common/pair";
import type { TableName } from "../../data/columns/roles";
import { formatPositions } from "../../data/files/positions";
import type { Preview } from "../../data/sources/preview";
import { type Choices, formatSetting, parseSetting } from "../../run/choices";
import { steps } from "../Slider";
import { setRole } from "./ColumnRoles";
import { draft, useDraft } from "./draft-store";

type Role = "data" | "header" | "skipped" | "names";

const ROLE_WORDS: Record<Role, string> = { data: "Data", header: "Header", skipped: "Skip", names: "Names" };

/** Sets a setting for these views, and leaves the other view's value as it is. */
function forViews(
  name: "skip-rows" | "skip-columns" | "header",
  views: readonly ViewIndex[],
  text: string,
): Choices {
  const [first, second = first] = (useDraft.getState().choices[name] ?? "auto").split("/");
  return {
    [name]: formatSetting(
      name,
      parseSetting(
        name,
        [first, second].map((old, view) => (views.includes(view as ViewIndex) ? text : old)).join("/"),
      ),
    ),
  };
}

const listOf = (positions: number[]) =>
  formatPositions([...new Set(positions)].sort((a, b) => a - b).map((each) => each - 1)) || "none";

/** The file as it lies, with what each row and column is taken for. Without `views`, it is the third table. */
export function SheetView({
  source,
  preview,
  views,
}: {
  source: TableName;
  preview: Preview;
  views?: readonly ViewIndex[];
}) {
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
    const skipping = views ? forViews("skip-rows", views, list) : { "metadata-skip-rows": list };
    const movesHeader = header !== undefined || line <= (headerLine ?? 0);
    draft.change(
      { ...skipping, ...(header && forViews("header", views ?? VIEWS, header)) },
      movesHeader ? "roles" : "nothing",
    );
  }

  function setColumn(col: number, role: Role) {
    if (role === "names") return setRole(source, [col - 1], "id");
    const others = skippedColumns.filter((each) => each !== col);
    draft.change(
      forViews("skip-columns", views!, listOf(role === "skipped" ? [...others, col] : others)),
      preview.transposed ? "nothing" : "roles",
    );
  }

  const menu = (label: string, value: Role, roles: Role[], onChoose: (role: Role) => void) => (
    <select aria-label={label} value={value} onChange={({ target }) => onChoose(target.value as Role)}>
      {[...new Set([...roles, value])].map((role) => (
        <option key={role} value={role}>
          {role === "names" && !preview.transposed ? "Ids" : ROLE_WORDS[role]}
        </option>
      ))}
    </select>
  );
  return (
    <div className="preview sheet" tabIndex={0} role="group" aria-label="The file as it lies">
      <table>
        {views && (
          <thead>
            <tr>
              <td />
              {columns.map((col) => (
                <td key={col}>
                  {menu(
                    `Column ${col} is`,
                    columnRole(col),
                    preview.transposed ? ["data", "skipped"] : ["data", "names", "skipped"],
                    (role) => setColumn(col, role),
                  )}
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
                {menu(`Row ${line} is`, rowRole(line), ["data", "header", "skipped"], (role) =>
                  setRow(line, role),
                )}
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
