// Search: regular expressions, text copied from a log, totals and every hit.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { userStep } from '../bench/synthetic/harbor.js';
import { call, firing, poolWith, RUN, writeHarnessRun } from './support/fixture.js';
import { tempFolder } from './support/folders.js';
import { jobOf, reply } from './support/harbor.js';
import { poolOf, search, submit } from './support/inspect.js';
import { open } from './support/pool.js';

const hits = async (pool, params) =>
  (await pool.json('search', params)).matches.map((row) => [row.episode_index, row.seq, row.field]);

test('text is found as a log has it, and as the transcript shows it', async () => {
  const folder = tempFolder();
  const events = [
    '{"t": 1, "kind": "thinking", "text": "a wall\\u2014turn \\ud83d\\ude00"}',
    '{"t": 2, "kind": "tool_use", "name": "mcp__env__look_around", "input": {}}',
    '{"t": 3, "kind": "tool_result", "texts": ["{\\"executed\\":6,\\"over\\":false}"]}',
    '{"t": 4, "kind": "tool_use", "name": "mcp__env__step", "input": {"actions": [0], "api_key": "abcdef123456789"}}',
  ];
  writeHarnessRun(folder, 'arm', [{ index: 0, events }]);
  const pool = await open(folder);
  for (const [text, seq, field] of [
    ['"actions": [0]', 4, 'outputs.call'],
    ['step {"actions":[0]', 4, 'outputs.call'],
    ['mcp__env__look_around', 2, 'inputs.name'],
    ['"kind": "tool_result"', 3, 'log_line'],
    ['\\"executed\\":6', 3, 'log_line'],
    ['"executed":6', 3, 'outputs.result'],
    ['wall\\u2014turn', 1, 'log_line'],
    ['WALL—turn 😀', 1, 'outputs.thinking'],
  ]) {
    expect(await hits(pool, { text }), text).toEqual([[0, seq, field]]);
    expect(
      await pool.json('query', { name: 'search/candidates', param: ['run_id=arm', `text=${text}`] }),
      text,
    ).toHaveLength(1);
  }
  for (const text of ['"actions": [1]', 'tool_result', '"api_key": "abc', 'abcdef'])
    expect(await hits(pool, { text }), text).toEqual([]);
});

test('a word is found in each file of a Harbor trial, packed or not', async () => {
  const { pool, path } = await jobOf([
    { reward: 0, steps: [userStep('Feed the Zürich ocelot.')] },
    { reward: 0, files: { 'verifier/test-stdout.txt': 'no walrus here' } },
    { exception: { type: 'OSError', message: 'gone' }, phases: 1 },
    { reward: 1, steps: [userStep('Go.'), reply('The ocelot is fed.')] },
  ]);
  execFileSync('gzip', ['-r', join(path, 't3__aaaaaa3')]);
  const found = async (text) => (await pool.json('search', { text })).matches.map((row) => row.episode_id).sort();
  expect(await found('OCELOT')).toEqual(['t0', 't3']);
  expect(await found('zürich')).toEqual(['t0']);
  expect(await found('no walrus')).toEqual(['t1']);
  expect(await found('"response": "The')).toEqual(['t3']);
  for (const text of ['fed ocelot', 'user', 'text']) expect(await found(text), text).toEqual([]);
});

test('a word is found in an Inspect sample, and so is the wording that a transcript adds', async () => {
  const { pool } = await poolOf([
    { id: 'a', turns: [search('ocelot', 'walrus '.repeat(40)), submit()] },
    { id: 'b', turns: [submit()] },
  ]);
  const found = async (text) => (await pool.json('search', { text })).matches.map((row) => row.episode_id);
  for (const text of ['Ocelot', 'walrus walrus', '2 earlier']) expect(await found(text), text).toEqual(['a']);
  expect(await found('lemur')).toEqual([]);
});

test('a page of hits has the total, and an episode lists every hit', async () => {
  const lines = [
    ...Array.from({ length: 9 }, () => call({ reply: 'A door.\nNear.' })),
    firing({ inputs: { action: 'east' } }),
  ];
  const pool = await open(poolWith(Array.from({ length: 25 }, () => ({ lines }))).pool);
  const answer = await pool.report('search', { text: 'door', limit: 2 });
  expect(answer.subtitle).toBe('in 25 episodes (225 firings)');
  expect(answer.blocks[0].page.total).toBe(25);
  expect(
    (await hits(pool, { text: 'door', run: RUN, episode: '3' })).map(([episode, seq]) => `${episode}.${seq}`).join(' '),
  ).toBe('3.0 3.1 3.2 3.3 3.4 3.5 3.6 3.7 3.8');
  expect((await hits(pool, { text: '"action": "east"' }))[0]).toEqual([0, 9, 'call']);
  for (const text of ['nNear', 'rendered_prompt', 'llmCall']) expect(await hits(pool, { text }), text).toEqual([]);
  await expect(pool.report('search', { text: 'door', episode: '3' })).rejects.toThrow('needs --run');
});

test('a regular expression matches masked values as they read', async () => {
  const episodes = [
    { lines: [call({ reply: 'Said "go 12 m"\nthen 7 m' })] },
    { lines: [call({ reply: 'go on', prompt: 'password="hunter2hunter2"' })], error: 'timeout after 9s' },
  ];
  const pool = await open(poolWith(episodes).pool);
  const matched = async (text) =>
    (await pool.json('search', { text, regex: true })).matches.map((row) => [row.episode_index, row.matched]);
  expect(await matched('\\d+ M')).toEqual([[0, ['12 m', '7 m']]]);
  expect(await matched('m"\\nthen')).toEqual([[0, ['m"\nthen']]]);
  expect(await matched('^go')).toEqual([[1, ['go']]]);
  expect(await matched('after \\d')).toEqual([[1, ['after 9']]]);
  expect(await matched('hunter\\d')).toEqual([]);
  await expect(matched('(go')).rejects.toThrow(/^Cannot search for that regular expression: missing \)/);
});

test('a regular expression that would take minutes is ended at the time limit', async () => {
  const reply = Array.from({ length: 400_000 }, (_, at) => (at * at).toString(2)).join('');
  const pool = await open(poolWith([{ lines: [call({ reply })] }]).pool);
  await expect(pool.report('search', { text: '1[01]{999}[01]{999}[01]{999}x', regex: true })).rejects.toThrow(
    'time limit of 10 seconds',
  );
});
