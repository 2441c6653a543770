/** The `accept` setting lists the warnings that the user has looked into, and that need no change. */
import type { Answer } from "../common/diagnostics";
import { extended, splitList } from "./columns/column-lists";
import type { DataOptions } from "./options";

export function isAccepted(options: DataOptions, item: string): boolean {
  return splitList(options.accept).includes(item);
}

/** The answer that adds an item to the list. */
export function accepting(options: DataOptions, item: string, label: string): Answer {
  return { label, choices: { accept: extended(options.accept, item) } };
}
