// Adds JavaScript objects to a table as rows.
import { wellFormedJson } from '../base/json.js';
import { MIB } from '../base/limits.js';
import { quote } from '../base/quoting.js';
import type { Database } from './database.js';

/** One text crosses into DuckDB faster than value by value. This bounds the memory that it takes. */
const TEXT_LENGTH = 2 * MIB;

/** Fields are matched to columns by name. A missing field is NULL, and one with no column is ignored. */
export async function insertRows(db: Database, table: string, rows: object[]): Promise<void> {
  if (!rows.length) return;
  const { columns } = await db.slice(`FROM ${table} LIMIT 0`);
  const types = JSON.stringify([Object.fromEntries(columns.map(({ name, type }) => [name, type]))]);
  const sql = `INSERT INTO ${table} SELECT unnest(row) FROM (SELECT unnest(from_json(text, ${quote(types)})) AS row FROM (SELECT $rows AS text))`;
  for (let [at, count] = [0, 500]; at < rows.length; ) {
    const text = wellFormedJson(rows.slice(at, at + count));
    await db.run(sql, { rows: text });
    at += count;
    count = Math.ceil((count * TEXT_LENGTH) / text.length);
  }
}
