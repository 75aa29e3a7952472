// Loads stale runs, one batch to a transaction.
import { Database } from '../store/database.js';
import { makeScratch, removeScratch } from '../store/scratch.js';
import type { Store } from '../store/store.js';
import { batchesOf, type StaleRun } from './batch.js';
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

/** Runs `job` on a database of its own, whose memory is given back when the job ends. */
export async function withLoader<T>(job: (db: Database, scratch: string) => Promise<T>): Promise<T> {
  const scratch = makeScratch();
  // Each lease ends in a checkpoint anyway, so a commit goes straight there and writes nothing twice.
  const db = await Database.open({
    temp_directory: `${scratch}/spill`,
    memory_limit: '2GiB',
    checkpoint_threshold: '1B',
    write_buffer_row_group_count: '1',
  });
  try {
    return await job(db, scratch);
  } finally {
    db.close();
    removeScratch(scratch);
  }
}

export async function loadRuns(
  store: Store,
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
  await withLoader(async (db, scratch) => {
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
  });
  onProgress({ done: total, total });
}
