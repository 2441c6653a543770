/** Both views of speech share one grid: frame t covers 25 ms from t · 10 ms. */
export const HOP_SECONDS = 0.01;
export const FRAME_SECONDS = 0.025;

/** The lips, four on the tongue, and two on the jaw. */
export const PELLET_NAMES = ["UL", "LL", "T1", "T2", "T3", "T4", "MNI", "MNM"].flatMap((pellet) => [
  `${pellet} x`,
  `${pellet} y`,
]);

export function frameCentre(frame: number): number {
  return frame * HOP_SECONDS + FRAME_SECONDS / 2;
}

export function frameName(utterance: string, frame: number): string {
  return `${utterance} ${frameCentre(frame).toFixed(4)} s`;
}

/** The time in a frame's name, if it belongs to this utterance. */
export function timeIn(utterance: string, name: string): number | undefined {
  const [, ofFrame, seconds] = /^(.*) (\d+\.\d+) s$/s.exec(name) ?? [];
  return ofFrame === utterance ? Number(seconds) : undefined;
}
