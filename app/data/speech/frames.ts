/** Both views of speech share one grid: frame t covers 25 ms from t · 10 ms. */
export const HOP_SECONDS = 0.01;
export const FRAME_SECONDS = 0.025;

export function frameCentre(frame: number): number {
  return frame * HOP_SECONDS + FRAME_SECONDS / 2;
}

export function frameName(utterance: string, frame: number): string {
  return `${utterance} ${frameCentre(frame).toFixed(4)} s`;
}

/** The time in a frame's name, if it belongs to this utterance. */
export function timeIn(utterance: string, name: string): number | undefined {
  const [, own, seconds] = /^(.*) (\d+\.\d+) s$/s.exec(name) ?? [];
  return own === utterance ? Number(seconds) : undefined;
}
