// Rules out the runs whose files are as they were loaded. In a large pool that is most of a command's work.
import { availableParallelism } from 'node:os';
import { sumOf } from '../base/collections.js';
import { forEachPaced } from '../base/pace.js';
import { packagePath } from '../base/package.js';
import type { Run } from '../model/pool.js';
import { type StampJob, stampJob, takeStamps } from '../sources/stamp-job.js';

/** Starting a thread takes about as long as looking at this many files. */
const FILES_PER_THREAD = 25_000;
const MAX_THREADS = 4;

async function startHelpers(job: StampJob, files: number): Promise<void> {
  const count = Math.min(MAX_THREADS, availableParallelism(), Math.floor(files / FILES_PER_THREAD)) - 1;
  if (count < 1) return;
  const { Worker } = await import('node:worker_threads');
  // A helper that fails leaves its run without a stamp, and that run is then looked at again.
  for (let at = 0; at < count; at++)
    new Worker(packagePath('dist/stamp-worker.js'), { workerData: job }).on('error', () => {}).unref();
}

/** The stored runs that may have changed. One that a helper has not finished with is among them. */
export async function mayHaveChanged(runs: Run[]): Promise<Run[]> {
  const job = stampJob(
    runs.map(({ folders, copies, stored }) => ({ places: [...folders, ...copies], layout: stored?.layout ?? '' })),
  );
  await startHelpers(
    job,
    sumOf(runs, ({ stored }) => stored?.file_count ?? 0),
  );
  await forEachPaced(takeStamps(job));
  return runs.filter(({ stored }, at) => job.stamps[at] !== stored?.stamp);
}
