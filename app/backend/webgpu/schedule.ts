import type { Operation, Table } from "../operations";

function tablesRead(operation: Operation): Table[] {
  if (operation.kind === "outer-sum") return [operation.left, operation.right];
  if (operation.kind === "patch-sum") return [operation.input, operation.slope.output];
  if (operation.kind !== "product") return [operation.input];
  return [operation.input, operation.plus?.table, operation.slope?.output].filter(
    (table) => table !== undefined,
  );
}

/**
 * Groups operations into stages whose members do not depend on each other, each as early as it can go. The two
 * views' work then sits side by side, where a GPU is free to overlap it.
 */
export function stagesOf(operations: readonly Operation[]): Operation[][] {
  const stages: Operation[][] = [];
  const [lastRead, lastWritten] = [new Map<number, number>(), new Map<number, number>()];
  for (const operation of operations) {
    const read = tablesRead(operation).map(({ id }) => id);
    const written = "out" in operation ? [operation.out.id] : [];
    const after = [
      ...[...read, ...written].map((id) => lastWritten.get(id) ?? -1),
      ...written.map((id) => lastRead.get(id) ?? -1),
    ];
    const stage = Math.max(...after) + 1;
    (stages[stage] ??= []).push(operation);
    for (const id of read) lastRead.set(id, Math.max(stage, lastRead.get(id) ?? 0));
    for (const id of written) lastWritten.set(id, stage);
  }
  return stages;
}
