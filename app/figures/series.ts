export interface Series {
  label: string;
  /** One of the theme's colours. */
  colour: string;
  /** For training rows. Held-out rows are solid. */
  dashed?: boolean;
  /** The line to watch: thicker, with a dot at its head. */
  leading?: boolean;
  points: [x: number, y: number][];
  /** The lower and upper edges of a shaded band. */
  band?: Series["points"][];
  /** The x of each point that is marked with a cross. */
  crossed?: number[];
}

/** Each component's correlation, or their running total. */
export function byComponent(correlations: number[] | null | undefined, running: boolean): Series["points"] {
  let total = 0;
  return correlations?.map((value, index) => [index + 1, running ? (total += value) : value]) ?? [];
}
