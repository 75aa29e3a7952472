import { join } from 'node:path';
import { expect, test } from 'vitest';
import { usd } from '../src/answer/cells.js';
import { call, poolWith, put, RUN, writeRun } from './support/fixture.js';
import { tempFolder } from './support/folders.js';
import { open } from './support/pool.js';
import { json, runlens } from './support/processes.js';

const used = (usage) =>
  call({ usage: { prompt_tokens: 1000, cached_tokens: 900, completion_tokens: 0, total_tokens: 1000, ...usage } });

test('cached tokens are part of the prompt', async () => {
  const pool = await open(poolWith([{ lines: [used({})] }]).pool);
  expect(await pool.json('cost')).toMatchObject({ total_tokens: 1000, prompt_tokens: 1000, cache_share: 0.9 });
});

test('spend is logged, estimated or unpriced, and never $0 for want of a price', async () => {
  const lines = [used({ usd_cost: 0.5 }), used({ usd_cost: 0 }), used({ usd_cost: 0, model: 'homebrew-8b' })];
  const { pool } = poolWith([{ lines }]);
  const answer = await json(['cost', '--runs', pool]);
  expect(answer).toMatchObject({
    logged_usd: 0.5,
    estimated_usd: (100 * 0.15 + 900 * 0.075) / 1e6,
    unpriced_tokens: 1000,
  });
  expect(answer.groups[1]).toMatchObject({ model: 'homebrew-8b', total_usd: null });
  const { stdout } = await runlens(['cost', '--runs', pool]);
  expect(stdout).toMatch(/total is partial[\s\S]*≥~\$0\.50[\s\S]*homebrew-8b.*unpriced/);
});

test('own prices fill gaps, and --reprice puts every call on one table', async () => {
  const config = put(join(tempFolder(), 'c.json'), {
    prices: { 'GPT-4o-mini': { input: 10, output: 0, cached: 1 }, local: { input: 0, output: 0 } },
  });
  const pool = await open(
    poolWith([{ lines: [used({ usd_cost: 5 }), used({ usd_cost: 0, model: 'ollama/local' })] }]).pool,
    { config },
  );
  expect(await pool.json('cost')).toMatchObject({ total_usd: 5, estimated_usd: 0, unpriced_calls: 0 });
  expect(await pool.json('cost', { reprice: true })).toMatchObject({
    logged_usd: null,
    total_usd: 0.0019,
    as_logged_usd: 5,
  });
});

test('days are in the zone asked for', async () => {
  const pool = await open(poolWith().pool);
  expect((await pool.json('cost', { by: 'day', tz: 'America/Los_Angeles' })).groups[0].day).toBe('2026-01-24');
  expect((await pool.json('cost', { by: 'day' })).groups[0].day).toBe('2026-01-25');
});

test('a kill or a timeout makes the cost a lower bound', async () => {
  const pool = await open(poolWith([{}, { unfinished: true }, { status: 'error', error: 'timeout after 3s' }]).pool);
  const { groups, lower_bound } = await pool.json('cost', { run: RUN, by: 'episode', sort: 'episode_index' });
  expect([lower_bound, groups.map((row) => row.lower_bound)]).toEqual([true, [false, true, true]]);
});

test('a model filter prefers the exact name, and graph and date filters pick runs', async () => {
  const { pool: folder } = poolWith([
    { lines: [used({ model: 'gpt-4o-2024-08-06', usd_cost: 2 }), used({ usd_cost: 1 })] },
  ]);
  writeRun(folder, [{}], { id: '20260301_000000', request: { graph_name: 'toy_v2' } });
  const pool = await open(folder);
  const total = async (filter) => (await pool.json('cost', filter)).total_usd;
  expect([await total({ model: 'gpt-4o' }), await total({ model: 'mini' }), await total({ model: 'claude' })]).toEqual([
    2,
    1.001,
    null,
  ]);
  expect([
    await total({ graph: 'toy' }),
    await total({ since: '2026-03-01' }),
    await total({ until: '20260125' }),
  ]).toEqual([3, 0.001, 3]);
});

test('small amounts keep their digits', () => {
  expect([0.000116, 0.0000004, 0, 0.5, 1234.5, null].map(usd)).toEqual([
    '$0.000116',
    '$0.0000004',
    '$0.00',
    '$0.50',
    '$1,234.50',
    '–',
  ]);
});

test('an absent log makes the cost a lower bound, which passes no budget', async () => {
  const pool = await open(poolWith([{}, { lines: null }]).pool);
  expect((await pool.json('cost')).lower_bound).toBe(true);
  expect((await pool.json('check', { run: RUN, max_cost: 9, max_tokens: 900 })).reasons).toEqual([
    'the cost is unknown: no log for 1 episode',
    'the tokens are unknown: no log for 1 episode',
  ]);
});
