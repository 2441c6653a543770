export interface Series {
  label: string;
  /** One of the theme's colours. */
  colour: "deep" | "linear" | "earlier" | "view-1" | "view-2";
  /** For training rows. Held-out rows are solid. */
  dashed?: boolean;
  /** The line to watch: thicker, with a dot at its head. */
  leading?: boolean;
  points: [x: number, y: number][];
}
