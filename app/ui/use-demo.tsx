import { proxy } from "comlink";
import { type ReactNode, useEffect, useState } from "react";
import { describeFailure } from "../common/errors";
import type { Dataset } from "../data/dataset";
import { type Choices, resolveSettings } from "../run/choices";
import type { Demo } from "../worker/lessons/demos";
import { engine } from "./engine-client";

/** A slider sets off a run only once it has rested this long. */
const REST_MS = 150;
let lastId = 0;

export interface DemoState {
  /** The present run, so far. */
  live?: Demo;
  /** The last run to finish, which stays on show while the next one works, and its data. */
  done?: Demo & { data?: Dataset };
  /** What to tell the user, unless `done` is up to date. */
  status?: ReactNode;
  failed?: boolean;
}

/** Runs the engine on these settings, and again whenever they change. `data` must keep its identity between renders. */
export function useDemo(choices: Choices | undefined, data?: Dataset, withFrames = false): DemoState {
  const [attempt, setAttempt] = useState(0);
  const key = choices && JSON.stringify([choices, attempt]);
  const [state, setState] = useState<DemoState & { key?: string; data?: Dataset }>({});

  useEffect(() => {
    if (!key) return;
    const id = ++lastId;
    let wanted = true;
    const change = (next: DemoState) => wanted && setState(({ done }) => ({ done, ...next, key, data }));
    function retry() {
      void engine.downloads.loadSamples();
      setAttempt((count) => count + 1);
    }
    const failure = (error: unknown) => (
      <span className="problem">
        {describeFailure(error).message} <button onClick={retry}>Try again</button>
      </span>
    );
    const timer = setTimeout(() => {
      const onProgress = proxy((live: Demo) => void change({ live, status: "Working…" }));
      engine.demos.run(id, resolveSettings(JSON.parse(key)[0]), data, withFrames, onProgress).then(
        (done) => {
          if (done) change({ done: { ...done, data }, live: done });
          wanted = false;
        },
        (error) => change({ failed: true, status: failure(error) }),
      );
    }, REST_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
      void engine.demos.stop(id);
    };
  }, [key, data, withFrames]);

  return !key || (state.key === key && state.data === data)
    ? state
    : { done: state.done, status: "Working…" };
}
