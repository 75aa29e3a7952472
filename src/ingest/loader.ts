// The databases in which logs are staged. Each job has one to itself, so that closing it gives the memory back.

import { makeScratch, removeScratch } from '../base/scratch.js';
import { addUnpacker } from '../derive/unpacked.js';
import { Database } from '../store/database.js';

/** While runs are live, one small load follows another, and opening a database for each would show. */
const LINGER_MS = 3000;

interface Workplace {
  db: Database;
  scratch: string;
}

async function openWorkplace(): Promise<Workplace> {
  const scratch = makeScratch();
  const db = await Database.open({
    temp_directory: `${scratch}/spill`,
    memory_limit: '2GiB',
    // Each lease ends in a checkpoint anyway, so a commit goes straight there and writes nothing twice.
    checkpoint_threshold: '1B',
    write_buffer_row_group_count: '1',
  });
  await addUnpacker(db);
  return { db, scratch };
}

function closeWorkplace({ db, scratch }: Workplace): void {
  db.close();
  removeScratch(scratch);
}

export class Loader {
  private idle?: { workplace: Workplace; timer: NodeJS.Timeout };

  /** After a `large` job, or a failure, its database is closed at once. */
  async use(job: (db: Database, scratch: string) => Promise<void>, large = false): Promise<void> {
    const workplace = this.takeIdle() ?? (await openWorkplace());
    let keep = false;
    try {
      await job(workplace.db, workplace.scratch);
      keep = !large && !this.idle;
    } finally {
      if (keep) this.idle = { workplace, timer: setTimeout(() => this.close(), LINGER_MS).unref() };
      else closeWorkplace(workplace);
    }
  }

  close(): void {
    const workplace = this.takeIdle();
    if (workplace) closeWorkplace(workplace);
  }

  private takeIdle(): Workplace | undefined {
    const { idle } = this;
    clearTimeout(idle?.timer);
    this.idle = undefined;
    return idle?.workplace;
  }
}
