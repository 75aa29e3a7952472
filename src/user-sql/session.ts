// Runs SQL that runlens did not write, on a private copy of the store so that it never holds up anyone else.

import { type DuckDBDataChunk, type DuckDBPreparedStatement, ResultReturnType } from '@duckdb/node-api';
import { messageOf, RunlensError } from '../base/error.js';
import { CONSOLE } from '../base/limits.js';
import { quote } from '../base/quoting.js';
import { isBuiltInSql } from '../derive/packs.js';
import { assertParses, assertReadsOnlyPool } from '../derive/pool-only.js';
import { addUnpacker } from '../derive/unpacked.js';
import type { Bindings, Slice } from '../model/query.js';
import { bind, columnsOf, Database, listTypes, type ResultShape, rowsOf, shapeOf } from '../store/database.js';
import { lockSettings, placesIn, restrictFiles } from './settings.js';
import { readOnlyStatements } from './statements.js';

/**
 * What SQL may read; it can never write. `own` is the user's own SQL, which reads any of their files. `pool` reads only
 * the pool, and `console` does so within the limits of the viewer and MCP.
 */
export type Access = 'own' | 'pool' | 'console';

export interface UserSlice extends Slice {
  /** Rows were left unread, so `total` counts only those seen. */
  more: boolean;
}

export interface ResultStream {
  shape: ResultShape;
  /** Throws if the query fails part of the way through. */
  chunks: AsyncIterable<DuckDBDataChunk>;
}

/** How far a result is read past the page that was asked for, to count its rows and to meet any error. */
const READ_AHEAD = { rows: 1_000_000, ms: 500 };

export class Session {
  private readAheadTimer?: NodeJS.Timeout;
  private interrupted = false;

  private constructor(
    readonly db: Database,
    private readonly access: Access,
  ) {}

  static async open(storeCopy: string, access: Access = 'own'): Promise<Session> {
    const db = await Database.open({
      allow_persistent_secrets: 'false',
      ...(access === 'console'
        ? { memory_limit: `${CONSOLE.memoryBytes * 0.75}B`, threads: '1' }
        : { temp_directory: `${storeCopy}.spill` }),
    });
    await db.run(`ATTACH ${quote(storeCopy)} AS store (TYPE duckdb, READ_ONLY); USE store`);
    await addUnpacker(db, access === 'own' ? undefined : await placesIn(db));
    if (access !== 'own') await restrictFiles(db);
    await lockSettings(db);
    return new Session(db, access);
  }

  /** Checks the SQL, runs all but its last statement, and gives the text of that one. */
  async lastStatement(sql: string, bindings: Bindings = {}): Promise<string> {
    await assertParses(this.db, sql);
    const { preparations, query } = readOnlyStatements(sql);
    if (this.access !== 'own' && !isBuiltInSql(sql)) await assertReadsOnlyPool(this.db, sql);
    for (const text of preparations) await (await this.prepare(text, bindings)).run();
    return query;
  }

  async stream(sql: string, bindings: Bindings = {}): Promise<ResultStream> {
    const query = await this.lastStatement(sql, bindings);
    const result = await (await this.prepare(query, bindings)).stream();
    const failure = (): Promise<never> => this.failureOf(query, bindings);
    async function* chunks(): AsyncGenerator<DuckDBDataChunk> {
      yield* result;
      // A stream that fails just ends, and only this tells it from one that is complete.
      if (result.returnType === ResultReturnType.INVALID) await failure();
    }
    return { shape: shapeOf(result), chunks: chunks() };
  }

  async slice(sql: string, bindings: Bindings, offset: number, limit: number): Promise<UserSlice> {
    // On one thread a query without ORDER BY gives the same order each time, so its pages fit together.
    if (offset > 0 || limit < Infinity) await this.db.run('SET threads = 1');
    const { shape, chunks } = await this.stream(sql, bindings);
    const slice: UserSlice = { columns: columnsOf(shape), rows: [], total: 0, more: false };
    try {
      for await (const chunk of chunks) {
        const from = Math.max(0, offset - slice.total);
        const to = Math.min(chunk.rowCount, from + limit - slice.rows.length);
        if (from < to) slice.rows.push(...rowsOf(shape, chunk, from, to));
        slice.total += chunk.rowCount;
        if (slice.total > offset + limit + READ_AHEAD.rows) return { ...slice, more: true };
        if (slice.total > offset + limit) this.readAheadTimer ??= setTimeout(() => this.interrupt(), READ_AHEAD.ms);
      }
      return slice;
    } catch (error) {
      if (this.interrupted) return { ...slice, more: true };
      throw error;
    } finally {
      clearTimeout(this.readAheadTimer);
      [this.readAheadTimer, this.interrupted] = [undefined, false];
    }
  }

  private interrupt(): void {
    this.interrupted = true;
    this.db.connection.interrupt();
  }

  /** DuckDB makes several statements of a PIVOT. Those before the last are run here. */
  private async prepare(text: string, bindings: Bindings): Promise<DuckDBPreparedStatement> {
    const statements = await this.db.connection.extractStatements(text);
    for (let at = 0; ; at++) {
      const statement = await statements.prepare(at);
      const names = Array.from({ length: statement.parameterCount }, (_, index) => statement.parameterName(index + 1));
      const unbound = names.find((name) => !(name in bindings));
      if (unbound)
        throw new RunlensError(`$${unbound} has no value. Write one in its place, or NULL to leave it out.`, 'usage');
      const used = Object.fromEntries(names.map((name) => [name, bindings[name] ?? null]));
      statement.bind(bind(used), listTypes(used));
      if (at === statements.count - 1) return statement;
      await statement.run();
    }
  }

  /** DuckDB's client does not say why a stream failed, so the query runs again, keeping no rows, to throw its error. */
  private async failureOf(query: string, bindings: Bindings): Promise<never> {
    clearTimeout(this.readAheadTimer);
    try {
      if (!this.interrupted) await (await this.prepare(`EXPLAIN ANALYZE ${query}`, bindings)).run();
    } catch (error) {
      // The user did not write these words, so they go from the quoted line, along with the caret that they would shift.
      throw new Error(messageOf(error).replace(/\n\nLINE 1: .*ANALYZE .*/s, ''));
    }
    throw new RunlensError('The query failed part of the way through its result.');
  }
}
