// The steps and the text of Harbor trials.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandStep, trajectoryOf, userStep } from '../bench/synthetic/harbor.js';
import { tempFolder } from './support/folders.js';
import { jobOf, reply, tokens, totals } from './support/harbor.js';
import { contentsOf } from './support/pool.js';

const call = (tool_call_id, function_name = 'bash') => ({
  tool_call_id,
  function_name,
  arguments: { id: tool_call_id },
});
const turn = (tool_calls, results) => reply('', undefined, { tool_calls, observation: { results } });
const STEPS = [
  {
    source: 'user',
    message: [
      { type: 'text', text: 'Look.' },
      { type: 'image', source: { path: 'images/a.png' } },
    ],
  },
  turn(
    [call('a'), call('b', 'mcp__web__fetch')],
    [
      { source_call_id: 'b', content: 'B', extra: { tool_result_is_error: true } },
      { source_call_id: 'a', content: 'A' },
    ],
  ),
  turn([call('c'), call('d')], [{ content: 'CD' }]),
  turn([], [{ content: 'seen' }]),
  { ...turn([call('e')], []), timestamp: '2026-05-04T12:30:00+02:00', extra: { stop_reason: 'max_tokens' } },
];

test.each([
  ['in place', (text) => text],
  ['with a BOM and a bare NaN', (text) => `\ufeff${text.replace('{', '{"notes": NaN,')}`],
  ['with a field of the wrong type', (text) => text.replace('"step_id":1', '"metrics":"none"')],
])('calls, results and text line up when read %s', async (_, alter) => {
  const files = { 'agent/trajectory.json': alter(JSON.stringify(trajectoryOf(STEPS))) };
  const { rows } = await jobOf([{ reward: 1, files }], {}, join(tempFolder(), "a[1] *'池"));
  expect(
    await rows(`SELECT tool, arguments ->> 'id', inputs ->> 'id', outputs ->> 'result', error, result_hash IS NULL
        FROM tool_calls JOIN payloads('job') USING (seq) ORDER BY seq`),
  ).toEqual([
    ['bash', 'a', 'a', 'A', null, false],
    ['fetch', 'b', 'b', 'B', 'B', false],
    ['bash', 'c', 'c', null, null, false],
    ['bash', 'd', 'd', 'CD', null, false],
    ['bash', 'e', 'e', null, null, true],
  ]);
  expect(
    await rows(
      "SELECT node_id, kind, text FROM messages('job') JOIN (SELECT seq, node_id FROM node_firings) USING (seq) WHERE text IN ('seen', 'Look.', 'images/a.png') ORDER BY seq, part",
    ),
  ).toEqual([
    ['user', 'text', 'Look.'],
    ['user', 'image', 'images/a.png'],
    ['observation', 'tool_result', 'seen'],
  ]);
  expect(await rows("SELECT step, ended_at::VARCHAR FROM node_firings WHERE finish_reason = 'length'")).toEqual([
    [3, '2026-05-04 10:30:00'],
  ]);
  expect(await rows("SELECT duration_ms FROM node_firings WHERE kind = 'llm' ORDER BY seq")).toEqual([
    [1000],
    [1000],
    [1000],
    [null],
  ]);
  expect(await rows('SELECT instruction FROM episodes')).toEqual([['Look.']]);
  expect(await rows('FROM ingest_problems')).toEqual([]);
});

test('subagents nest, continuations follow, and copied steps are left out', async () => {
  const copied = reply('one', undefined, { is_copied_context: true });
  const helper = (name, more = {}) => trajectoryOf([copied, reply(name)], { agent: { name }, ...more });
  const subagent_trajectory_ref = [
    { trajectory_path: 'trajectory.sub.json' },
    { trajectory_id: 'x' },
    { trajectory_path: '../config.json' },
  ];
  const files = {
    'agent/trajectory.json': trajectoryOf([{ ...turn([call('a')], [{ subagent_trajectory_ref }]), message: 'one' }], {
      subagent_trajectories: [helper('embedded', { trajectory_id: 'x' })],
      continued_trajectory_ref: 'trajectory.cont-1.json',
    }),
    'agent/trajectory.sub.json': helper('filed'),
    'agent/trajectory.cont-1.json': trajectoryOf(
      [copied, reply('two'), reply('inline', undefined, { extra: { is_sidechain: true } })],
      {
        continued_trajectory_ref: 'trajectory.json',
      },
    ),
  };
  const { rows } = await jobOf([{ reward: 1, files }]);
  expect(
    await rows(`SELECT seq, parent_seq, f.step, f.node_id, outputs ->> 'response'
        FROM node_firings f JOIN payloads('job') USING (seq) WHERE kind = 'llm' ORDER BY seq`),
  ).toEqual([
    [2, null, 0, 'agent', 'one'],
    [4, 3, 0, 'filed', 'filed'],
    [5, 3, 0, 'embedded', 'embedded'],
    [6, null, 1, 'agent', 'two'],
    [7, 6, 1, 'subagent', 'inline'],
  ]);
});

test('the agent’s last reply and its doubts are quoted', async () => {
  const steps = [
    reply('Trying.', undefined, { reasoning_content: 'I am stuck' }),
    reply([{ type: 'text', text: 'All done.' }]),
    reply(''),
  ];
  const { rows } = await jobOf([
    { reward: 0, steps },
    { reward: 0, steps: steps.with(1, reply('All done.')) },
  ]);
  expect(await rows('SELECT seq, kind, text, count(*) FROM quotes GROUP BY ALL ORDER BY ALL')).toEqual([
    [2, 'doubt', 'I am stuck', 2],
    [3, 'last', 'All done.', 2],
  ]);
});

test('a trace and a firing show their own attempt only', async () => {
  const attempt = (text, count) => ({ task: 'x', reward: 0, steps: [reply(text, tokens(count, 0))] });
  const { pool } = await jobOf([attempt('first', 100), attempt('second', 20)]);
  for (const [episode, text, count] of [
    ['0:0', 'first', 100],
    ['0:1', 'second', 20],
  ]) {
    const { firings } = await pool.json('trace', { run: 'job', episode });
    expect(firings.find(({ seq }) => seq === 2)).toMatchObject({ reply: text, tokens: count });
    expect(await pool.json('firing', { run: 'job', episode, seq: 2 })).toMatchObject({
      reply: text,
      prompt_tokens: count,
    });
  }
});

test('a damaged file is named, and costs neither its trial’s totals nor the other trials', async () => {
  const { rows } = await jobOf([
    { reward: 1, usage: totals(100, 10), files: { 'agent/trajectory.json': '{"steps": [{"source"' } },
    { reward: 1, files: { 'agent/trajectory.json': '' } },
    { reward: 1, steps: [commandStep('Hello.', 'ls', 'a', tokens(5, 5))] },
    { unfinished: true, files: { 'result.json': '[1]' } },
  ]);
  expect(
    await rows("SELECT regexp_extract(path, 't\\d__.*'), split_part(message, ':', 1) FROM ingest_problems ORDER BY 1"),
  ).toEqual([
    ['t0__aaaaaa0/agent/trajectory.json', 'not valid JSON'],
    ['t1__aaaaaa1/agent/trajectory.json', 'is empty'],
    ['t3__aaaaaa3/result.json', 'not a JSON object'],
  ]);
  expect(await rows('SELECT episodes, tokens, (SELECT count(*) FROM tool_calls) FROM run_summaries')).toEqual([
    [4, 120, 1],
  ]);
});

test('a key in the agent’s settings is masked wherever it is echoed', async () => {
  const key = 'Zq8vT3mK9xW2pL7nB4';
  const steps = [userStep(`Use ${key}`), commandStep(`I have ${key}`, `login ${key}`, `bad ${key}`)];
  const { pool } = await jobOf([{ reward: 0, steps, exception: { type: 'RuntimeError', message: `run ${key}` } }], {
    agent: { env: { SERVICE_API_KEY: key } },
  });
  const shown = [await pool.sql('FROM messages(NULL)'), await pool.sql('FROM payloads(NULL)'), await contentsOf(pool)];
  for (const part of shown) expect(JSON.stringify(part)).toContain('***');
  expect(JSON.stringify([shown, await pool.json('subset', { run: 'job' })])).not.toContain(key);
});

test('a trajectory with a trailing comma or a bare inf keeps its text', async () => {
  const { pool, path } = await jobOf([{ reward: 0, steps: [userStep('Pick [a,] or nan.')] }]);
  const file = join(path, 't0__aaaaaa0/agent/trajectory.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/}\s*$/, ', "extra": [-inf, nan, ],\n}'));
  expect(await pool.sql('SELECT text FROM messages(NULL)')).toEqual([{ text: 'Pick [a,] or nan.' }]);
  expect(await pool.sql('FROM ingest_problems')).toEqual([]);
});
