import { useEffect, useState } from "react";
import { clamp } from "../../math/statistics";

/** Most of the learning comes early, so the first iterations are shown slowly. This is iterations a second. */
const paceAt = (iteration: number) => Math.min(60, 5 + 0.45 * iteration);

export interface Playback {
  /** An iteration, or a place between two. */
  position: number;
  playing: boolean;
  play(): void;
  /** Pauses there. */
  seek(iteration: number): void;
}

/**
 * The engine trains faster than anyone can watch, so its iterations are shown at a steady pace. `last` is the latest
 * that it has done, and `resting` is where the link says that the timeline stands.
 */
export function usePlayback(
  last: number,
  complete: boolean,
  resting: number,
  onRest: (iteration: number) => void,
): Playback {
  const [moving, setMoving] = useState<{ from: number; position: number }>();
  const playing = moving?.from === resting;

  useEffect(() => {
    if (!playing) return;
    let before = performance.now();
    let request = requestAnimationFrame(function advance(now) {
      const seconds = clamp((now - before) / 1000, 0, 0.1);
      before = now;
      setMoving(
        (was) => was && { ...was, position: Math.min(last, was.position + seconds * paceAt(was.position)) },
      );
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [playing, last]);

  function seek(iteration: number) {
    setMoving(undefined);
    onRest(Math.round(iteration));
  }

  const position = Math.min(last, playing ? moving.position : resting);
  const atEnd = complete && position === last;
  useEffect(() => {
    const timer = playing && atEnd ? setTimeout(() => seek(last)) : undefined;
    return () => clearTimeout(timer);
  });

  return {
    position,
    playing,
    seek,
    play: () => setMoving({ from: resting, position: atEnd ? 0 : position }),
  };
}
