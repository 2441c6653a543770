import { useSyncExternalStore } from "react";

const dark = matchMedia("(prefers-color-scheme: dark)");

function subscribe(onChange: () => void): () => void {
  dark.addEventListener("change", onChange);
  return () => dark.removeEventListener("change", onChange);
}

/** A canvas does not follow the theme by itself, so whatever paints one asks for this. */
export function useDarkTheme(): boolean {
  return useSyncExternalStore(subscribe, () => dark.matches);
}
