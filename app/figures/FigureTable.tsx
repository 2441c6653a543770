import type { ReactNode } from "react";

interface FigureTableProps {
  title: string;
  header: ReactNode[];
  rows: ReactNode[][];
}

/** The first cell of each row names it, and the rest are figures. */
export function FigureTable({ title, header: [corner, ...titles], rows }: FigureTableProps) {
  return (
    <table aria-label={title}>
      <thead>
        <tr>
          <th>{corner}</th>
          <NumberCells as="th" cells={titles} />
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            <NumberCells cells={cells} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Figures, or their columns' titles, set to the right. */
export function NumberCells({ cells, as: Cell = "td" }: { cells: ReactNode[]; as?: "td" | "th" }) {
  return cells.map((cell, col) => (
    <Cell key={col} className="number">
      {cell}
    </Cell>
  ));
}
