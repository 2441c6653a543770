import { useState } from "react";

/** Copies text, and gives a moment's word on how that went. */
export function useCopy(
  otherwise: string,
): [outcome: string | undefined, copy: (text: string) => Promise<void>] {
  const [outcome, setOutcome] = useState<string>();
  async function copy(text: string) {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome(otherwise);
    }
    setTimeout(() => setOutcome(undefined), 2500);
  }
  return [outcome, copy];
}
