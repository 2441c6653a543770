export const MOST_MEGAPIXELS = 64;

/** A decoded picture, as it is stored. */
export interface Pixels {
  width: number;
  height: number;
  /** As Exif numbers them. */
  orientation: number;
  /** Whether it has more than 256 levels. */
  isDeep?: boolean;
  /** Red, green, blue and opacity at a place, each from 0 to 255, are written into `out`. */
  read(x: number, y: number, out: number[]): void;
}
