// Gives a report its queries, and notes each one so that the answer can show its SQL.

import type { QueryUse, Row } from '../answer/answer.js';
import { RunlensError } from '../base/error.js';
import { identifier } from '../base/quoting.js';
import { bodyOf, builtInQuery } from '../derive/packs.js';
import type { Bindings } from '../model/query.js';
import type { Arguments, Context, Page } from '../reports/report.js';
import type { Database } from '../store/database.js';
import type { WithDatabase } from '../store/lanes.js';
import type { UserSlice } from '../user-sql/session.js';
import { addEpisodeIds } from './episode-ids.js';

export interface Paging {
  limit?: number;
  offset?: number;
  sort?: string;
}

const COUNTED_AHEAD = 3000;

export type RunSql = (sql: string, bindings: Bindings, offset: number, limit: number) => Promise<UserSlice>;

export class PackRunner implements Pick<Context, 'rows' | 'row' | 'page' | 'window'> {
  readonly used: QueryUse[] = [];

  constructor(
    private readonly withDatabase: WithDatabase,
    /** The runs that name their episodes by id. */
    private readonly named: ReadonlySet<string> = new Set(),
    private readonly paging: Paging = {},
    private readonly complete = true,
  ) {}

  rows = <R = Row>(name: string, given: Arguments = {}): Promise<R[]> => {
    const [sql, bindings] = this.prepare(name, given);
    return this.withDatabase(async (db) => {
      const rows = await db.rows(sql, bindings);
      await addEpisodeIds(db, rows, this.named, given.run_id);
      return rows as R[];
    });
  };

  rowsThrough = async (run: RunSql, name: string, given: Arguments = {}): Promise<Row[]> => {
    const [, bindings] = this.prepare(name, given);
    const { rows } = await run(builtInQuery(name).sql, bindings, 0, Infinity);
    await this.withDatabase((db) => addEpisodeIds(db, rows, this.named, given.run_id));
    return rows;
  };

  row = async (name: string, given?: Arguments): Promise<Row> => {
    const [row] = await this.rows(name, given);
    if (row) return row;
    throw new RunlensError(
      'That run is not in the store yet: its folder is empty, or it is still being loaded.',
      'not-found',
    );
  };

  window = (usualLimit: number): { offset: number; limit: number } => ({
    offset: this.paging.offset ?? 0,
    limit: (this.paging.limit ?? usualLimit) || Infinity,
  });

  page = (name: string, given: Arguments, usualLimit: number): Promise<Page> => {
    const [sql, bindings] = this.prepare(name, given);
    const { offset, limit } = this.window(this.complete ? Infinity : usualLimit);
    return this.withDatabase(async (db) => {
      const sorted = await this.sorted(db, sql, bindings);
      // Most results end within reach, and are counted in the same pass.
      const reach = offset + limit + COUNTED_AHEAD;
      const { rows, total } = await db.slice(
        reach < Infinity ? `FROM (${sorted}) LIMIT ${reach}` : sorted,
        bindings,
        offset,
        limit,
      );
      const [all] =
        total < reach
          ? [{ total }]
          : await db.rows<{ total: number }>(`SELECT count(*) AS total FROM (${sql})`, bindings);
      await addEpisodeIds(db, rows, this.named, given.run_id);
      return { rows, page: { offset, total: all?.total ?? null } };
    });
  };

  private prepare(name: string, given: Arguments): [string, Bindings] {
    const query = builtInQuery(name);
    const bindings = Object.fromEntries(query.params.map((param) => [param.name, given[param.name] ?? null]));
    const use = { name, sql: query.sql, bindings: { ...bindings, ...('paths' in bindings && { paths: null }) } };
    if (!this.used.some((other) => JSON.stringify(other) === JSON.stringify(use))) this.used.push(use);
    return [bodyOf(query), bindings];
  }

  private async sorted(db: Database, sql: string, bindings: Bindings): Promise<string> {
    if (!this.paging.sort) return sql;
    const [field = '', direction = 'asc'] = this.paging.sort.split(':');
    const fields = (await db.slice(`FROM (${sql}) LIMIT 0`, bindings)).columns.map(({ name }) => name);
    if (!fields.includes(field) || !/^(asc|desc)$/i.test(direction)) {
      throw new RunlensError(
        `Cannot sort by "${this.paging.sort}". Give FIELD or FIELD:desc, with one of: ${fields.join(', ')}.`,
        'usage',
      );
    }
    return `SELECT * EXCLUDE (usual) FROM (SELECT *, row_number() OVER () AS usual FROM (${sql}))
      ORDER BY ${identifier(field)} ${direction} NULLS LAST, usual`;
  }
}
