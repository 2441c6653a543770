import { HOP_SECONDS } from "../../data/speech/frames";

interface StripProps {
  title: string;
  times: number[];
  seconds: number;
  lines: { title: string; view: number; values: Float64Array }[];
  /** Gives each line a lane of its own. Otherwise they share one axis, in standard deviations. */
  stacked?: boolean;
}

/** Curves over time. They break where frames are missing. */
export function Strip({ title, times, seconds, lines, stacked }: StripProps) {
  function path(values: Float64Array, lane: number): string {
    const known = values.filter(Number.isFinite).sort();
    const [least, most] = stacked ? [known[0], known[known.length - 1]] : [-3.5, 3.5];
    const top = (value: number) => (most - value) / (most - least || 1);
    return times
      .map((time, i) => {
        const joined = Number.isFinite(values[i - 1]) && time - times[i - 1] < 1.5 * HOP_SECONDS;
        const y = stacked ? (lane + 2 * top(values[i])) / (lines.length + 1) : top(values[i]);
        return Number.isFinite(values[i])
          ? `${joined ? "L" : "M"}${(time / seconds).toFixed(4)} ${y.toFixed(4)}`
          : "";
      })
      .join("");
  }
  return (
    <>
      <span className="note">{title}</span>
      <svg
        role="img"
        aria-label={title}
        viewBox="0 0 1 1"
        preserveAspectRatio="none"
        height={stacked ? 110 : 44}
      >
        {lines.map(({ title, view, values }, lane) => (
          <path key={lane} d={path(values, lane)} stroke={`var(--view-${view + 1})`}>
            <title>{title}</title>
          </path>
        ))}
      </svg>
    </>
  );
}
