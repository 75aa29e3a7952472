// Short leases on the store. DuckDB's file lock shuts out other processes, so nobody holds it while idle.

import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { messageOf } from '../base/error.js';
import { quote } from '../base/quoting.js';
import { Database } from './database.js';
import { explained } from './faults.js';
import { copyStore, createStore, removeCopy, versionOf, walOf } from './file.js';
import { FORMAT_VERSION, readInfo, type StoreInfo } from './format.js';
import { Lanes, type WithDatabase } from './lanes.js';
import { isBusyRunlens, whileNoted } from './long-lease.js';
import { SharedLease } from './shared-lease.js';

export type Lease<T> = (db: Database, info: StoreInfo) => Promise<T>;

type Mode = 'READ_ONLY' | 'READ_WRITE';

/** What the store needs from the layers above it. */
export interface StoreHooks {
  /** Each source's SQL for its runs in a format 1 store. */
  migrationSteps: string[];
  /** Readies a database for reading the store, as by adding functions. */
  prepare(db: Database): Promise<void>;
  /** The same for a further connection to that database. */
  prepareLane(db: Database): Promise<void>;
}

/** A holder that keeps the lock this long, without writing or saying that it is at work, is a notebook or a shell. */
const PATIENCE_MS = 1500;
/** After holding the lock back to back for this long, a process pauses to let others in. */
const HOLD_MS = 400;
const RETRY_MS = 15;

/** File locks belong to the process, and closing any handle drops them, so its leases must not overlap. */
export const leases: Mutex = new Mutex();

/** The process that an error says has a file's lock. Undefined for any other error. */
export const holderIn = (error: unknown): string | undefined =>
  messageOf(error).includes('Could not set lock')
    ? (/held in (.*?\(PID \d+\)|PID \d+)/.exec(messageOf(error))?.[1] ?? 'another process')
    : undefined;

const isCurrent = (info: StoreInfo): boolean => Number(info.format_version) === FORMAT_VERSION;

export class Store {
  /** While another program holds the store, work goes on in a private copy. */
  private privateCopy?: { path: string; holder: string };
  private reader?: Promise<Lanes>;
  private reading?: SharedLease<StoreInfo>;
  /** When this process began to hold the lock back to back, when it last let go, and when it last did so after writing. */
  private holding = { began: 0, released: 0, wrote: 0 };

  constructor(
    readonly path: string,
    private readonly hooks: StoreHooks,
  ) {}

  get holder(): string | undefined {
    return this.privateCopy?.holder;
  }

  get exists(): boolean {
    return existsSync(this.activePath);
  }

  get version(): string {
    return versionOf(this.activePath);
  }

  private get activePath(): string {
    return this.privateCopy?.path ?? this.path;
  }

  read<T>(lease: Lease<T>): Promise<T> {
    return this.readMany((withDatabase, info) => withDatabase((db) => lease(db, info)));
  }

  /** Runs a job whose queries may overlap, and all see the same store. */
  async readMany<T>(job: (withDatabase: WithDatabase, info: StoreInfo) => Promise<T>): Promise<T> {
    const lanes = await this.openReader();
    if (!this.reading?.isOpen)
      this.reading = new SharedLease((use) => this.lease(lanes.first, 'READ_ONLY', (_, info) => use(info)), HOLD_MS);
    return this.reading
      .join((info) => lanes.share((withDatabase) => job(withDatabase, info)))
      .catch((error) => Promise.reject(explained(error, this.path)));
  }

  /** Runs `lease` in one transaction, on the caller's database so that it can read that database's own tables. */
  write<T>(db: Database, lease: Lease<T>): Promise<T> {
    return this.lease(db, 'READ_WRITE', (_, info) => this.transaction(db, () => lease(db, info)));
  }

  /** A private copy for work that may take long, such as users' SQL. The caller removes it. */
  async snapshot(): Promise<string> {
    // Copying the file drops this process's lock on it, so the lease is not a shared one.
    const { first } = await this.openReader();
    return (await this.lease(first, 'READ_ONLY', async () => copyStore(this.activePath))) ?? this.snapshot();
  }

  /** Returns to the real store if its holder has let go, and says whether it did. */
  async reclaim(): Promise<boolean> {
    if (!this.privateCopy) return false;
    const db = (await this.openReader()).first;
    return leases.runExclusive(async () => {
      try {
        if (this.exists) await db.run(`ATTACH ${quote(this.path)} AS probe (TYPE duckdb); DETACH probe`);
      } catch (error) {
        if (holderIn(error)) return false;
      }
      this.dropPrivateCopy();
      return true;
    });
  }

  close(): Promise<void> {
    return leases.runExclusive(async () => {
      this.dropPrivateCopy();
      (await this.reader)?.close();
      this.reader = undefined;
    });
  }

  private openReader(): Promise<Lanes> {
    this.reader ??= Database.open().then(async (db) => {
      await this.hooks.prepare(db);
      return new Lanes(db, (lane) => lane.run('USE store').then(() => this.hooks.prepareLane(lane)));
    });
    return this.reader;
  }

  private dropPrivateCopy(): void {
    if (this.privateCopy) removeCopy(this.privateCopy.path);
    this.privateCopy = undefined;
  }

  private lease<T>(db: Database, mode: Mode, lease: Lease<T>): Promise<T> {
    // Readers who come after this lease wait for it.
    this.reading = undefined;
    return leases.runExclusive(async () => {
      await this.giveWay(mode);
      try {
        if (!this.exists) await createStore(db, this.activePath);
        for (;;) {
          const done = await this.whileAttached(db, mode, async (info) =>
            isCurrent(info) ? { result: await lease(db, info) } : undefined,
          );
          if (done) return done.result;
          await this.whileAttached(db, 'READ_WRITE', (info) => this.upgrade(db, info));
        }
      } catch (error) {
        throw explained(error, this.path);
      } finally {
        this.holding.released = performance.now();
        if (mode === 'READ_WRITE') this.holding.wrote = this.holding.released;
      }
    });
  }

  private async whileAttached<T>(db: Database, mode: Mode, use: (info: StoreInfo) => Promise<T>): Promise<T> {
    await this.attach(db, mode);
    return whileNoted(this.activePath, async () => {
      try {
        return await use(await readInfo(db, this.path));
      } finally {
        await db.run('USE memory; DETACH store');
      }
    });
  }

  /** Another process may have done it while this one waited for the lock. */
  private async upgrade(db: Database, info: StoreInfo): Promise<void> {
    if (isCurrent(info)) return;
    const { migrate } = await import('./migrate.js');
    await this.transaction(db, () => migrate(db, info, this.hooks.migrationSteps));
  }

  private async transaction<T>(db: Database, change: () => Promise<T>): Promise<T> {
    // DuckDB would create its write-ahead log readable by everyone.
    const wal = walOf(this.activePath);
    writeFileSync(wal, '', { flag: 'a', mode: 0o600 });
    try {
      await db.run('BEGIN');
      const result = await change();
      await db.run('COMMIT');
      return result;
    } catch (error) {
      await db.run('ROLLBACK').catch(() => {});
      throw error;
    } finally {
      if (statSync(wal, { throwIfNoEntry: false })?.size === 0) rmSync(wal);
    }
  }

  /** Reading what was just written is never held up, since someone is waiting to see it. The next write pauses instead. */
  private async giveWay(mode: Mode): Promise<void> {
    const { began, released, wrote } = this.holding;
    const rested = performance.now() - released > 2 * RETRY_MS;
    if (!rested && released - (mode === 'READ_ONLY' ? Math.max(began, wrote) : began) < HOLD_MS) return;
    if (!rested) await sleep(2 * RETRY_MS);
    this.holding.began = performance.now();
  }

  private async attach(db: Database, mode: Mode): Promise<void> {
    let blocked = { by: '', since: 0 };
    for (;;) {
      try {
        return await db.run(`ATTACH ${quote(this.activePath)} AS store (TYPE duckdb, ${mode}); USE store`);
      } catch (error) {
        const holder = holderIn(error);
        if (!holder) throw error;
        const by = `${holder} ${this.version}`;
        if (by !== blocked.by || isBusyRunlens(this.activePath, holder)) blocked = { by, since: performance.now() };
        const copy = performance.now() - blocked.since > PATIENCE_MS ? copyStore(this.path) : undefined;
        if (copy) this.privateCopy = { path: copy, holder };
        else await sleep(RETRY_MS * (0.5 + Math.random()));
      }
    }
  }
}
