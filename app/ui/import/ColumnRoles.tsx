import { useState, type FormEvent } from "react";
import { formatCount } from "../../common/format";
import { findColumns, splitList } from "../../data/columns/column-lists";
import {
  choicesFor,
  isFeature,
  isSingle,
  ROLE_NAMES,
  withRole,
  type RoleName,
} from "../../data/columns/role-names";
import type { TableName } from "../../data/slots";
import type { Preview } from "../../data/sources/preview";
import { nameOf } from "../../figures/words";
import { Select } from "../parts/Select";
import { draft, useDraft } from "./draft-store";

const PAGE = 8;

export function setRole(source: TableName, columns: number[], role: RoleName): void {
  const previews = withRole(useDraft.getState().previews, source, columns, role);
  draft.showRoles(previews);
  draft.change(choicesFor(previews, useDraft.getState().choices.categories));
}

/** A table's first rows, a page of columns at a time, with each column's role. */
export function ColumnRoles({ source, preview }: { source: TableName; preview: Preview }) {
  const { cols, names, roles, cells } = preview;
  const twoTables = useDraft(({ parts }) => parts.y !== undefined);
  const views =
    source === "metadata"
      ? []
      : preview.viewName
        ? ["feature"]
        : source === "y"
          ? ["view 2"]
          : twoTables
            ? ["view 1"]
            : ["view 1", "view 2"];
  const offered = ROLE_NAMES.filter((role) => !isFeature(role) || views.includes(role));
  const [first, setFirst] = useState(0);
  const shown = Array.from({ length: Math.min(PAGE, cols - first) }, (_, index) => first + index);
  const roleClass = (col: number) => `role-${roles[col].replace(" ", "-")}`;
  const last = Math.max(0, cols - PAGE);
  const turn = (label: string, sign: string, to: number) => (
    <button aria-label={label} title={label} disabled={to === first} onClick={() => setFirst(to)}>
      {sign}
    </button>
  );

  return (
    <>
      <div className="preview">
        <table>
          <thead>
            <tr>
              {shown.map((col) => (
                <th key={col} className={roleClass(col)}>
                  <span title={names[col]}>
                    <small>{col + 1}</small> {names[col]}
                  </span>
                  <Select
                    label={`Role of ${names[col]}`}
                    values={offered}
                    value={roles[col]}
                    titleOf={nameOf}
                    onChange={(role) => setRole(source, [col], role)}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {cells[0].map((_, row) => (
              <tr key={row}>
                {shown.map((col) => (
                  <td key={col} className={roleClass(col)}>
                    {cells[col]?.[row]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="row range">
        <RangeForm source={source} preview={preview} roles={offered} />
        {cols > PAGE && (
          <span className="row note">
            {formatCount(first + 1)}–{formatCount(first + shown.length)} of {formatCount(cols)}
            {turn("First columns", "«", 0)}
            {turn("Previous columns", "‹", Math.max(0, first - PAGE))}
            {turn("Next columns", "›", Math.min(last, first + PAGE))}
            {turn("Last columns", "»", last)}
          </span>
        )}
      </div>
    </>
  );
}

function RangeForm({ source, preview, roles }: { source: TableName; preview: Preview; roles: RoleName[] }) {
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<RoleName>();
  const [problem, setProblem] = useState<string>();
  const role = roles.find((each) => each === chosen) ?? roles[0];

  function submit(event: FormEvent) {
    event.preventDefault();
    const items = splitList(text);
    const unknown = items.find((item) => findColumns(preview, item).length === 0);
    const columns = items.flatMap((item) => findColumns(preview, item));
    if (unknown !== undefined) return setProblem(`There is no column "${unknown}".`);
    if (isSingle(role) && columns.length > 1) return setProblem(`Only one column can be the ${role}.`);
    setProblem(undefined);
    setRole(source, columns, role);
  }
  return (
    <form className="row" onSubmit={submit}>
      <label className="choice" title="Names, or positions and ranges, separated by commas">
        Columns
        <input value={text} placeholder="2-5,9" onChange={({ target }) => setText(target.value)} />
      </label>
      <Select
        label="Role for these columns"
        values={roles}
        value={role}
        onChange={setChosen}
        titleOf={nameOf}
      />
      <button disabled={text.trim() === ""}>Set</button>
      {problem && <span className="problem">{problem}</span>}
    </form>
  );
}
