/** Arrow has no checksums, and the library believes every length in a file, so one changed byte could make it fill the memory. */
import { type Batch, Type } from "@uwdata/flechette";
import { viewOf } from "./arrays";

/** The lists in a FlatBuffers table, by their fields' numbers: of items of so many bytes, or of further tables. */
type Lists = Record<number, number | { each: Lists } | { within: Lists }>;

const NOTES = 4;
const FIELD: Lists = { 6: NOTES };
FIELD[5] = { each: FIELD };
const SCHEMA: Lists = { 1: { each: FIELD }, 2: NOTES };
const BATCH: Lists = { 1: 16, 2: 16, 4: 8 };
const BLOCK_BYTES = 24;
const FOOTER: Lists = { 1: { within: SCHEMA }, 2: BLOCK_BYTES, 3: BLOCK_BYTES, 4: NOTES };
/** By the kind of message: a schema, a dictionary, or a batch of rows. */
const HEADERS: Record<number, Lists> = { 1: SCHEMA, 2: { 1: { within: BATCH } }, 3: BATCH };

/** Throws a RangeError if a list in the metadata runs past the end of the file. */
export function checkMetadata(bytes: Uint8Array, isStream: boolean): void {
  const view = viewOf(bytes);
  const follow = (at: number) => at + view.getUint32(at, true);
  /** Where a field is, or 0 if it is absent. */
  function fieldOf(table: number, field: number): number {
    const [layout, slot] = [table - view.getInt32(table, true), 4 + 2 * field];
    const offset = slot < view.getUint16(layout, true) ? view.getUint16(layout + slot, true) : 0;
    return offset && table + offset;
  }
  function itemsOf(at: number, size: number): number[] {
    const [list, count] = at ? [follow(at), view.getUint32(follow(at), true)] : [0, 0];
    if (list + count * size > bytes.length) throw new RangeError("A list runs past the end.");
    return Array.from({ length: count }, (_, item) => list + 4 + item * size);
  }
  function check(table: number, lists: Lists): void {
    for (const [field, kind] of Object.entries(lists)) {
      const at = fieldOf(table, Number(field));
      if (typeof kind === "number") itemsOf(at, kind);
      else if ("each" in kind) for (const item of itemsOf(at, 4)) check(follow(item), kind.each);
      else if (at) check(follow(at), kind.within);
    }
  }
  /** Gives where the next message starts. Before version 0.15, no mark of −1 stood before a message's length. */
  function checkMessage(start: number): number {
    const at = start + (view.getInt32(start, true) === -1 ? 8 : 4);
    const message = follow(at);
    const [kind, body] = [fieldOf(message, 1), fieldOf(message, 3)];
    check(message, { 2: { within: HEADERS[view.getUint8(kind)] ?? {} }, 4: NOTES });
    return at + view.getUint32(at - 4, true) + (body && Number(view.getBigUint64(body, true)));
  }

  if (isStream) {
    for (let start = 0; view.getUint32(start + 4, true) !== 0;) start = checkMessage(start);
    return;
  }
  const end = bytes.length - "ARROW1".length - 4;
  const footer = follow(end - view.getUint32(end, true));
  check(footer, FOOTER);
  for (const block of [2, 3].flatMap((field) => itemsOf(fieldOf(footer, field), BLOCK_BYTES)))
    checkMessage(Number(view.getBigUint64(block, true)));
}

const LISTS: number[] = [Type.List, Type.LargeList, Type.Map];

/** Whether a batch, and all that is nested in it, has at most `most` cells, with each list inside its values. */
export function isInBounds(batch: Batch<unknown>, most: number): boolean {
  const { length, type, offsets } = batch;
  const children = batch.children ?? [];
  const { dictionary } = batch as { dictionary?: { data: Batch<unknown>[] } };
  if (!(length >= 0 && length <= most)) return false;
  if (type.typeId === Type.FixedSizeList && type.stride * length > children[0].length) return false;
  for (let row = 0; LISTS.includes(type.typeId) && row < length; row++)
    if (!(offsets[row] >= 0 && offsets[row] <= offsets[row + 1] && offsets[row + 1] <= children[0].length))
      return false;
  return [...children, ...(dictionary?.data ?? [])].every((inner) => isInBounds(inner, most));
}
