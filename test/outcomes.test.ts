import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, firing, LOOP, poolWith, put } from './support/fixture.js';
import { SAMPLE, SAMPLE_IDS, tempFolder } from './support/folders.js';
import { open } from './support/pool.js';

const nav = (final, closest) => ({
  success: Number(final < 3),
  oracle_success: Number(closest < 3),
  nav_error: final,
  oracle_error: closest,
});
const judged = (pool) => pool.sql('SELECT outcome, tags FROM episode_outcomes ORDER BY episode_index, attempt');
const NO_LOOP = { nodes: [{ id: 'planner', type: 'llmCall' }] };

test('each episode gets the first outcome that matches, and its tags', async () => {
  const circle = [0, 1, 2, 3].map((step) => firing({ step, outputs: { pose: { position: [1, 2] } } }));
  const cases = [
    ['unfinished', [], { unfinished: true }],
    ['success', [], { metrics: nav(1, 1) }],
    ['success', [], { step_count: 0 }],
    ['step0', [], { step_count: 0, metrics: nav(9, 9) }],
    ['step0', ['timeout'], { step_count: 0, status: 'error', error: 'timeout after 4.8s', metrics: {}, lines: null }],
    ['error', ['node-error'], { status: 'error', metrics: nav(1, 1), lines: [firing({ error: '' })] }],
    ['error', ['node-error'], { status: 'error', metrics: {}, lines: [firing({ outputs: { error: 'refused' } })] }],
    ['success', [], { lines: [firing({ outputs: { error: 'data' }, port_wire_types: { error: 'TEXT' } })] }],
    ['unscored', [], { metrics: { score: 4 } }],
    ['early-stop', ['near-miss'], { metrics: nav(4.5, 2) }],
    ['early-stop', ['overshot'], { metrics: nav(9, 1) }],
    ['wandered', [], { metrics: nav(7, 4) }],
    ['zero-acc', [], { metrics: nav(6.9, 4) }],
    ['zero-acc', [], { metrics: { success: 0.5, distance_to_goal: 20 } }],
    ['zero-acc', ['llm-silent'], { metrics: nav(8, 8), lines: [call({ reply: '', usage: null })] }],
    ['zero-acc', ['llm-silent'], { metrics: nav(8, 8), lines: [call({ reply: ' \n' })] }],
    [
      'zero-acc',
      ['no-profile', 'llm-silent'],
      { metrics: nav(8, 8), lines: [call({ reply: '(no LLM profile active)', usage: null })] },
    ],
    ['zero-acc', ['looping'], { metrics: nav(8, 8), lines: circle }],
    [
      'zero-acc',
      ['out-of-budget', 'no-stop'],
      { metrics: nav(8, 8), lines: [firing({ node_type: 'iterOut', inputs: { stop: false } })] },
    ],
  ];
  const pool = await open(poolWith(cases.map(([, , episode]) => episode)).pool);
  expect(await judged(pool)).toEqual(cases.map(([outcome, tags]) => ({ outcome, tags })));
});

test('without a loop, step_count 0 is a fault only when nothing fired', async () => {
  const episodes = [
    { step_count: 0, metrics: { success: 0 } },
    { step_count: 0, metrics: {}, lines: null },
  ];
  const pool = await open(poolWith(episodes, { graph: NO_LOOP }).pool);
  expect((await judged(pool)).map((row) => row.outcome)).toEqual(['zero-acc', 'step0']);
});

test('a mode that the env cannot show is not measurable, never 0', async () => {
  const { outcomes } = await (await open(poolWith([{ metrics: { success: 0, distance_to_goal: 8 } }]).pool)).json(
    'failures',
  );
  for (const mode of ['wandered', 'early-stop']) {
    expect(outcomes.find((row) => row.outcome === mode)).toMatchObject({
      episodes: null,
      meaning: expect.stringContaining('not measurable'),
    });
  }
});

test('errors count as failures, and AgentCanvas’s own figure stands beside ours', async () => {
  const episodes = [{}, { status: 'error', metrics: {} }, { unfinished: true }, { metrics: {} }];
  const pool = await open(poolWith(episodes, { aggregate_metrics: { success: 1 } }).pool);
  const answer = await pool.report('failures', { run: 'latest' });
  expect(answer.data).toMatchObject({ scored: 2, success_rate: 0.5 });
  expect(answer.blocks.find(({ kind }) => kind === 'facts').items[1]).toMatchObject({
    label: 'AgentCanvas reports',
    value: '100.0%',
  });
});

test('a changed config applies without reading the runs again', async () => {
  const { pool: folder } = poolWith(
    [{ metrics: { ...nav(7, 5), grade: 4 } }, { metrics: { grade: 4 } }, { metrics: { grade: 3 } }],
    { graph: LOOP },
  );
  const config = put(join(tempFolder(), 'config.json'), {});
  const pool = await open(folder, { config });
  expect((await judged(pool)).map((row) => row.outcome)).toEqual(['zero-acc', 'unscored', 'unscored']);
  put(config, { radius: 50, score: 'grade', envs: { env_toy: { radius: 2, pass_mark: 4 } } });
  expect((await pool.sync()).changed).toEqual([]);
  expect((await judged(pool)).map((row) => row.outcome)).toEqual(['wandered', 'success', 'zero-acc']);
});

test('the diagnosis of a miswired loop names the idle nodes and the dead wire', async () => {
  const { diagnosis } = await (await open(SAMPLE)).json('failures', { run: SAMPLE_IDS.miswired });
  expect(diagnosis[0].message).toMatch(/Never fired: move, loop_out\. The wire from parse\.act to move/);
});

test('a silent run is stalled by its own heartbeat, however fresh its files are', async () => {
  const { pool: folder, run } = poolWith([{}], { status: 'running' });
  const pool = await open(folder);
  expect((await pool.json('runs')).runs[0].state).toBe('running');
  put(join(run, 'system.jsonl'), '{"ts": "2026-01-25T04:09:00.1"}\n');
  expect((await pool.json('runs')).runs[0].state).toBe('stalled');
});
