/** Which components the verdict cannot tell from chance. */

export function standsOut({ p }: { p: number }): boolean {
  return p <= 0.05 + 1e-12;
}

/** Counted from 0. */
export function componentsAtChance({ components }: { components: { p: number }[] }): number[] {
  return components.flatMap((each, j) => (standsOut(each) ? [] : j));
}

/** By the verdict, or failing that by the classical tests, each of which covers the later components too. Undefined with neither. */
export function knownAtChance(
  evidence?: { components: { p: number }[] },
  wilks?: { p: number }[],
): number[] | undefined {
  if (evidence) return componentsAtChance(evidence);
  return wilks?.flatMap((_, j) => (wilks.slice(0, j + 1).every(standsOut) ? [] : j));
}

/** Never as a string of zeros. */
export function formatP(p: number): string {
  return p >= 0.001 ? p.toFixed(3) : p >= 1e-5 ? p.toPrecision(1) : "< 0.00001";
}
