import { useEffect, useEffectEvent, useState } from "react";
import { clamp } from "../../math/statistics";

/** Most of the learning comes early, so the first iterations are shown slowly. This is iterations a second. */
const paceAt = (iteration: number) => Math.min(60, 5 + 0.45 * iteration);

const LINK_SECONDS = 0.4;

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
  // The link follows the playback a few times a second, and a moment behind. Any other place in it ends the playback.
  const [moving, setMoving] = useState<{ linked: [before: number, latest: number]; position: number }>();
  const playing = moving !== undefined && moving.linked.includes(resting);
  const latest = playing ? moving.linked[1] : undefined;
  const follow = useEffectEvent(onRest);
  useEffect(() => void (latest !== undefined && follow(latest)), [latest]);

  useEffect(() => {
    if (!playing) return;
    let before = performance.now();
    let request = requestAnimationFrame(function advance(now) {
      const seconds = clamp((now - before) / 1000, 0, 0.1);
      before = now;
      setMoving((was) => {
        if (!was) return was;
        const position = Math.min(last, was.position + seconds * paceAt(was.position));
        const isDue = Math.abs(position - was.linked[1]) > LINK_SECONDS * paceAt(position);
        return { position, linked: isDue ? [was.linked[1], Math.floor(position)] : was.linked };
      });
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
    play: () => setMoving({ linked: [resting, resting], position: atEnd ? 0 : position }),
  };
}
