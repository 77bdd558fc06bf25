import { setImmediate } from 'node:timers/promises';

/** Enough appends in flight for either log to write them in batches. */
const AT_ONCE = 32;

/** Visits every item, a few at a time. It holds no more than those, and stops taking items after a failure. */
export async function sideBySide<Item>(
  items: Iterable<Item>,
  visit: (item: Item) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    while (failures.length === 0 && !signal?.aborted) {
      const next = iterator.next();
      if (next.done) return;
      await visit(next.value).catch((error: unknown) => failures.push(error));
      // The embedded log answers without a turn of the event loop, which would starve the site.
      await setImmediate();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  if (failures.length > 0) throw failures[0];
}
