/** The items that share each key, in the order of first appearance. */
export function grouped<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  const lists = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const list = lists.get(key);
    if (list) list.push(item);
    else lists.set(key, [item]);
  }
  return [...lists.values()];
}
