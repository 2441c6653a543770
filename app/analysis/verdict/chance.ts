/** Which components the verdict cannot tell from chance. */
import { pairsOf, viewsUpTo, type ViewIndex, type Views } from "../../common/views";

export function standsOut({ p }: { p: number }): boolean {
  return p <= 0.05 + 1e-12;
}

/** Counted from 0. */
export function componentsAtChance({ components }: { components: { p: number }[] }): number[] {
  return components.flatMap((each, j) => (standsOut(each) ? [] : j));
}

interface Guided {
  prediction?: { components: Views<number[]> };
}

/** For a guided run: the views in which each component follows the outcome beyond chance. */
function viewsFollowingOutcome({ prediction }: Guided = {}): ViewIndex[][] | undefined {
  const { components } = prediction ?? {};
  return components?.[0].map((_, j) =>
    viewsUpTo(components.length).filter((view) => standsOut({ p: components[view][j] })),
  );
}

/** A guided run's components count by their link with the outcome. Others go by the verdict, or failing that by the classical tests, each of which covers the later components too. Undefined with neither. */
export function knownAtChance(
  evidence?: { components: { p: number }[] } & Guided,
  wilks?: { p: number }[],
): number[] | undefined {
  const following = viewsFollowingOutcome(evidence);
  if (following) return following.flatMap((views, j) => (views.length > 0 ? [] : j));
  if (evidence) return componentsAtChance(evidence);
  return wilks?.flatMap((_, j) => (wilks.slice(0, j + 1).every(standsOut) ? [] : j));
}

/** Never as a string of zeros. */
export function formatP(p: number): string {
  return p >= 0.001 ? p.toFixed(3) : p >= 1e-5 ? p.toPrecision(1) : "< 0.00001";
}

/** Of several views: those that share each component, by being in a pair in which it stands above chance. */
export function viewsSharing(
  evidence: ({ pairs?: { p: number[] }[] } & Guided) | undefined,
  count: number,
): ViewIndex[][] | undefined {
  const { pairs } = evidence ?? {};
  return (
    viewsFollowingOutcome(evidence) ??
    pairs?.[0].p.map((_, j) => {
      const standing = pairsOf(count).filter((_, pair) => standsOut({ p: pairs[pair].p[j] }));
      return viewsUpTo(count).filter((view) => standing.some((pair) => pair.includes(view)));
    })
  );
}

export function foundLink({
  aboveChance,
  pairs = [],
}: {
  aboveChance: number;
  pairs?: { linked: boolean }[];
}): boolean {
  return aboveChance > 0 || pairs.some(({ linked }) => linked);
}

/** Counted from 0. */
export function aboveChance(evidence: Parameters<typeof knownAtChance>[0]): number[] {
  const atChance = knownAtChance(evidence);
  return [...(evidence?.components ?? []).keys()].filter((j) => !atChance?.includes(j));
}
