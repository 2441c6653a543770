import { type ReactNode, useRef, useState } from "react";
import { AsTable } from "./table-form";
import "./chart.css";

export interface ChartCardProps {
  title: string;
  note: ReactNode;
  children: ReactNode;
  footer?: ReactNode;
}

export function ChartCard({ title, note, children, footer }: ChartCardProps) {
  const plot = useRef<HTMLDivElement>(null);
  const [asTable, setAsTable] = useState(false);
  async function save(format: "svg" | "png") {
    if (plot.current?.querySelector("svg"))
      await (await import("../export/chart-files")).saveChart(plot.current, title, format);
  }
  return (
    <section className="card chart-card column" aria-label={title}>
      <div className="spread">
        <h2>{title}</h2>
        <span className="save-chart">
          <button
            className="quiet"
            aria-pressed={asTable}
            title="Show the figures"
            onClick={() => setAsTable(!asTable)}
          >
            Table
          </button>
          {(["svg", "png"] as const).map((format) => (
            <button key={format} className="quiet" title="Save this chart" onClick={() => void save(format)}>
              {format.toUpperCase()}
            </button>
          ))}
        </span>
      </div>
      <p className="note">{note}</p>
      <div className="plot" ref={plot}>
        <AsTable value={asTable}>{children}</AsTable>
      </div>
      {footer}
    </section>
  );
}
