// Files as crashes, editors and copies leave them.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_JSON_BYTES, MAX_LINE_BYTES } from '../src/base/limits.js';
import { call, episodeFile, firing, jsonl, poolWith, put, RUN, writeHarnessRun, writeRun } from './support/fixture.js';
import { tempFolder } from './support/folders.js';
import { contentsOf, freshContents, newStore, open } from './support/pool.js';
import { json } from './support/processes.js';

const DATA = ['episodes', 'node_firings', 'usage', 'ingest_problems', 'episode_outcomes'];
const rewrite = (path, change) => put(path, change(readFileSync(path, 'utf8')));
const problemsOf = (pool) => pool.sql('SELECT path, line, message FROM ingest_problems ORDER BY ALL');
const countOf = async (pool, table) => (await pool.sql(`SELECT count(*) AS n FROM ${table}`))[0].n;

test('bare NaN and Infinity are absent values, and the word in a text is intact', async () => {
  const instruction = 'Say "NaN", then: NaN, -Infinity \\';
  const { pool: folder, run } = poolWith([
    { instruction, metrics: { success: 0, spl: 111, nav_error: 222, oracle_error: 333 } },
    { metrics: { success: 1, spl: 0.5 } },
  ]);
  rewrite(join(run, 'summary.json'), (text) =>
    text.replace('111', 'NaN').replace('222', 'Infinity').replace('333', '-Infinity'),
  );
  const pool = await open(folder);
  const { examples, metrics, diagnosis, warnings } = await pool.json('failures', { run: RUN });
  expect(examples).toMatchObject([{ instruction, outcome: 'zero-acc', tags: ['bad-metric'] }]);
  expect(metrics).toContainEqual({ metric: 'spl', mean: 0.5, episodes: 1, skipped: 1 });
  expect([diagnosis.map(({ kind }) => kind), warnings]).toEqual([['bad-metric'], []]);
});

test('half a line, a sync, then the rest: one row and no problem', async () => {
  const { pool: folder, run } = poolWith([{ lines: [], unfinished: true }]);
  const [pool, line] = [await open(folder), Buffer.from(jsonl([call({ reply: '北' })]))];
  const cut = line.indexOf('北') + 1;
  appendFileSync(episodeFile(run, 0), line.subarray(0, cut));
  expect(await problemsOf(pool)).toMatchObject([{ line: 1, message: expect.stringContaining('cut short') }]);
  appendFileSync(episodeFile(run, 0), line.subarray(cut));
  expect([await countOf(pool, 'node_firings'), await problemsOf(pool)]).toEqual([1, []]);
});

test.each([
  ['a torn line', '{"step":1{"step":2}', 'not valid JSON'],
  ['a line that stops at a colon', '{"step":', 'not valid JSON'],
  ['two lines run together', JSON.stringify(firing()).repeat(2), 'not valid JSON'],
  ['an object that is no firing', '{}', 'no node_id'],
  ['null', 'null', 'not a JSON object'],
  ['a block of NULs', '\0\0\0\0', 'NUL bytes'],
])('%s is one problem, and every other line loads with its payload', async (_, bad, cause) => {
  const { pool: folder, run } = poolWith([{ lines: [call({ reply: 'first' }), '', bad, call({ reply: 'last' })] }, {}]);
  const pool = await open(folder);
  expect(await problemsOf(pool)).toEqual([
    { path: episodeFile(run, 0), line: 3, message: expect.stringContaining(cause) },
  ]);
  const trace = await pool.json('trace', { run: RUN, episode: 0 });
  expect(trace.firings.map(({ reply }) => reply)).toEqual(['first', 'last']);
  expect(trace.warnings[0]).toContain('data is missing');
  expect(await countOf(pool, 'usage')).toBe(3);
});

test('a field of the wrong type is a problem, and the line’s cost is kept', async () => {
  const pool = await open(poolWith([{ lines: [call({ step: 'one' }), call({ duration_ms: '2.5' })] }]).pool);
  expect(await problemsOf(pool)).toMatchObject([
    { line: 1, message: expect.stringContaining('step is not a whole number') },
  ]);
  expect((await pool.json('cost')).total_usd).toBe(0.002);
});

const LINES = [call({ reply: 'a\u2028b' }), firing({ step: 1 })];

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['trailing commas', (text) => text.replace(/(?<!{)}$/gm, ',}')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['blank lines', (text) => `\n${text.replaceAll('\n', '\n \n')}`],
  ['no final newline', (text) => text.trimEnd()],
  ['unknown fields', (text) => text.replace(/^\{/gm, '{"later":[{}],')],
  ['missing fields', (text) => text.replace(/,\s*"error":\s*null/g, '')],
  ['a repeated key', (text) => text.replace(/^\{"timestamp"/gm, '{"error":null,"timestamp"')],
])('files with %s give what clean ones do', async (_, change) => {
  const [clean, changed] = [poolWith([{ lines: LINES }]), poolWith([{ lines: LINES }])];
  for (const file of [
    'summary.json',
    'spec.json',
    'graph.json',
    'episodes/ep0000/episode.json',
    'episodes/ep0000/log.jsonl',
  ]) {
    rewrite(join(changed.run, file), change);
  }
  const [a, b] = [await open(clean.pool), await open(changed.pool)];
  expect(await b.sql(`FROM payloads('${RUN}') ORDER BY seq`)).toEqual(
    await a.sql(`FROM payloads('${RUN}') ORDER BY seq`),
  );
  expect(await contentsOf(b, DATA)).toEqual(await contentsOf(a, DATA));
});

test('a lone surrogate, a bad byte and NULs before a line cost at most a character', async () => {
  const { pool: folder, run } = poolWith([{ instruction: 'half \ud83d' }]);
  const lines = jsonl([
    call({ reply: 'x\ud83dy' }),
    call({ reply: 'x\xffy' }),
    `\0\0${JSON.stringify(call({ reply: 'xy' }))}`,
  ]);
  put(episodeFile(run, 0), Buffer.from(lines, 'latin1'));
  const { firings, warnings, instruction } = await (await open(folder)).json('trace', { run: RUN, episode: 0 });
  expect([firings.map(({ reply }) => reply), instruction, warnings]).toEqual([
    ['x\ufffdy', 'x\ufffdy', 'xy'],
    'half \ufffd',
    [],
  ]);
});

test('many bad logs among many good ones each keep their order', async () => {
  const linesOf = (index) =>
    Array.from({ length: 30 }, (_, step) => (index % 9 === 0 && step === 5 ? '{' : firing({ step })));
  const { pool: folder, run } = poolWith(Array.from({ length: 150 }, (_, index) => ({ lines: linesOf(index) })));
  for (let index = 1; index < 150; index += 2) rewrite(episodeFile(run, index), (text) => text.trimEnd());
  const pool = await open(folder);
  expect(await pool.sql('SELECT count(*) AS n, bool_and(seq = step) AS ordered FROM node_firings')).toEqual([
    { n: 4500 - 17, ordered: true },
  ]);
  expect(await countOf(pool, 'ingest_problems')).toBe(17);
});

test('a half-written summary leaves the last good state until it is whole', async () => {
  const { pool: folder, run } = poolWith([{}, { episode_index: 0, selectors: { task_id: 'b' } }], {
    status: 'running',
  });
  const pool = await open(folder);
  await pool.sync();
  const before = await contentsOf(pool, ['episodes']);
  const whole = readFileSync(join(run, 'summary.json'), 'utf8');
  put(join(run, 'summary.json'), whole.slice(0, 200));
  expect(await problemsOf(pool)).toMatchObject([{ path: join(run, 'summary.json') }]);
  expect(await contentsOf(pool, ['episodes'])).toEqual(before);
  expect(await pool.sql('SELECT status FROM runs')).toEqual([{ status: 'running' }]);
  put(join(run, 'summary.json'), whole.replace('running', 'completed'));
  await pool.sync();
  expect(await contentsOf(pool)).toEqual(await freshContents(folder));
});

test('a 40 MB line and a 600 MB log load', async () => {
  const { pool: folder, run } = poolWith([
    { lines: [call({ prompt: 'p'.repeat(40e6) }), call({ reply: 'after' })] },
    { lines: [] },
  ]);
  const block = jsonl(Array.from({ length: 1000 }, () => call({ prompt: 'q'.repeat(10_000) })));
  for (let written = 0; written < 60; written++) appendFileSync(episodeFile(run, 1), block);
  const where = ['--runs', folder, '--db', newStore()];
  const small = { env: { NODE_OPTIONS: '--max-old-space-size=400' } };
  expect(await json(['cost', ...where], small)).toMatchObject({ calls: 60_002, warnings: [] });
  expect((await json(['trace', RUN, '0', ...where], small)).firings[1].reply).toBe('after');
  rmSync(run, { recursive: true });
});

test('files past a limit are refused by name under a memory cap, and the rest loads', async () => {
  const { pool: folder, run } = poolWith([{}, {}, {}]);
  truncateSync(episodeFile(run, 0), 50 * MAX_LINE_BYTES);
  truncateSync(join(run, 'spec.json'), 20 * MAX_JSON_BYTES);
  put(join(run, 'graph.json'), `{"nodes":${'['.repeat(100_000)}${']'.repeat(100_000)}}`);
  put(episodeFile(run, 1), 'x\n'.repeat(20_000));
  const where = ['--runs', folder, '--db', newStore()];
  const { problems } = await json(['doctor', ...where], { env: { NODE_OPTIONS: '--max-old-space-size=100' } });
  expect(problems.map(({ path, message }) => [path.slice(run.length), message])).toEqual([
    ['/episodes/ep0000/log.jsonl', 'refused: line 3 is longer than the limit of 64 MiB'],
    ['/episodes/ep0001/log.jsonl', 'refused: more than 10000 bad lines'],
    ['/graph.json', 'refused: nested deeper than the limit of 200 levels'],
    ['/spec.json', 'refused: larger than the limit of 128 MiB'],
  ]);
  expect(await json(['sql', `SELECT DISTINCT episode_index FROM payloads('${RUN}')`, ...where])).toEqual([
    { episode_index: 2 },
  ]);
});

test('a deeply nested port value is shown as text', async () => {
  const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  const pool = await open(
    poolWith([{ lines: [JSON.stringify(firing({ outputs: { v: 1234 } })).replace('1234', deep)] }]).pool,
  );
  expect((await pool.json('firing', { run: RUN, episode: 0, seq: 0 })).outputs).toBe(`{"v":${deep}}`);
});

test('a named pipe, or a summary of something else, is a problem and no hang', async () => {
  const { pool: folder, run } = poolWith([{ lines: null }]);
  execFileSync('mkfifo', [episodeFile(run, 0)]);
  put(join(writeRun(folder, [], { id: 'other' }), 'summary.json'), { episodes: 3 });
  expect((await problemsOf(await open(folder))).map(({ message }) => message)).toEqual([
    'not a regular file',
    'has no list of episodes',
  ]);
});

test('a summary that went through jq -S has the same episodes, and its Infinity is still absent', async () => {
  const episode = { selectors: { split: 'val', dataset: 'R2R' }, metrics: { success: 0, nav_error: Number.MAX_VALUE } };
  const { pool: folder, run } = poolWith([episode], { status: 'aborted' });
  rewrite(join(run, 'summary.json'), (text) => text.replace(/("split": "val"),\s+("dataset": "R2R")/, '$2, $1'));
  expect(await (await open(folder)).sql('SELECT tags FROM episode_outcomes')).toEqual([{ tags: ['bad-metric'] }]);
});

test.each([
  ['prompt_tokens', '9223372036854775807', { total_usd: 0.002, total_tokens: 100 }],
  ['completion_tokens', '-5', { total_usd: 0.002, total_tokens: 100 }],
  ['usd_cost', '-4.99', { logged_usd: 0.001, total_tokens: 200 }],
  ['usd_cost', 'Infinity', { logged_usd: 0.001, total_tokens: 200 }],
])('usage with %s of %s is a problem of its line, and the rest loads', async (field, amount, totals) => {
  const bad = JSON.stringify(call({ usage: { [field]: 1234 } })).replace('1234', amount);
  const { pool: folder, run } = poolWith([{ lines: [call(), '', bad] }]);
  const pool = await open(folder);
  expect(await problemsOf(pool)).toEqual([
    { path: episodeFile(run, 0), line: 3, message: expect.stringContaining(field) },
  ]);
  expect(await pool.json('cost')).toMatchObject({ ...totals, lower_bound: true });
});

test('a negative cost in a summary is a problem of that file', async () => {
  const run = writeHarnessRun(
    tempFolder(),
    'cell',
    [1, -5].map((total_cost_usd, index) => ({ index, agent: { total_cost_usd } })),
  );
  const pool = await open(run);
  expect(await problemsOf(pool)).toMatchObject([
    { path: join(run, 'summary.json'), message: expect.stringContaining('episode 1') },
  ]);
  expect(await pool.json('cost')).toMatchObject({ total_usd: 1, unpriced_calls: 1 });
});

test('a summary of millions of empty lists is refused under a memory cap', async () => {
  const { pool, run } = poolWith();
  put(join(run, 'summary.json'), `{"episodes":[${'[],'.repeat(40e6)}[]]}`);
  const small = { env: { NODE_OPTIONS: '--max-old-space-size=400' } };
  const { problems } = await json(['doctor', '--runs', pool, '--db', newStore()], small);
  expect(problems).toMatchObject([{ path: join(run, 'summary.json'), message: expect.stringContaining('values') }]);
});
