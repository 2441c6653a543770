import { proxy } from "comlink";
import { useEffect, useState } from "react";
import { describeFailure } from "../../common/errors";
import type { Dataset } from "../../data/dataset";
import type { Report } from "../../run/report";
import { type Choices, resolveSettings } from "../../run/choices";
import type { Demo } from "../../worker/demos";
import { engine } from "../engine-client";

/** A slider sets off a run only once it has rested this long. */
const REST_MS = 150;
let lastId = 0;

export interface DemoState {
  /** So far. */
  live?: Report;
  /** The last run to finish, which stays on show while the next one works. */
  done?: Demo;
  /** What to tell the user, unless `done` is up to date. */
  status?: string;
}

/** Runs the engine on these settings, and again whenever they change. `data` must keep its identity between renders. */
export function useDemo(choices: Choices | undefined, data?: Dataset, withFrames = false): DemoState {
  const key = JSON.stringify(choices);
  const [state, setState] = useState<DemoState & { key?: string; data?: Dataset }>({});
  useEffect(() => {
    if (!key) return;
    const id = ++lastId;
    let wanted = true;
    const change = (next: DemoState) => wanted && setState(({ done }) => ({ done, ...next, key, data }));
    const timer = setTimeout(() => {
      const onReport = proxy(
        (live: Report) => void (live.phase !== "finished" && change({ live, status: "Working…" })),
      );
      engine.demos.run(id, resolveSettings(JSON.parse(key)), data, withFrames, onReport).then(
        (done) => {
          if (done) change({ done, live: done.report });
          wanted = false;
        },
        (error) => change({ status: describeFailure(error).message }),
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
