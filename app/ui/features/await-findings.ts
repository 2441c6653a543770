import type { FeatureFindings } from "../../analysis/features/which-features";
import type { MethodName } from "../../methods/registry";
import { analyse } from "../explore/use-answer";

const POLL_MS = 300;

/** Waits for the slow search, and tells how far it has come. Undefined if it is cancelled. */
export async function awaitFindings(
  id: string,
  method: MethodName,
  onProgress: (share: number) => void,
): Promise<FeatureFindings | undefined> {
  const timer = setInterval(
    () =>
      analyse(id, "findingsProgress", method).then(
        (share) => onProgress(share ?? 0),
        () => {},
      ),
    POLL_MS,
  );
  try {
    return await analyse(id, "findings", method);
  } finally {
    clearInterval(timer);
  }
}
