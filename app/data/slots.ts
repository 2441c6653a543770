import type { ViewIndex } from "../common/views";

/** The places that a user's files can take. */
/** A view's table is known by its place, whatever the view is called. */
export const VIEW_SLOTS = ["x", "y", "view-3", "view-4", "view-5", "view-6", "view-7", "view-8"] as const;
export type ViewSlot = (typeof VIEW_SLOTS)[number];

export const TABLE_NAMES = [...VIEW_SLOTS, "metadata"] as const;
export type TableName = (typeof TABLE_NAMES)[number];
export type Slot = TableName | `${ViewSlot}-test`;

/** The slots that a flag of the same name fills. `view` and `view-test` fill any view's. */
export const FILE_SETTINGS = ["x", "y", "x-test", "y-test", "metadata"] as const;
export const SLOTS: Slot[] = [
  ...FILE_SETTINGS,
  ...VIEW_SLOTS.slice(2).flatMap((slot) => [slot, testSlotOf(slot)]),
];

export type BySlot<T> = Partial<Record<Slot, T>>;

export function testSlotOf(slot: ViewSlot): Slot {
  return `${slot}-test`;
}

/** The table that a slot holds, or whose test rows it holds. */
export function tableIn(slot: Slot): TableName {
  return slot.replace("-test", "") as TableName;
}

/** −1 for the sample details. */
export function viewIn(slot: Slot): ViewIndex {
  return VIEW_SLOTS.indexOf(tableIn(slot) as ViewSlot);
}

/** What is in the views' own slots, in their order. */
export function inViewSlots<T>(slots: BySlot<T>): T[] {
  return VIEW_SLOTS.flatMap((slot) => (slots[slot] ? [slots[slot]] : []));
}
