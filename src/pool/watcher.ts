// Keeps a pool's store up to date. File events make it quick, and a timer makes it right where none arrive.
import { EventEmitter } from 'node:events';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../base/error.js';
import { summaryChanged } from '../ingest/changes.js';
import type { SyncOptions, SyncResult } from '../ingest/ingest.js';
import type { Run } from '../model/pool.js';
import { pathOf } from '../sources/files.js';
import { listPlace } from '../sources/listing.js';
import { FolderWatch } from './folder-watch.js';
import type { Pool } from './pool.js';

interface RunState {
  run_id: string;
  state: string;
  under_way: boolean;
  episodes: number;
  /** Changes whenever the run's rows or labels do. */
  stamp: number;
}

const TICK_MS = 500;
const GATHER_MS = 20;
/** A run that just changed is watched for this long whatever its status, since a copy may deliver its summary first. */
const WARM_MS = 60_000;
/** Finished runs are checked in turn, this many episodes to a tick, and more for a report. */
const SWEEP = { tick: 150, report: 600 };
const MAX_BRANCH_WATCHES = 100;
/** A report waits this long for a load in progress before it answers in part. */
const PATIENCE_MS = 2000;

export class Watcher extends EventEmitter<{ change: [runIds: string[]]; warning: [message: string] }> {
  /** Settles when the first full sync has. */
  readonly ready: Promise<void>;
  private readonly folders = new FolderWatch(
    (folder) => this.wake(folder),
    (error) => this.lostEvents(error),
  );
  private readonly touched = new Set<string>();
  private readonly warmUntil = new Map<string, number>();
  private readonly warned = new Set<string>();
  private readonly loop: Promise<void>;
  private states = new Map<string, RunState>();
  private seen = { version: '', at: 0 };
  private cursor = 0;
  private stopped = false;
  private alarm = (): void => {};

  constructor(private readonly pool: Pool) {
    super();
    this.ready = pool.sync().then(() => this.takeStock());
    this.loop = this.ready.then(
      () => this.run(),
      () => {},
    );
  }

  /** The sync before a report, in a process that is watching anyway. Every run's summary is checked. */
  readonly catchUp = async (options: SyncOptions): Promise<SyncResult> => {
    const synced = this.pool.ingest.sync({
      ...options,
      scope:
        options.scope ?? ((runs) => [...new Set([...this.due(runs, SWEEP.report), ...runs.filter(summaryChanged)])]),
    });
    const waiting = new AbortController();
    const late = sleep(PATIENCE_MS, undefined, waiting).then(async (): Promise<SyncResult> => {
      const { runs, ledger } = await this.pool.ingest.survey();
      const pending = (options.scope?.(runs) ?? runs).filter(
        (run) => !run.stored || this.pool.ingest.isLoading(run.id),
      );
      return ledger.info.analysis ? { changed: [], pending: pending.map(({ id }) => id) } : synced;
    });
    return Promise.race([synced, late]).finally(() => waiting.abort());
  };

  /** Whether the first full sync is over. */
  get settled(): boolean {
    return this.seen.at > 0;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.pool.ingest.interrupt();
    this.alarm();
    await this.loop;
    await this.folders.keep(new Set());
  }

  private wake(folder: string): void {
    this.touched.add(folder);
    this.alarm();
  }

  private warnOnce(message: string): void {
    if (!this.warned.has(message) && !this.stopped) this.emit('warning', message);
    this.warned.add(message);
  }

  private lostEvents(error: unknown): void {
    if (!/ENOSPC|EMFILE/.test(messageOf(error))) return;
    this.warnOnce('The system’s limit on file watches is reached, so changes are found by rescanning, a little later.');
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      if (!this.touched.size) {
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, TICK_MS);
          this.alarm = (): void => resolve(clearTimeout(timer));
        });
        if (this.touched.size) await sleep(GATHER_MS);
      }
      if (this.stopped) return;
      const began = performance.now();
      await this.tick().catch((error) => this.warnOnce(messageOf(error)));
      // Resting in step with the work leaves the store, and the CPU, to others.
      const took = performance.now() - began;
      await sleep(Math.min(TICK_MS, Math.max(GATHER_MS, took / 16)));
    }
  }

  private async tick(): Promise<void> {
    const touched = [...this.touched];
    this.touched.clear();
    await this.pool.reloadConfig().catch((error) => this.warnOnce(messageOf(error)));
    const { discovery } = await this.pool.ingest.survey();
    const reshaped = touched.some((folder) => discovery.branches.includes(folder));
    const isTouched = (run: Run): boolean =>
      run.folders.some((root) => touched.some((folder) => folder.startsWith(root)));
    const scope = (runs: Run[]): Run[] => [
      ...new Set([...this.due(runs, SWEEP.tick), ...(touched.length ? runs.filter(isTouched) : [])]),
    ];
    await this.pool.ingest.sync({ scope });
    await this.pool.labels.refresh();
    if (this.pool.store.holder)
      this.warnOnce(`${this.pool.store.holder} has the store open. It will catch up when that lets go.`);
    const quiet = this.pool.store.version === this.seen.version && performance.now() - this.seen.at < WARM_MS;
    if (!quiet || reshaped) await this.takeStock();
  }

  private isLive(id: string): boolean {
    return (this.states.get(id)?.under_way ?? true) || (this.warmUntil.get(id) ?? 0) > performance.now();
  }

  /** The runs that are live, new or gone, and the next few of the rest. */
  private due(runs: Run[], episodes: number): Run[] {
    const chosen = new Set(runs.filter((run) => this.isLive(run.id) || (!run.folders.length && !run.stored?.missing)));
    for (let [left, steps] = [episodes, 0]; left > 0 && steps < runs.length; steps++) {
      const run = runs[this.cursor++ % runs.length] as Run;
      left -= 3 + (this.states.get(run.id)?.episodes ?? 0);
      chosen.add(run);
    }
    return [...chosen];
  }

  /** Finds which runs changed, whoever loaded them, and watches the folders that may change next. */
  private async takeStock(): Promise<void> {
    const first = !this.seen.at;
    this.seen = { version: this.pool.store.version, at: performance.now() };
    const before = this.states;
    this.states = new Map((await this.pool.rows<RunState>('store/states')).map((run) => [run.run_id, run]));
    const changed = [...new Set([...before.keys(), ...this.states.keys()])].filter((id) => {
      const [old, fresh] = [before.get(id), this.states.get(id)];
      return old?.stamp !== fresh?.stamp || old?.state !== fresh?.state;
    });
    for (const id of first ? [] : changed) this.warmUntil.set(id, performance.now() + WARM_MS);
    if (changed.length) this.emit('change', changed);

    const { discovery, runs } = await this.pool.ingest.survey();
    const dormant = runs.filter(({ id }) => ['stalled', 'no summary'].includes(this.states.get(id)?.state ?? ''));
    await this.folders.keep(
      new Set([
        ...discovery.branches.slice(0, MAX_BRANCH_WATCHES),
        ...dormant.slice(-MAX_BRANCH_WATCHES).flatMap((run) => run.folders),
        ...runs.filter(({ id }) => this.isLive(id)).flatMap(openFolders),
      ]),
    );
  }
}

/** A run's own folders, the folder of its episodes, and the folders of episodes with no result yet. */
function openFolders({ folders }: Run): string[] {
  const files = folders.flatMap((folder) => listPlace(folder)?.files ?? []).filter((file) => file.episode !== null);
  const ended = new Set(files.filter((file) => file.kind === 'record').map((file) => file.episode));
  const homes = files.map((file) => [file, file.kind === 'marker' ? pathOf(file) : dirname(pathOf(file))] as const);
  const inner = homes.flatMap(([file, home]) =>
    home === file.folder ? [] : [dirname(home), ...(ended.has(file.episode) ? [] : [home])],
  );
  return [...folders, ...inner];
}
