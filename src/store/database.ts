// The one seam to DuckDB's client.
import { availableParallelism } from 'node:os';
import {
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBInstance,
  type DuckDBMaterializedResult,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValue,
  LIST,
  listValue,
  VARCHAR,
} from '@duckdb/node-api';
import type { Bindings, ResultColumn, Row, Slice } from '../model/query.js';
import { toJson, vectorOf } from './values.js';

/** Each thread that reads a log holds a buffer of its own, and users share their servers. */
export const THREADS: number = Math.min(4, availableParallelism());

export const bind = (bindings: Bindings): Record<string, DuckDBValue> =>
  Object.fromEntries(
    Object.entries(bindings).map(([name, value]) => [name, Array.isArray(value) ? listValue(value) : value]),
  );

/** An empty list has no item to tell its type by. */
export const listTypes = (bindings: Bindings): Record<string, DuckDBType> =>
  Object.fromEntries(
    Object.keys(bindings).flatMap((name) => (Array.isArray(bindings[name]) ? [[name, LIST(VARCHAR)]] : [])),
  );

/** A result's columns, with repeated names made distinct. */
export interface ResultShape {
  names: string[];
  types: DuckDBType[];
}

export const shapeOf = (result: DuckDBResult): ResultShape => ({
  names: result.deduplicatedColumnNames(),
  types: result.columnTypes(),
});

export const columnsOf = ({ names, types }: ResultShape): ResultColumn[] =>
  types.map((type, at) => ({ name: String(names[at]), type: type.alias ?? String(type) }));

export function rowsOf(
  { names, types }: ResultShape,
  chunk: DuckDBDataChunk,
  from = 0,
  to: number = chunk.rowCount,
): Row[] {
  const rows = Array.from({ length: to - from }, (): Row => ({}));
  names.forEach((name, column) => {
    const type = types[column] as DuckDBType;
    const vector = vectorOf(chunk, column, type);
    rows.forEach((row, at) => {
      row[name] = toJson(vector.getItem(from + at), type);
    });
  });
  return rows;
}

let openedAhead: Promise<Database> | undefined;

/** An in-memory DuckDB, to which the store is attached for as long as a lease lasts. */
export class Database {
  /** Asked before each statement. While another database is at work too, this one takes only half of the threads. */
  isSharingCores = (): boolean => false;
  private threads = THREADS;

  private constructor(
    private readonly instance: DuckDBInstance,
    readonly connection: DuckDBConnection,
  ) {}

  /** The next `open` without settings gets the database that this begins to open. */
  static openAhead(): void {
    openedAhead = Database.open();
  }

  static async open(settings?: Record<string, string>): Promise<Database> {
    const ahead = openedAhead;
    if (ahead && !settings) {
      openedAhead = undefined;
      return ahead;
    }
    const instance = await DuckDBInstance.create(':memory:', {
      threads: String(THREADS),
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      // The default is .tmp in the current folder, which may be a run's.
      temp_directory: '',
      ...settings,
    });
    return new Database(instance, await instance.connect());
  }

  /** A second connection to the same database, which shares all but temporary things. */
  async connectAgain(): Promise<Database> {
    return new Database(this.instance, await this.instance.connect());
  }

  private async execute(sql: string, bindings?: Bindings): Promise<DuckDBMaterializedResult> {
    const threads = this.isSharingCores() ? Math.ceil(THREADS / 2) : THREADS;
    if (threads !== this.threads) await this.connection.run(`SET threads = ${threads}`);
    this.threads = threads;
    return this.connection.run(sql, bindings && bind(bindings), bindings && listTypes(bindings));
  }

  async run(sql: string, bindings?: Bindings): Promise<void> {
    await this.execute(sql, bindings);
  }

  async rows<R = Row>(sql: string, bindings?: Bindings): Promise<R[]> {
    return (await this.slice<R>(sql, bindings)).rows;
  }

  /** Only the rows asked for are converted, which is most of the cost of a long result. */
  async slice<R = Row>(sql: string, bindings?: Bindings, offset = 0, limit = Infinity): Promise<Slice<R>> {
    const result = await this.execute(sql, bindings);
    const shape = shapeOf(result);
    const rows: Row[] = [];
    for (let at = 0, seen = 0; at < result.chunkCount && rows.length < limit; at++) {
      const chunk = result.getChunk(at);
      const from = Math.max(0, offset - seen);
      const to = Math.min(chunk.rowCount, from + limit - rows.length);
      if (from < to) rows.push(...rowsOf(shape, chunk, from, to));
      seen += chunk.rowCount;
    }
    return { columns: columnsOf(shape), rows: rows as R[], total: result.rowCount };
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}
