// Loads stale runs, one batch to a transaction.
import { MIB } from '../limits.js';
import type { Database } from '../store/database.js';
import type { Store } from '../store/store.js';
import { batchesOf, type StaleRun } from './batch.js';
import type { Loader } from './loader.js';
import { stageLogs } from './stage.js';
import { writeRuns } from './write.js';

export interface Progress {
  /** Bytes of logs. */
  done: number;
  total: number;
}

/** Makes a change to the rows of some runs in one transaction. */
export type Commit = (db: Database, runIds: string[], change: () => Promise<void>) => Promise<void>;

export const logBytes = (runs: StaleRun[]): number => runs.reduce((sum, run) => sum + run.logBytes, 0);

const LARGE_BYTES = 32 * MIB;

export async function loadRuns(
  store: Store,
  loader: Loader,
  stale: StaleRun[],
  commit: Commit,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const total = logBytes(stale);
  let done = 0;
  onProgress({ done, total });
  const onRead = (bytes: number): void => {
    done += bytes;
    onProgress({ done: Math.min(done, total - 1), total });
  };
  await loader.use(async (db, scratch) => {
    for await (const plans of batchesOf(store, stale)) {
      const staged = await stageLogs(
        db,
        plans.flatMap((plan) => plan.logs),
        scratch,
        onRead,
      );
      await commit(
        db,
        plans.map(({ run }) => run.id),
        () => writeRuns(db, plans, staged),
      );
    }
  }, total > LARGE_BYTES);
  onProgress({ done: total, total });
}
