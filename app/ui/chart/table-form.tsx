import { createContext } from "react";
import { FigureTable } from "../../figures/FigureTable";

/** Whether the chart's card has been asked for its figures in place of the picture. */
export const AsTable = createContext(false);

export function TableForm({ header, rows }: { header: string[]; rows: (string | number | undefined)[][] }) {
  const text = (cell: string | number | undefined) =>
    typeof cell === "number" ? Number(cell.toPrecision(4)) : (cell ?? "–");
  return (
    <div className="figures table-form fill" tabIndex={0} role="group" aria-label="The chart's figures">
      <FigureTable title="Figures" header={header} rows={rows.map((row) => row.map(text))} />
    </div>
  );
}
