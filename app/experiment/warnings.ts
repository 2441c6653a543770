import type { Plan } from "./plan";
import type { Settings } from "./settings-table";

/** Why a run found fewer components than were asked for, and what would bring more. */
export function fewerComponents(found: number, { method, k }: Settings, plan: Plan): string {
  const capped = `k is capped at ${found}, not ${k}`;
  if (found === plan.k) return `${capped}: there are too few training rows for more.`;
  if (method === "cca")
    return `${capped}: on the training rows, the views vary in no more directions than that.`;
  if (method === "kcca")
    return `${capped}: the kernel finds no more correlated directions. Try more landmarks, a narrower bandwidth or a higher degree.`;
  const narrowest = Math.min(...plan.networks.flat().map(({ outputs }) => outputs));
  const advice =
    narrowest < plan.k
      ? "Widen the narrowest hidden layer to get more."
      : "If the networks have collapsed, try less weight decay, fewer layers or another initial gain.";
  return `${capped}: on the training rows, the networks' outputs vary in no more directions than that. ${advice}`;
}
