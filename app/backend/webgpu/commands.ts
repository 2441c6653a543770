import type { Gate } from "../../common/gate";
import type { DeviceHealth } from "./device";
import type { Storage } from "./storage";

/** Windows resets a GPU that is busy for two seconds, and Pause has to wait for a submission to end. */
const SUBMISSION_MS = 100;

/** Uploads wait in memory until the GPU takes them, so this much of them is a reason to wait for it. */
const UPLOAD_BYTES = 2 ** 26;

export interface SubmissionPace {
  /** How many multiply-adds this device does in one submission's time, as last measured. */
  work: number;
  /** The shortest wait so far, which is about what a round trip costs with no work in it. */
  latencyMs: number;
}

/** Records dispatches, submits them in pieces of about 100 ms, and reads results back. */
export class Commands {
  /** Goes up with each submission. Slots of a uniform buffer can be reused once it has. */
  submissions = 0;
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  /** What has been recorded since the last wait, and when the first of it was submitted. */
  private work = 0;
  private busySince: number | undefined;
  private uploaded = 0;
  private readonly idleStaging = new Map<number, GPUBuffer[]>();

  constructor(
    private readonly context: {
      device: GPUDevice;
      health: DeviceHealth;
      pace: SubmissionPace;
      pollsSlowly: boolean;
    },
    private readonly storage: Storage,
    private readonly gate: Gate,
  ) {}

  compute(): GPUComputePassEncoder {
    return (this.pass ??= this.transfer().beginComputePass());
  }

  transfer(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.context.device.createCommandEncoder());
  }

  submit(): void {
    if (!this.encoder) return;
    const { device, health } = this.context;
    health.watch(["validation"], () => device.queue.submit([this.transfer().finish()]));
    this.encoder = undefined;
    this.busySince ??= performance.now();
    this.submissions++;
  }

  write(buffer: GPUBuffer, values: Float32Array | Uint32Array | Int32Array, offset = 0): void {
    // A write goes straight to the queue, and must not overtake what has been recorded.
    this.submit();
    this.context.device.queue.writeBuffer(buffer, offset, values as Float32Array<ArrayBuffer>);
    this.uploaded += values.byteLength;
  }

  /** Goes through the gate, and first waits for the GPU if uploads have piled up. */
  afterUpload(): Promise<void> {
    return this.uploaded < UPLOAD_BYTES ? this.gate.pass() : this.drain();
  }

  /** Counts recorded work, and says whether it is time to wait for it. */
  isFullAfter(work: number): boolean {
    this.work += work;
    return this.work >= this.context.pace.work;
  }

  /** Waits for the recorded work, learns the device's speed from it, and goes through the gate. */
  async drain(): Promise<void> {
    const { device, pace } = this.context;
    this.submit();
    const [work, start] = [this.work, this.busySince ?? performance.now()];
    await this.wait(device.queue.onSubmittedWorkDone());
    const busyMs = Math.max(0, performance.now() - start - pace.latencyMs);
    if (work > 0) pace.work = work * Math.min(8, SUBMISSION_MS / busyMs);
    await this.gate.pass();
  }

  /** Reads of one `capacity` share their staging buffers. */
  async read(source: GPUBuffer, size = source.size, offset = 0, capacity = size): Promise<Float32Array> {
    const idle = this.idleStaging.get(capacity) ?? [];
    this.idleStaging.set(capacity, idle);
    const staging =
      idle.pop() ?? this.storage.allocate(capacity, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    this.transfer().copyBufferToBuffer(source, offset, staging, 0, size);
    // Reads that are asked for together share one submission.
    await Promise.resolve();
    this.submit();
    await this.wait(staging.mapAsync(GPUMapMode.READ, 0, size));
    const values = new Float32Array(staging.getMappedRange(0, size).slice(0));
    staging.unmap();
    idle.push(staging);
    return values;
  }

  private async wait(work: Promise<unknown>): Promise<void> {
    const [{ device, health, pace, pollsSlowly }, start] = [this.context, performance.now()];
    [this.uploaded, this.work, this.busySince] = [0, 0, undefined];
    const nudge = pollsSlowly ? setInterval(() => device.queue.submit([]), 1) : undefined;
    try {
      await health.trust(work);
      pace.latencyMs = Math.min(pace.latencyMs, performance.now() - start);
    } finally {
      clearInterval(nudge);
    }
  }
}
