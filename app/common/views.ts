import type { Pair } from "./pair";

/** One value for each view. The linter refuses `[a, b] = views`, which would drop a third view in silence. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- the linter knows the type by this name
export interface Views<T> extends ReadonlyArray<T> {}

/** Counted from 0. */
export type ViewIndex = number;

export const MOST_VIEWS = 8;

export function viewsUpTo(count: number): Views<ViewIndex> {
  return [...Array(count).keys()];
}

/** Every pair of so many views: 1 with 2, 1 with 3, and so on, and then 2 with 3. A list by pair has this order. */
export function pairsOf(count: number): Pair<ViewIndex>[] {
  return viewsUpTo(count).flatMap((first) =>
    viewsUpTo(count)
      .slice(first + 1)
      .map((second) => [first, second] as const),
  );
}

/** The place of two views in a list by pair, whichever is named first. */
export function placeOfPair(count: number, views: Pair<ViewIndex>): number {
  return pairsOf(count).findIndex((pair) => views.every((view) => pair.includes(view)));
}

export function twoOf<T>(views: Views<T>, [first, second]: Pair<ViewIndex> = [0, 1]): Pair<T> {
  return [views[first], views[second]];
}

export function eachPair<T>(views: Views<T>): Pair<T>[] {
  return pairsOf(views.length).map((pair) => twoOf(views, pair));
}

export function othersThan<T>(views: Views<T>, view: ViewIndex): T[] {
  return views.filter((_, each) => each !== view);
}

/** The most that two views both reach. Of just two, it is the smaller. */
export function reachedByTwo(values: Views<number>): number {
  return values.toSorted((a, b) => b - a)[1];
}

/** Two views are enough to make a link, or a false one. */
export function inTwoViews<T>(views: Views<T>, holds: (value: T) => boolean): boolean {
  return views.filter(holds).length >= 2;
}

/** A value for each of `count` views, from one for them all or from a list. A list that is too short repeats its last. */
export function forViews<T>(values: readonly T[], count: number): Views<T> {
  return viewsUpTo(count).map((view) => values[Math.min(view, values.length - 1)]);
}

/** Works on one view after another, so that their memory does not add up. */
export async function mapInTurn<T, U>(
  views: Views<T>,
  map: (value: T, view: ViewIndex) => Promise<U>,
): Promise<Views<U>> {
  const results: U[] = [];
  for (const [view, value] of views.entries()) results.push(await map(value, view));
  return results;
}

/** As a setting writes a value for each view: once if they are all alike. */
export function joinViews(values: Views<string | number>): string {
  return new Set(values).size === 1 ? String(values[0]) : values.join("/");
}

/** "both views", or else the words for more than two. */
export function bothViews(count: number, ofMore = "several views"): string {
  return ["the view", "both views"][count - 1] ?? ofMore;
}

/** The text of a setting that has a value for each view, with one view's changed. */
export function withViewValue(
  values: Views<string | number>,
  view: ViewIndex,
  value: string | number,
): string {
  return values.with(view, value).join("/");
}

/** An object for the JSON, with each view's value under its key. */
export function byKey<T>(keys: Views<string>, values: Views<T>): Record<string, T> {
  return Object.fromEntries(keys.map((key, view) => [key, values[view]]));
}
