/** Counts what goes to and from a GPU, and can slow its readbacks. Dawn or the browser must have defined WebGPU's globals. */
export function watchTraffic(latencyMs = 0) {
  const counts = { dispatches: 0, waits: 0 };
  const undo: (() => void)[] = [];
  let outstanding = 0;

  function wrap(prototype: object, name: string, around: (result: unknown) => unknown) {
    const original = Reflect.get(prototype, name);
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
      return around(original.apply(this, args));
    });
    undo.push(() => Reflect.set(prototype, name, original));
  }

  // Waits that overlap cost one round trip, and so count once.
  async function wait(promise: unknown) {
    if (outstanding++ === 0) counts.waits++;
    try {
      await promise;
      if (latencyMs > 0) await new Promise((resolve) => setTimeout(resolve, latencyMs));
    } finally {
      outstanding--;
    }
  }

  wrap(GPUComputePassEncoder.prototype, "dispatchWorkgroups", () => void counts.dispatches++);
  wrap(GPUBuffer.prototype, "mapAsync", wait);
  wrap(GPUQueue.prototype, "onSubmittedWorkDone", wait);
  return {
    async during(work: () => Promise<unknown>) {
      Object.assign(counts, { dispatches: 0, waits: 0 });
      await work();
      return { ...counts };
    },
    stop: () => undo.forEach((restore) => restore()),
  };
}
