// Brings the store up to date with the pool. A cold load, a live tail and recovery from a crash are all this one path.
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { MIB } from '../base/limits.js';
import { analysisKey, type Settings, withAnalysis } from '../derive/derive.js';
import { TagFailed } from '../derive/tags.js';
import type { Run, StoredRun } from '../model/pool.js';
import { stillHolds } from '../sources/discover.js';
import type { Database } from '../store/database.js';
import { setInfo } from '../store/format.js';
import type { Store } from '../store/store.js';
import { type Changes, changesToDrop, findChanges } from './changes.js';
import { Claim } from './claim.js';
import type { Results } from './identity/results.js';
import {
  type Amendment,
  amendRuns,
  EMPTY_LEDGER,
  type Ledger,
  readLedger,
  readResults,
  setPoolProblems,
} from './ledger.js';
import { familiesOf, settleSpend } from './lineage.js';
import { bytesToRead, type Commit, loadRuns, type Progress } from './load.js';
import { Loader } from './loader.js';
import { type PoolSurvey, surveyPool } from './survey.js';

export interface SyncOptions {
  /** Picks the runs to check. All of them by default. */
  scope?: (runs: Run[]) => Run[];
  /** Rather than wait out another process's long load, leave the runs to it. */
  impatient?: boolean;
}

export interface SyncResult {
  /** The runs whose rows changed. */
  changed: string[];
  /** The runs that another process is still loading. */
  pending: string[];
}

interface Work extends Changes {
  survey: PoolSurvey;
  /** The store's list of runs, or of the pool's own problems, must change. */
  amends: boolean;
}

/** Another process changed the store after this one planned its work, so the plan may be wrong. */
class Overtaken extends Error {}

const PATIENCE_MS = 4000;
/** A loader that commits nothing for this long is taken to be suspended. */
const STUCK_MS = 30_000;
const CLAIM_RETRY_MS = 25;
/** An impatient sync loads this much itself rather than answer in part. */
const SMALL_LOAD_BYTES = 48 * MIB;

export class Ingest {
  config: Settings = {};
  onProgress: (progress: Progress) => void = () => {};
  private readonly mutex = new Mutex();
  private readonly loader = new Loader();
  private readonly stopping = new AbortController();
  private readonly claim: Claim;
  private loading = new Set<string>();
  private remembered?: { version: string; ledger: Ledger };
  /** Those who ask for the ledger at once share one reading of it. */
  private readonly recalling = new Mutex();
  private surveyed?: PoolSurvey;

  constructor(
    private readonly store: Store,
    private readonly locations: string[],
  ) {
    this.claim = new Claim(store.path);
  }

  /** Which runs there are, on disk and in the store. */
  async survey(): Promise<PoolSurvey> {
    const ledger = await this.ledger();
    const last = this.surveyed;
    this.surveyed = last?.ledger === ledger && stillHolds(last.discovery) ? last : surveyPool(this.locations, ledger);
    return this.surveyed;
  }

  sync(options: SyncOptions = {}): Promise<SyncResult> {
    return this.mutex.runExclusive(async () => {
      const scope = (await this.store.reclaim()) ? undefined : options.scope;
      const changed = new Set<string>();
      const pending = await untilNotOvertaken(() => this.syncOnce({ ...options, scope }, changed));
      return { changed: [...changed], pending };
    });
  }

  isLoading(id: string): boolean {
    return this.loading.has(id);
  }

  /** Drops the runs that `choose` picks from the store for good, and gives their ids. */
  drop(choose: (survey: PoolSurvey) => string[]): Promise<string[]> {
    return this.mutex.runExclusive(() =>
      untilNotOvertaken(async () => {
        const survey = await this.survey();
        const ids = choose(survey);
        if (ids.length) await this.amend(changesToDrop(ids, survey.ledger.runs), survey, this.committer(survey.ledger));
        return ids;
      }),
    );
  }

  /** Ends any load at its next chunk, for good. What it committed stays. */
  interrupt(): void {
    this.stopping.abort();
  }

  close(): Promise<void> {
    return this.mutex.runExclusive(async () => {
      this.loader.close();
      this.claim.close();
    });
  }

  private ledger(): Promise<Ledger> {
    return this.recalling.runExclusive(async () => {
      if (!this.store.exists) return EMPTY_LEDGER;
      if (this.remembered?.version !== this.store.version) {
        this.remembered = await this.store.read(async (db, info) => ({
          ledger: await readLedger(db, info),
          version: this.store.version,
        }));
      }
      return this.remembered.ledger;
    });
  }

  /** Adds the runs that it changes to `changed`, and gives those that it leaves to another process. */
  private async syncOnce({ scope, impatient }: SyncOptions, changed: Set<string>): Promise<string[]> {
    let work = await this.findWork(scope);
    if (!work) return [];
    try {
      if (!(await this.claim.take())) {
        const claimed = await this.awaitClaim(impatient);
        work = await this.findWork(scope);
        const answerable = work?.survey.ledger.info.analysis !== undefined;
        if (work && !claimed && answerable && bytesToRead(work.stale) > SMALL_LOAD_BYTES)
          return work.stale.map(({ id }) => id);
      }
      // A folder that no longer holds its run may hold others now, which only a new search finds.
      while (work) {
        await this.apply(work, changed);
        work = work.lost.length + work.dropped.length ? await this.findWork(scope) : undefined;
      }
      return [];
    } finally {
      this.loading.clear();
      await this.claim.release();
    }
  }

  /** A patient sync waits for as long as the other process goes on committing. */
  private async awaitClaim(impatient = false): Promise<boolean> {
    let [version, since] = [this.store.version, performance.now()];
    while (performance.now() - since < (impatient ? PATIENCE_MS : STUCK_MS)) {
      await sleep(CLAIM_RETRY_MS, undefined, this.stopping);
      if (await this.claim.take()) return true;
      if (!impatient && version !== this.store.version) [version, since] = [this.store.version, performance.now()];
    }
    return false;
  }

  private async findWork(scope: SyncOptions['scope']): Promise<Work | undefined> {
    const survey = await this.survey();
    const results = new Map<StoredRun, Promise<Results>>();
    const resultsOf = (run: StoredRun): Promise<Results> => {
      if (!results.has(run))
        results.set(
          run,
          this.store.read((db) => readResults(db, run.run_id)),
        );
      return results.get(run) as Promise<Results>;
    };
    const changes = await findChanges(survey, scope?.(survey.runs) ?? survey.runs, this.locations, resultsOf);
    const { stale, lost, dropped, renamed } = changes;
    const problemPaths = survey.problems.map(({ path }) => path).sort();
    const amends =
      lost.length + dropped.length + renamed.length > 0 || problemPaths.join() !== survey.ledger.problemPaths.join();
    const outdated = survey.ledger.info.analysis !== analysisKey(this.config);
    return stale.length || amends || outdated ? { ...changes, survey, amends } : undefined;
  }

  private async apply(work: Work, changed: Set<string>): Promise<void> {
    const { survey, stale } = work;
    const commit = this.committer(survey.ledger);
    this.loading = new Set(stale.map(({ id }) => id));
    if (work.amends || !stale.length) for (const id of await this.amend(work, survey, commit)) changed.add(id);
    if (!stale.length) return;
    await loadRuns(this.store, this.loader, stale, commit, (progress) => {
      this.stopping.signal.throwIfAborted();
      this.onProgress(progress);
    });
    for (const id of this.loading) changed.add(id);
  }

  /** Gives the ids that it touched, old and new. */
  private async amend(amendment: Amendment, { problems }: PoolSurvey, commit: Commit): Promise<string[]> {
    const { lost, dropped, renamed } = amendment;
    const ids = [...new Set([...lost, ...dropped, ...renamed.flatMap(({ from, to }) => [from, to])])];
    await this.loader.use((db) =>
      commit(db, ids, async () => {
        const bereft = dropped.length ? await familiesOf(db, dropped) : [];
        await amendRuns(db, amendment);
        await setPoolProblems(db, problems);
        return settleSpend(db, bereft.length ? [...bereft, ...renamed.map(({ to }) => to)] : []);
      }),
    );
    return ids;
  }

  /** Gives a function that commits changes which were planned from `ledger`, for as long as no one else commits any. */
  private committer(ledger: Ledger): Commit {
    let { revision } = ledger.info;
    return (db: Database, ids, change) =>
      this.store.write(db, async (_, info) => {
        if (info.revision !== revision) throw new Overtaken();
        revision = crypto.randomUUID();
        await setInfo(db, { revision, locations: JSON.stringify(this.locations) });
        await withAnalysis(db, info, this.config, ids, change);
      });
  }
}

async function untilNotOvertaken<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Overtaken || error instanceof TagFailed)) throw error;
    }
  }
}
