// What reports and the server may learn from a run's own files, through its source.
import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isUnder } from '../base/paths.js';
import { mayHold } from '../derive/unpacked.js';
import type { Run } from '../model/pool.js';
import type { RunFiles } from '../reports/report.js';
import { measure } from '../sources/disk.js';
import { sourceNamed } from '../sources/listing.js';
import type { Source } from '../sources/source.js';
import type { Store } from '../store/store.js';

const sourceOfRun = (run: Run): Source | undefined => sourceNamed(run.stored?.layout);

export const RUN_FILES: RunFiles = {
  measure: (run) => measure([...run.folders, ...run.copies], sourceOfRun(run)),
  looseFrames: (run, episode) =>
    run.folders.flatMap((folder) => sourceOfRun(run)?.looseFrames?.(folder, episode) ?? []),
  mayHold,
  planned: (run, settings, count) => sourceOfRun(run)?.planned?.(settings, count) ?? [],
  rerun: (run, request) => sourceOfRun(run)?.rerun?.(request),
};

/** The real path of a file that an episode's log names. Undefined unless, with every link followed, it lies inside its run. */
export async function assetPath(store: Store, run: string, episode: string, path: string): Promise<string | undefined> {
  const logs = await store.read((db) =>
    db.rows<{ folder: string; name: string }>(
      "SELECT folder, name FROM run_files WHERE run_id = $run AND episode_index = try_cast($episode AS INTEGER) AND kind = 'log'",
      { run, episode },
    ),
  );
  for (const { folder, name } of logs) {
    const real = await realpath(resolve(folder, dirname(name), path)).catch(() => undefined);
    if (real && isUnder(real, folder)) return real;
  }
  return undefined;
}
