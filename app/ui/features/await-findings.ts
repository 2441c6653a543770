import type { FeatureFindings } from "../../analysis/features/which-features";
import type { MethodName } from "../../methods/registry";
import { analyse } from "../explore/use-answer";

const POLL_MS = 300;

/** Waits for the slow search, and tells how far it has come. Undefined if it is cancelled. */
export function awaitFindings(
  id: string,
  method: MethodName,
  onProgress: (share: number) => void,
): Promise<FeatureFindings | undefined> {
  const poll = async () => onProgress((await analyse(id, "findingsProgress", method)) ?? 0);
  const timer = setInterval(() => poll().catch(() => {}), POLL_MS);
  return analyse(id, "findings", method).finally(() => clearInterval(timer));
}
