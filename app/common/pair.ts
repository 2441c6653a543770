/** One value for each of the two views. */
export type Pair<T> = readonly [T, T];

export type ViewIndex = 0 | 1;

export const VIEWS: Pair<ViewIndex> = [0, 1];

export function mapPair<T, U>(pair: Pair<T>, map: (value: T, view: ViewIndex) => U): Pair<U> {
  return [map(pair[0], 0), map(pair[1], 1)];
}
