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

/** One of the theme's colours in hexadecimal, since a canvas understands neither var() nor light-dark(). */
export function themeColour(name: string): string {
  const both = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  return both.match(/#\w+/g)!.at(dark.matches ? -1 : 0)!;
}
