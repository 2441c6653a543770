import { LabError } from "../../common/errors";

/** Small values that outlast a visit, and can be worked out again. Either call may fail. */
export interface Cache {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
}

/** How a host, browser or Node, reaches a GPU. */
export interface GpuHost {
  cache: Cache;
  /** Undefined where there is no WebGPU at all. It rejects if there is one that will not load. */
  gpu(): Promise<GPU | undefined>;
  /** True where the host can tell, without loading WebGPU, that there is no hardware for it. */
  lacksGpu?: boolean;
  /** What the user can do about a missing API or adapter on this host. */
  gpuAdvice: string;
  /** Firefox notices a finished readback only when it next polls, every 100 ms, or when work is submitted. */
  pollsSlowly?: boolean;
}

export async function findAdapter(host: GpuHost): Promise<GPUAdapter> {
  const gpu = await host.gpu();
  if (!gpu) throw new LabError("no-webgpu", `WebGPU is not available here. ${host.gpuAdvice}`);
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw new LabError(
      "no-adapter",
      `WebGPU is present, but it found no graphics adapter. ${host.gpuAdvice}`,
    );
  }
  return adapter;
}

export function describeAdapter({ info }: GPUAdapter): string {
  return info.description || [info.vendor, info.architecture].filter(Boolean).join(" ") || "unnamed adapter";
}

/** Whether the adapter only imitates a GPU on the processor. Not every such driver admits to being a fallback. */
export function isSoftware({ info }: GPUAdapter): boolean {
  const names = `${info.architecture} ${info.device} ${info.description}`;
  return info.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render|software/i.test(names);
}

function outOfMemory(): LabError {
  return new LabError(
    "out-of-memory",
    "The GPU ran out of memory. Use narrower layers or fewer training rows, or close other programs that use it.",
  );
}

/** WebGPU reports trouble late and out of band. This gathers it, so that no result is trusted after a failure. */
export class DeviceHealth {
  private failure: Error | undefined;
  private readonly verdicts = new Set<Promise<unknown>>();

  constructor(private readonly device: GPUDevice) {
    void device.lost.then(() => {
      this.failure = new LabError(
        "device-lost",
        "The connection to the GPU was lost. This happens when its driver restarts or the computer sleeps.",
      );
    });
    // Safari never calls `onuncapturederror`, but it does call listeners.
    device.addEventListener("uncapturederror", ({ error }) => this.record(error));
  }

  get failed(): boolean {
    return this.failure !== undefined;
  }

  get largestBinding(): number {
    return this.device.limits.maxStorageBufferBindingSize;
  }

  allocate(size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    if (size > this.largestBinding) throw outOfMemory();
    return this.watch(["out-of-memory"], () => this.device.createBuffer({ size, usage }));
  }

  /** Asks for these kinds of error in so many words, which works even where no event is sent. */
  watch<T>(kinds: GPUErrorFilter[], work: () => T): T {
    for (const kind of kinds) this.device.pushErrorScope(kind);
    const result = work();
    const verdict: Promise<unknown> = Promise.allSettled(
      kinds.map(async () => this.record(await this.device.popErrorScope())),
    ).then(() => this.verdicts.delete(verdict));
    this.verdicts.add(verdict);
    return result;
  }

  private record(error: GPUError | null): void {
    // Running out of memory replaces the validation errors that follow from using a buffer that was never made.
    if (error instanceof GPUOutOfMemoryError) this.failure = outOfMemory();
    else if (error)
      this.failure ??= new LabError(
        "gpu-fault",
        `The GPU refused some of the lab's work, so nothing that it gave is used. Use the CPU back end. Its driver said: ${error.message.trim().slice(0, 400)}`,
      );
  }

  /** The result of some GPU work, unless anything has failed. Then it throws the cause. */
  async trust<T>(work: Promise<T>): Promise<T> {
    const [outcome] = await Promise.allSettled([work, ...this.verdicts]);
    // The work that a lost device interrupts can be rejected before the loss is announced.
    if (outcome.status === "rejected" && !this.failure) {
      await Promise.race([this.device.lost, new Promise((resolve) => setTimeout(resolve, 500))]);
    }
    if (this.failure) throw this.failure;
    return work;
  }
}
