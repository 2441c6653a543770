import type { ReactNode } from "react";

/** The first cell of each row names it, and the rest are figures. */
export function FigureTable({
  title,
  header,
  rows,
}: {
  title: string;
  header: string[];
  rows: ReactNode[][];
}) {
  return (
    <table aria-label={title}>
      <thead>
        <tr>
          {header.map((cell, col) => (
            <th key={col} className={col > 0 ? "number" : undefined}>
              {cell}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, col) => (
              <td key={col} className="number">
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
