/** Which components the verdict cannot tell from chance. */

export function standsOut({ p }: { p: number }): boolean {
  return p <= 0.05 + 1e-12;
}

/** Counted from 0. */
export function componentsAtChance({ components }: { components: { p: number }[] }): number[] {
  return components.flatMap((each, j) => (standsOut(each) ? [] : j));
}
