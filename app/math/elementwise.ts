/** Work on every entry of a large matrix, in place. A kernel model does it for each row and landmark. */
import { borrow } from "./loops";
import type { Matrix } from "./matrix";

export function addToRows({ rows, cols, values }: Matrix, row: Matrix): void {
  const { loops, arrays } = borrow(values, row.values);
  loops.addToRows(arrays[0].byteOffset, rows, cols, arrays[1].byteOffset);
  values.set(arrays[0]);
}

export function exponentiate({ values }: Matrix): void {
  const { loops, arrays } = borrow(values, 1);
  loops.exponentiate(arrays[0].byteOffset, values.length);
  values.set(arrays[0]);
}
