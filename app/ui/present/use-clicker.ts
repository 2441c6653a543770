import { useEffect } from "react";
import { create } from "zustand";

/** What a clicker's two keys do on the page that is on show. */
export interface ClickerActions {
  /** Undefined while there is nothing to go on to. */
  next?: { label: string; action(): void };
  back(): void;
}

/** The header's buttons are told only the label, so that an animation does not draw them again. */
export const useNextLabel = create<{ label?: string }>(() => ({}));

let actions: ClickerActions | undefined;

export const clicker = { next: () => actions?.next?.action(), back: () => actions?.back() };

export function useClicker(given: ClickerActions): void {
  const label = given.next?.label;
  useEffect(() => {
    actions = given;
    return () => void (actions = undefined);
  });
  useEffect(() => {
    useNextLabel.setState({ label });
    return () => useNextLabel.setState({ label: undefined });
  }, [label]);
}

const ARROWS: Record<string, keyof typeof clicker> = { ArrowRight: "next", ArrowLeft: "back" };
const PAGE_KEYS: typeof ARROWS = { PageDown: "next", PageUp: "back" };

/** A text field keeps the arrows, and so does a control that was reached by the keyboard. One that was clicked does not. */
export function listenToClicker(signal: AbortSignal): void {
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), { signal });
  function onKey(event: KeyboardEvent) {
    tabbed ||= event.key === "Tab";
    const inControl = (event.target as Element).closest(
      tabbed ? "input, select, textarea, [role=application]" : "input:not([type]), textarea, .stroke-pad",
    );
    const action = PAGE_KEYS[event.key] ?? (inControl ? undefined : ARROWS[event.key]);
    if (!action || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
      return;
    event.preventDefault();
    event.stopPropagation();
    clicker[action]();
  }
  addEventListener("keydown", onKey, { signal, capture: true });
}
