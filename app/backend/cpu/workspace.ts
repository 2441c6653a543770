import { entryOf } from "../../common/entry";
import type { Gate } from "../../common/gate";
import { sum } from "../../math/matrix";
import type { Batches, BatchSource, Pass, RowSource, Workspace } from "../backend";
import { hostBatches, keptIfSmall } from "../host-batches";
import { chunksOf, paddedRows, unpadRows } from "../layout";
import { readVectors, summedVectors, type Operation, type Table, type Vector } from "../operations";
import type { RemoteShare } from "./remote-share";
import { Vectors } from "./vectors";

/**
 * The threads share no memory, since most static hosts cannot set the headers that would allow it. Each owns
 * some chunks of every table for good, and only vectors cross: weights out, and sums back.
 */
export class CpuWorkspace extends Vectors implements Workspace {
  private readonly tableRows: number[] = [];
  /** The version of each vector that each thread holds. */
  private readonly sent: number[][];
  /** For each length, a vector through which a thread's part of a sum enters the heap. */
  private readonly inboxes = new Map<number, Vector>();
  /** The copy of each vector that is sent. Making a new one at every step would keep the garbage collector busy. */
  private readonly outboxes = new Map<Vector, { values: Float32Array; version: number }>();
  private passes = 0;

  constructor(
    private readonly shares: RemoteShare[],
    module: WebAssembly.Module,
    private readonly chunkRows: number,
    private readonly gate: Gate,
    private readonly onDispose: () => void,
  ) {
    super(module);
    this.sent = shares.map(() => []);
  }

  get bytes(): number {
    return this.heap.bytes + sum(this.shares.map(({ bytes }) => bytes));
  }

  table(rows: number | undefined, cols: number, positions = 1): Table {
    const table = { id: this.tableRows.push(rows ?? 0) - 1, cols, positions };
    for (const share of this.shares) share.tell("addTable", table, rows);
    return table;
  }

  scratch(cols: number, positions?: number): Table {
    return this.table(undefined, cols, positions);
  }

  async fill(table: Table, source: RowSource): Promise<void> {
    await this.eachChunk(table, (share, slot, first, count) =>
      share.tell("writeChunk", table, slot, paddedRows(source, first, count, table.cols)),
    );
  }

  async batches(table: Table, batchRows: number, source: BatchSource): Promise<Batches> {
    return hostBatches(this, table, batchRows, keptIfSmall(source));
  }

  async readTable(table: Table): Promise<Float32Array> {
    const values = new Float32Array(this.tableRows[table.id] * table.positions * table.cols);
    await this.eachChunk(table, async (share, slot, first, count) => {
      const floats = await share.ask("readChunk", table, slot);
      unpadRows(floats, count, table.cols, values.subarray(first * table.cols));
    });
    return values;
  }

  compile(rows: number, operations: readonly Operation[]): Pass {
    const pass = this.passes++;
    for (const share of this.shares) share.tell("compile", rows, operations);
    const busy = this.shares.slice(0, Math.ceil(rows / this.chunkRows));
    const [inputs, totals] = [readVectors(operations), summedVectors(operations)];
    const inboxes = totals.map(({ length }) => entryOf(this.inboxes, length, () => this.vector(length)));

    return async () => {
      const parts = await Promise.all(
        busy.map(async (share, thread) => {
          let sums = await share.ask("run", pass, this.changesFor(thread, inputs));
          while (!sums) {
            await this.gate.pass();
            sums = await share.ask("run", pass);
          }
          return sums;
        }),
      );
      totals.forEach((total, index) => {
        this.write(total, parts[0][index]);
        for (const part of parts.slice(1)) {
          this.write(inboxes[index], part[index]);
          this.combine(total, 1, [[1, inboxes[index]]]);
        }
      });
      await this.gate.pass();
    };
  }

  dispose(): void {
    for (const share of this.shares) share.close();
    this.onDispose();
  }

  private changesFor(thread: number, inputs: Vector[]): [Vector, Float32Array][] {
    const { versions } = this;
    return inputs
      .filter(({ id }) => this.sent[thread][id] !== versions[id])
      .map((vector) => {
        this.sent[thread][vector.id] = versions[vector.id];
        const outbox = entryOf(this.outboxes, vector, () => ({
          values: new Float32Array(vector.length),
          version: -1,
        }));
        if (outbox.version !== versions[vector.id]) outbox.values.set(this.floatsOf(vector));
        outbox.version = versions[vector.id];
        return [vector, outbox.values];
      });
  }

  /** Visits each thread's chunks in turn, with the threads in parallel. `slot` counts that thread's chunks. */
  private async eachChunk(
    { id, positions }: Table,
    visit: (share: RemoteShare, slot: number, first: number, count: number) => Promise<void> | void,
  ): Promise<void> {
    const chunks = chunksOf(this.tableRows[id], this.chunkRows);
    await Promise.all(
      this.shares.map(async (share, thread) => {
        for (let chunk = thread, slot = 0; chunk < chunks.length; chunk += this.shares.length, slot++) {
          await visit(share, slot, chunks[chunk].first * positions, chunks[chunk].count * positions);
          await this.gate.pass();
        }
      }),
    );
  }
}
