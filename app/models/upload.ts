import type { Workspace } from "../backend/backend";
import type { Table } from "../backend/operations";
import { type Views, mapInTurn } from "../common/views";
import { type Input, writeScaled } from "../data/scaling";
import type { View } from "../data/views";

/** Rows that are to be used as they are. */
export function asInput(view: View): Input {
  return {
    view,
    scaling: { mean: new Float64Array(view.cols), factor: new Float64Array(view.cols).fill(1) },
  };
}

/** Is given each row once it has been written, with its place in the table, and may change it. */
type Amend = (row: Float32Array, place: number) => void;

/** The table has `spare` columns after the input's, for `amend` to fill. */
export async function upload(workspace: Workspace, input: Input, amend?: Amend, spare = 0): Promise<Table> {
  const table = workspace.table(input.view.rows, input.view.cols + spare);
  await workspace.fill(table, (first, count, out, stride) => {
    writeScaled(input, first, count, out, stride);
    for (let i = 0; amend && i < count; i++)
      amend(out.subarray(i * stride, i * stride + table.cols), first + i);
  });
  return table;
}

export async function uploadViews(workspace: Workspace, inputs: Views<Input>): Promise<UploadedViews> {
  return { rows: inputs[0].view.rows, tables: await mapInTurn(inputs, (input) => upload(workspace, input)) };
}

/** Every view of some rows, on a back end. */
export interface UploadedViews {
  rows: number;
  tables: Views<Table>;
}

/** Fills the tables with the first so many of the `chosen` rows. */
export async function fillChosen(
  workspace: Workspace,
  { tables }: UploadedViews,
  chosen: Int32Array,
  inputs: Views<Input>,
): Promise<void> {
  for (const [view, table] of tables.entries())
    await workspace.fill(table, (first, count, out, stride) => {
      for (let i = 0; i < count; i++)
        writeScaled(inputs[view], chosen[first + i], 1, out.subarray(i * stride), 0);
    });
}
