import { wrap } from "comlink";
import { create } from "zustand";
import type { Digit } from "../data/mnist/mnist";
import type { Speed } from "../run/speed";
import type { Engine, EngineEvent, MachineView } from "../worker/engine";
import { EMPTY_VIEW, type SessionView } from "../worker/session/session-view";

/** A copy of the session's view. Only the worker changes it. */
export const useSession = create<SessionView>(() => EMPTY_VIEW);
/** What this computer offers: its back end, its speed, and how much of MNIST it has. */
export const useMachine = create<MachineView & { samples: Digit[]; speed?: Speed }>(() => ({ samples: [] }));

const worker = new Worker(new URL("../worker/engine.worker.ts", import.meta.url), {
  type: "module",
  name: document.baseURI,
});
export const engine = wrap<Engine>(worker);
export const { session } = engine;

export function listenToEngine(): void {
  worker.addEventListener("message", ({ data: { event } }: MessageEvent<{ event?: EngineEvent }>) => {
    if (event && "session" in event) useSession.setState(event.session);
    else if (event) useMachine.setState(event.machine);
  });
  worker.addEventListener("error", () => {
    const message = "The lab's engine did not start. Check the connection, and reload the page.";
    useMachine.setState({ backend: { failure: { kind: "unexpected", message } } });
  });
}
