/** One value for each of two views: the paper's two, or two that are chosen from several. */
export type Pair<T> = readonly [T, T];

export const BOTH_VIEWS: Pair<0 | 1> = [0, 1];

export function mapPair<T, U>(pair: Pair<T>, map: (value: T, side: 0 | 1) => U): Pair<U> {
  return [map(pair[0], 0), map(pair[1], 1)];
}
