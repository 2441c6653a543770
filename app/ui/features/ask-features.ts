import type { Explorer } from "../../analysis/explorer";
import type { FeatureFindings, WhichFeatures } from "../../analysis/features/which-features";
import type { MethodName } from "../../methods/registry";
import { session } from "../engine-client";
import { useAnswer } from "../explore/use-answer";

type Asked = Parameters<Explorer["ofFeatures"]>;
type Answer<Name extends keyof WhichFeatures> = Awaited<ReturnType<WhichFeatures[Name]>> | undefined;

/** A question about the features of one method of the run with this `id`. */
export function askFeatures<Name extends keyof WhichFeatures>(
  id: string,
  method: MethodName,
  name: Name,
  ...args: Parameters<WhichFeatures[Name]>
) {
  return session.ask(id, "ofFeatures", ...([method, name, ...args] as unknown as Asked)) as Promise<
    Answer<Name>
  >;
}

export function useOfFeatures<Name extends keyof WhichFeatures>(
  method: MethodName,
  name: Name,
  ...args: Parameters<WhichFeatures[Name]>
) {
  return useAnswer("ofFeatures", ...([method, name, ...args] as unknown as Asked)) as Answer<Name>;
}

const POLL_MS = 300;

/** Waits for the slow search, and tells how far it has come. Undefined if it is cancelled. */
export async function awaitFindings(
  id: string,
  method: MethodName,
  onProgress: (share: number) => void,
): Promise<FeatureFindings | undefined> {
  const timer = setInterval(
    () =>
      askFeatures(id, method, "progress").then(
        (share) => onProgress(share ?? 0),
        () => {},
      ),
    POLL_MS,
  );
  try {
    return await askFeatures(id, method, "findings");
  } finally {
    clearInterval(timer);
  }
}
