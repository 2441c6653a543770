import { type Remote, wrap } from "comlink";
import type { Engine, EngineEvent } from "../worker/engine";

const listeners: ((event: EngineEvent) => void)[] = [];

export function onEngineEvent(listener: (event: EngineEvent) => void): void {
  listeners.push(listener);
}

export const engine = startEngine((event) => listeners.forEach((listener) => listener(event)));

function startEngine(onEvent: (event: EngineEvent) => void): Remote<Engine> {
  const worker = new Worker(new URL("../worker/engine.worker.ts", import.meta.url), {
    type: "module",
    name: document.baseURI,
  });
  worker.addEventListener("message", ({ data }: MessageEvent<{ event?: EngineEvent }>) => {
    if (data.event) onEvent(data.event);
  });
  worker.addEventListener("error", () => {
    const message = "The lab's engine did not start. Check the connection, and reload the page.";
    onEvent({ type: "backend", backend: { failure: { kind: "unexpected", message } } });
  });
  return wrap<Engine>(worker);
}
