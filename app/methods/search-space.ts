/** Pieces from which a method describes what tuning searches. */
import { toTwoDigits } from "../common/format";
import { joinViews } from "../common/views";
import type { Dimension } from "./method";

/** A setting that is a number, or one for each view. Where it is automatic, `automatic` holds what was used. */
export function numeric<Values>(
  name: keyof Values,
  range: [number, number],
  { automatic = [] as readonly number[], round = toTwoDigits } = {},
): Dimension<Values> {
  return {
    name,
    range,
    read: (settings) =>
      [settings[name]]
        .flat()
        .map((value, view) => (value === "auto" ? (automatic[view] ?? automatic[0]) : Number(value))),
    write: (values) => joinViews(values.map(round)),
  };
}

export function around(values: readonly number[], factor: number): [number, number] {
  return [Math.min(...values) / factor, Math.max(...values) * factor];
}
