// Lets queries run side by side. DuckDB plans each on one thread, and planning is most of a small query.
import { Semaphore } from 'async-mutex';
import { type Database, THREADS } from './database.js';

export type WithDatabase = <T>(use: (db: Database) => Promise<T>) => Promise<T>;

export class Lanes {
  private readonly turns = new Semaphore(THREADS);
  private readonly idle: Database[];
  private readonly added: Database[] = [];

  /** `prepare` readies each further connection to the database of `first`. */
  constructor(
    readonly first: Database,
    private readonly prepare: (lane: Database) => Promise<void>,
  ) {
    this.idle = [first];
  }

  /** When this returns, none of the job's queries is running, and it can start no more. */
  async share<T>(job: (withDatabase: WithDatabase) => Promise<T>): Promise<T> {
    const queries: Promise<unknown>[] = [];
    let ended = false;
    const withDatabase: WithDatabase = (use) => {
      const query = this.turns.runExclusive(async () => {
        if (ended) throw new Error('The job that asked for this query has ended.');
        const lane = this.idle.pop() ?? (await this.add());
        return use(lane).finally(() => this.idle.push(lane));
      });
      queries.push(query);
      return query;
    };
    try {
      return await job(withDatabase);
    } finally {
      // After one query has failed, others may still be running or waiting.
      ended = true;
      await Promise.allSettled(queries);
    }
  }

  close(): void {
    for (const lane of this.added) lane.connection.closeSync();
    this.first.close();
  }

  private async add(): Promise<Database> {
    const lane = await this.first.connectAgain();
    this.added.push(lane);
    await this.prepare(lane);
    return lane;
  }
}
