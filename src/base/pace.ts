// Keeps a long job on the main thread from holding up a server's other work.
import { setImmediate as yieldToOthers } from 'node:timers/promises';

const YIELD_AFTER_MS = 20;

/** Calls `step` with each item, and lets other work run every now and then. */
export async function forEachPaced<Item>(items: Iterable<Item>, step: (item: Item) => void = () => {}): Promise<void> {
  let yielded = performance.now();
  for (const item of items) {
    step(item);
    if (performance.now() - yielded <= YIELD_AFTER_MS) continue;
    await yieldToOthers();
    yielded = performance.now();
  }
}
