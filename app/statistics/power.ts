/** How strong a link a test could have missed: the true correlation that it finds 4 times in 5. These are approximations. */
import type { Pair } from "../common/pair";

/** So many standard errors above the critical value, an estimate passes it 4 times in 5. */
const MARGIN = 0.84;

function leastThatPasses(passes: (link: number) => boolean): number {
  return Array.from({ length: 99 }, (_, step) => (step + 1) / 100).find(passes) ?? 1;
}

/** For the largest canonical correlation of all the rows. A sample overstates it, by as much as Bao, Hu, Pan and Zhou (2019) give. */
export function missedByRefit(critical: number, rows: number, features: Pair<number>): number {
  const [a, b] = features.map((count) => count / rows);
  return leastThatPasses((link) => {
    const square = link ** 2;
    const found = Math.sqrt(((square * (1 - a) + a) * (square * (1 - b) + b)) / square);
    const standsApart = square ** 2 > (a * b) / ((1 - a) * (1 - b));
    return standsApart && found - (MARGIN * (1 - square)) / Math.sqrt(rows) >= critical;
  });
}

/** For a test on `tested` rows. Directions that were learned from `fitted` rows are not quite the true ones, and correlate less. */
export function missedOnHeldOut(
  critical: number,
  { tested, fitted }: { tested: number; fitted: number },
  features: Pair<number>,
): number {
  return leastThatPasses((link) => {
    const [a, b] = features.map((count) => 1 + ((count - 1) * (1 - link ** 2)) / link ** 2 / fitted);
    const found = link / Math.sqrt(a * b);
    return found - (MARGIN * (1 - found ** 2)) / Math.sqrt(tested) >= critical;
  });
}
