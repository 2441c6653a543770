import type { Sample } from "../analysis/held-out";
import { steps } from "./axis";

const COLOURS = 10;
const STEPS = 5;

/** A colour for each sample's label, and the key to them. Many numbers get a ramp, and rare words share grey. */
export function labelColours(
  samples: Sample[],
  plain: string,
): { colourOf(index: number): string; key: [string, string][] } {
  const labels = samples.flatMap(({ label }) => label ?? []);
  const distinct = [...new Set(labels)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  if (distinct.length > COLOURS && distinct.every((label) => Number.isFinite(Number(label)))) {
    const sorted = labels.map(Number).sort((a, b) => a - b);
    const starts = steps(0, STEPS - 1).map((step) => sorted[Math.floor((step * sorted.length) / STEPS)]);
    return {
      colourOf: (index) =>
        samples[index].label === undefined
          ? "muted"
          : `ramp-${starts.findLastIndex((start) => start <= Number(samples[index].label))}`,
      key: starts.map((start, step) => [`${Number(start.toPrecision(3))}+`, `ramp-${step}`]),
    };
  }
  const colours = new Map<string | undefined, string>(
    distinct.slice(0, COLOURS).map((label, index) => [label, `label-${index}`]),
  );
  return {
    colourOf: (index) => colours.get(samples[index].label) ?? (distinct.length > 0 ? "muted" : plain),
    key: [...colours, ...(distinct.length > COLOURS ? [["others", "muted"]] : [])] as [string, string][],
  };
}
