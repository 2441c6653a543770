/** A component can be negated in all the views at once, so a later fit's signs are made to follow an earlier one's. */
import type { Views } from "../common/views";
import { type Matrix, columnDots, withColumns } from "../math/matrix";

/**
 * The views that decide a sign. Whichever two share a component, one of them is among these. Each is compared only with
 * itself, so that the choice knows nothing of how well the views agree.
 */
export function signingViews<T>(views: Views<T>): T[] {
  return views.slice(0, -1);
}

/** −1 for each column of `later` that opposes the same column of `earlier`. */
export function signsFollowing(earlier: Matrix, later: Matrix): Float64Array {
  return columnDots(later, withColumns(earlier, later.cols)).map((each) => (each < 0 ? -1 : 1));
}
