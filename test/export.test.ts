import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { call, poolWith, writeRun } from './support/fixture.js';
import { copyOf, SAMPLE, tempFolder } from './support/folders.js';
import { json, runlens } from './support/processes.js';

const ON_SAMPLE = ['--runs', SAMPLE];
const query = (sql) => json(['sql', sql, ...ON_SAMPLE]);

async function exported(...args) {
  const { code, stderr } = await runlens(['export', ...args]);
  expect(code, stderr).toBe(0);
}

test('Parquet holds the same rows and types as the store, with payloads on request', async () => {
  const out = tempFolder();
  await exported('--out', out, '--payloads', ...ON_SAMPLE);
  for (const table of ['runs', 'episodes', 'episode_outcomes', 'node_firings', 'usage', 'ingest_problems']) {
    const files = `read_parquet('${out}/${table}/**/*.parquet', hive_partitioning = false)`;
    const rowsAndTypes = (from) =>
      query(
        `SELECT (SELECT list(t ORDER BY t) FROM ${from} t) AS rows, (SELECT list(column_type) FROM (DESCRIBE FROM ${from})) AS types`,
      );
    expect(await rowsAndTypes(files), table).toEqual(await rowsAndTypes(table));
  }
  expect(await query(`SELECT count(outputs) AS n FROM '${out}/payloads/**/*.parquet'`)).toEqual(
    await query('SELECT count(*) AS n FROM node_firings'),
  );
});

test('exports into a shared folder neither collide nor count twice', async () => {
  const out = tempFolder();
  const mine = poolWith();
  const namesake = poolWith([{ lines: [call({ timestamp: '2026-01-25T04:08:09.5' })] }]);
  const from = (machine, pool) => ['--out', out, '--machine', machine, '--runs', pool];
  const calls = async () => (await query(`SELECT sum(calls) AS n FROM '${out}/usage/**/*.parquet'`))[0].n;
  await exported(...from('gpu 1', mine.pool));
  await exported(...from('gpu2', namesake.pool));
  expect(await calls()).toBe(2);
  writeRun(mine.pool, [{}, {}]);
  await exported(...from('gpu 1', mine.pool));
  await exported(...from('laptop', copyOf(mine.pool)));
  await exported(...from('stale', poolWith().pool));
  expect(await calls()).toBe(3);
  const clash = await runlens([
    'export',
    ...from('gpu2', poolWith([{ lines: [call({ timestamp: '2026-02-01T00:00:00' })] }]).pool),
  ]);
  expect([clash.code, await calls()]).toEqual([1, 3]);
});

test('Arrow and CSV are filtered like reports, and Arrow has real types', async () => {
  const out = tempFolder();
  await exported('--out', out, '--format', 'arrow', '--payloads', '--model', 'gpt-4o', ...ON_SAMPLE);
  const table = (name) => tableFromIPC(readFileSync(join(out, `${name}.arrow`)));
  expect([table('runs').numRows, table('episodes').numRows, table('ingest_problems').numRows]).toEqual([1, 30, 0]);
  expect(table('payloads').numRows).toBe(table('node_firings').numRows);
  expect(table('episodes').get(0).metrics.toJSON().success).toBe(1);
  const [{ micros }] = await query(
    "SELECT epoch_us(ended_at) AS micros FROM node_firings WHERE run_id LIKE '20260916%' LIMIT 1",
  );
  expect(table('node_firings').getChild('ended_at').data[0].values[0]).toBe(BigInt(micros));
  await exported('0915', '--out', out, '--format', 'csv', ...ON_SAMPLE);
  expect(await query(`SELECT count(*) AS n FROM '${out}/episode_outcomes.csv'`)).toEqual([{ n: 30 }]);
});

test('sql writes Parquet and Arrow', async () => {
  const out = tempFolder();
  const sql = "SELECT 1 AS n, [1.5, NULL] AS list, {a: 'x', b: NULL::INT} AS struct, NULL::DATE AS day; -- done";
  for (const name of ['q.parquet', 'q.arrow'])
    expect((await runlens(['sql', sql, '--out', join(out, name), ...ON_SAMPLE])).code).toBe(0);
  const expected = [{ n: 1, list: [1.5, null], struct: { a: 'x', b: null }, day: null }];
  expect(await query(`FROM '${out}/q.parquet'`)).toEqual(expected);
  expect(JSON.parse(JSON.stringify(tableFromIPC(readFileSync(join(out, 'q.arrow'))).toArray()))).toEqual(expected);
});
