// Loads stale runs in batches of bounded size. Each batch is one transaction.
import { MIB } from '../limits.js';
import { Database } from '../store/database.js';
import { makeScratch, removeScratch } from '../store/scratch.js';
import type { Store } from '../store/store.js';
import { planRun, type RunPlan, type StaleRun, storedFiles } from './plan.js';
import { stageLogs } from './stage.js';
import { writeRuns } from './write.js';

export interface Progress {
  /** Bytes of logs. */
  done: number;
  total: number;
}

/** Makes a change to the rows of some runs in one transaction. */
export type Commit = (db: Database, runIds: string[], change: () => Promise<void>) => Promise<void>;

/** Memory follows a batch's lines, which are guessed from the bytes per line of the batch before. */
const BATCH = { firstBytes: 128 * MIB, bytes: 640 * MIB, lines: 330_000, files: 24_000, translatedBytes: 32 * MIB };

export const logBytes = (runs: StaleRun[]): number =>
  runs.flatMap((run) => run.listing.files).reduce((sum, file) => sum + (file.kind === 'log' ? file.size : 0), 0);

/** Runs `job` on a database of its own, whose memory is given back when the job ends. */
export async function withLoader<T>(job: (db: Database, scratch: string) => Promise<T>): Promise<T> {
  const scratch = makeScratch();
  const db = await Database.open({ temp_directory: `${scratch}/spill`, memory_limit: '2GiB' });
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
  const queue = [...stale];
  /** The logs of the run at the head of the queue that earlier batches took. */
  const taken = new Set<string>();
  let budget = BATCH.firstBytes;

  await withLoader(async (db, scratch) => {
    while (queue.length) {
      const left =
        logBytes(queue) -
        (queue[0]?.listing.files ?? []).reduce((sum, file) => sum + (taken.has(file.name) ? file.size : 0), 0);
      onProgress({ done: total - left, total });
      const plans = await takeBatch(store, queue, taken, budget);
      const tasks = plans.flatMap((plan) => plan.logs);
      const staged = await stageLogs(db, tasks, scratch);
      const ids = plans.map(({ run }) => run.id);
      await commit(db, ids, () => writeRuns(db, plans, staged));

      const bytes = tasks.reduce((sum, task) => sum + task.file.size, 0);
      const lines = staged.reduce((sum, log) => sum + log.rows, 0);
      if (lines) budget = Math.min(BATCH.bytes, (BATCH.lines * bytes) / lines);
    }
  });
  onProgress({ done: total, total });
}

/** Removes whole runs from the queue. A run that does not fit stays, and gives part of its logs. */
async function takeBatch(store: Store, queue: StaleRun[], taken: Set<string>, budget: number): Promise<RunPlan[]> {
  let files = 0;
  const firstLeftOut = queue.findIndex((run, at) => {
    files += run.listing.files.length;
    return at > 0 && files > BATCH.files;
  });
  const candidates = queue.slice(0, firstLeftOut < 0 ? undefined : firstLeftOut);
  const known = candidates.filter((run, at) => run.stored || (at === 0 && taken.size > 0));
  const stored = known.length ? await store.read((db) => storedFiles(db, known)) : undefined;

  const plans: RunPlan[] = [];
  let room = budget;
  for (const run of candidates) {
    const weight = run.listing.source.translator ? budget / BATCH.translatedBytes : 1;
    if (plans.length && !run.stored && logBytes([run]) * weight > room) break;
    const plan = planRun(run, stored?.get(run.id) ?? []);
    const waiting = plan.logs.filter((log) => !taken.has(log.file.name));
    plan.logs = waiting.filter((log) => {
      const fits = room > 0;
      room -= log.file.size * weight;
      return fits;
    });
    plans.push(plan);
    if (plan.logs.length < waiting.length) {
      for (const log of plan.logs) taken.add(log.file.name);
      break;
    }
    queue.shift();
    taken.clear();
    if (room <= 0) break;
  }
  return plans;
}
