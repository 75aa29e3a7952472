// What answering a question needs of a pool.
import { addUnpacker, useUnpacker } from '../derive/unpacked.js';
import type { Ingest } from '../ingest/ingest.js';
import type { Labels } from '../labels/labels.js';
import type { Catalogue } from '../model/query.js';
import { SOURCES } from '../sources/index.js';
import { Store } from '../store/store.js';
import type { Access, Session } from '../user-sql/session.js';

export interface PoolParts {
  readonly store: Store;
  readonly ingest: Ingest;
  readonly labels: Labels;
  readonly locations: string[];
  readonly configPath: string | undefined;
  reloadConfig(): Promise<void>;
  catalogue(): Catalogue;
  withSession<T>(use: (session: Session) => Promise<T>, access?: Access): Promise<T>;
}

export const storeAt = (path: string): Store =>
  new Store(path, {
    prepare: addUnpacker,
    prepareLane: useUnpacker,
    migrationSteps: SOURCES.flatMap((source) => source.fromFormat1 ?? []),
  });
