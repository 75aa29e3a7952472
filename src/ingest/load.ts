// Loads stale runs, one batch to a transaction.
import { groupBy, sumOf } from '../base/collections.js';
import { MIB } from '../base/limits.js';
import type { Unit, Workspace } from '../sources/source.js';
import type { Database } from '../store/database.js';
import { insertRows } from '../store/insert.js';
import type { Store } from '../store/store.js';
import { batchesOf, type Share } from './batch.js';
import type { FoundRun } from './identity/identify.js';
import type { Loader } from './loader.js';
import { type InTurn, Pipeline } from './pipeline.js';
import { type StagedBatch, writeBatch } from './write.js';

export interface Progress {
  /** Bytes of logs. */
  done: number;
  total: number;
}

/** Makes a change in one transaction, and derives the totals of `runIds` again, and of any runs that the change gives. */
export type Commit = (db: Database, runIds: string[], change: () => Promise<string[]>) => Promise<void>;

/** A run that is a single file is all log. */
export const bytesToRead = (runs: FoundRun[]): number =>
  sumOf(runs, ({ listing }) => sumOf(listing.files, (file) => (file.kind === 'log' || !file.name ? file.size : 0)));

const LARGE = { bytes: 32 * MIB, units: 1000 };

async function stageBatch(batch: Share[], workspace: Workspace): Promise<StagedBatch> {
  const staged: StagedBatch = { units: new Map(), selects: [] };
  for (const [source, shares] of groupBy(batch, ({ plan }) => plan.run.listing.source)) {
    const tasks = shares.flatMap(({ plan, units }) => units.map((unit) => ({ runId: plan.run.id, unit })));
    if (!tasks.length) continue;
    const { units, selects } = await source.stage(tasks, workspace);
    for (const [at, result] of units.entries()) staged.units.set((tasks[at] as { unit: Unit }).unit, result);
    staged.selects.push(selects);
  }
  return staged;
}

export const workspaceIn = (db: Database, scratch: string, progress: Workspace['progress']): Workspace => ({
  scratch,
  progress,
  run: (sql, bindings) => db.run(sql, bindings),
  rows: (sql, bindings) => db.rows(sql, bindings),
  insert: (table, rows) => insertRows(db, table, rows),
});

export async function loadRuns(
  store: Store,
  loader: Loader,
  stale: FoundRun[],
  commit: Commit,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const [total, pipeline] = [bytesToRead(stale), new Pipeline()];
  let done = 0;
  onProgress({ done, total });
  const progress = (bytes: number): void => {
    done += bytes;
    onProgress({ done: Math.min(done, total - 1), total });
  };

  async function write(db: Database, batch: Share[], staged: StagedBatch): Promise<void> {
    const summed = batch.filter(({ first, last }) => first || last).map(({ plan }) => plan.run.id);
    await commit(db, summed, () => writeBatch(db, batch, staged));
    // The files of a large pool fill much of the heap, and those of a loaded run are not needed again.
    for (const { plan, last } of batch) if (last) plan.run.listing.files = [];
  }

  function load(batch: Share[], inTurn: InTurn): Promise<void> {
    const units = batch.flatMap((share) => share.units);
    const large = units.length > LARGE.units || sumOf(units, (unit) => unit.size) > LARGE.bytes;
    return loader.use(async (db, scratch) => {
      db.isSharingCores = () => pipeline.isOverlapping;
      // New runs leave no deleted rows behind, and compacting what they add would hold it all in memory again.
      if (large && batch.every(({ plan }) => !plan.run.stored)) await db.run('SET max_vacuum_tasks = 0');
      const staged = await stageBatch(batch, workspaceIn(db, scratch, progress));
      await inTurn(() => write(db, batch, staged));
    }, large);
  }

  try {
    for await (const batch of batchesOf(store, stale)) await pipeline.add((inTurn) => load(batch, inTurn));
  } finally {
    await pipeline.end();
  }
  onProgress({ done: total, total });
}
