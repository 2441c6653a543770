import type { ReactNode } from "react";
import "./chart.css";

export function ChartCard({
  title,
  note,
  children,
}: {
  title: string;
  note: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="card chart-card" aria-label={title}>
      <h2>{title}</h2>
      <p className="note">{note}</p>
      <div className="plot">{children}</div>
    </section>
  );
}
