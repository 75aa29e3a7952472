// What ended an episode, and how reports name the cause of a failure.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  cellWith,
  cutOff,
  endings,
  failedChecks,
  moves,
  outOfTurns,
  QUOTA,
  says,
  stopped,
  tool,
  unstopped,
  won,
  writeCell,
} from './support/causes.js';
import { call, firing, LOOP, poolWith, put, RUN } from './support/fixture.js';
import { SAMPLE, SAMPLE_IDS } from './support/folders.js';
import { open } from './support/pool.js';

test('a harness episode is ended by what its record and its last words show', async () => {
  const lastWords = (text) => ({ events: [says(text)] });
  const cases = [
    [['zero-acc', 'agent', null], unstopped(9, { called_stop: true, num_turns: 21, is_error: true })],
    [['zero-acc', 'turn-limit', 'max_turns 20'], outOfTurns(9)],
    [['zero-acc', 'step-limit', 'step_budget 50'], unstopped(9, { env_steps: 50 })],
    [['zero-acc', 'step-limit', 'wp_max_moves 7'], unstopped(9, { end_reason: 'wp_move_budget_exhausted' })],
    [['zero-acc', 'cost-limit', 'max_budget_usd 2'], unstopped(9, { total_cost_usd: 2.1 })],
    [['zero-acc', 'turn-limit', 'max_turns 20'], unstopped(9, { exit_status: 'LimitsExceeded' })],
    [
      ['zero-acc', 'token-limit', 'Prompt is too long'],
      unstopped(9, { is_error: true }, lastWords('Prompt is too long')),
    ],
    [['zero-acc', 'env', null], unstopped(9, { end_reason: 'terminated' })],
    [['zero-acc', null, null], unstopped(9, {}, lastWords('The sign says: rate limit 20.'))],
    [['error', 'provider', QUOTA], cutOff()],
    [['error', 'provider', 'rate_limited'], unstopped(9, { env_steps: 0 }, { error: 'rate_limited' })],
    [['error', 'time-limit', 'episode_timeout 60'], unstopped(9, {}, { error: 'timeout' })],
    [['error', 'crash', 'disk quota exceeded'], unstopped(9, {}, { error: 'disk quota exceeded' })],
    [['success', 'agent', null], won({ error: 'died afterwards' })],
  ];
  const pool = await open(
    cellWith(
      cases.map(([, episode]) => episode),
      { config: { wp_max_moves: 7 } },
    ),
  );
  expect(await endings(pool)).toEqual(cases.map(([expected]) => expected));
});

test('a graph’s episode is ended by its last action, against the budget that applied', async () => {
  const last = (action, step_count, success = 0) => ({
    step_count,
    metrics: { success },
    lines: [
      firing({ inputs: { action }, outputs: { terminated: true } }),
      firing({ node_type: 'iterOut', inputs: { stop: true } }),
    ],
  });
  const raised = (line) => ({ status: 'error', error: 'failed: 503 Service Unavailable', metrics: {}, lines: [line] });
  const { pool, run } = poolWith([
    last('STOP', 4),
    last('north', 4),
    last('north', LOOP.step_budget),
    last('north', 4, 1),
    raised(call({ error: 'RateLimitError' })),
    raised(firing({ error: '503 Service Unavailable' })),
  ]);
  const budgets = [4, 4, 20, 4].map(
    (budget, index) => `[INFO] Episode ${index} (worker=0) step_budget=${budget} (env=${budget})\n`,
  );
  put(join(run, 'stderr.log'), budgets.join(''));
  expect(await endings(await open(pool))).toEqual([
    ['zero-acc', 'agent', null],
    ['zero-acc', 'step-limit', 'step_budget 4'],
    ['zero-acc', 'env', null],
    ['success', 'env', null],
    ['error', 'provider', 'RateLimitError'],
    ['error', 'crash', 'failed: 503 Service Unavailable'],
  ]);
});

test('failures leads with the largest cause, its setting and how many were at the goal', async () => {
  const pool = await open(cellWith([outOfTurns(9), outOfTurns(1), outOfTurns(2), stopped(4), won()]));
  const answer = await pool.json('failures', { run: 'cell' });
  expect(answer.lead).toBe(
    '3 of 4 failures ran out of turns (max_turns 20) without stopping. 2 of them were already at the goal.',
  );
  expect(answer.ended_by).toMatchObject([
    { ended_by: 'turn-limit', failures: 3, 'zero-acc': 1, 'early-stop': 2 },
    { ended_by: 'agent', failures: 1, 'zero-acc': 1, 'early-stop': 0 },
  ]);
  expect(answer.outcomes.find(({ outcome }) => outcome === 'early-stop').meaning).not.toContain('elsewhere');
  expect(await failedChecks(pool, 'cell')).toEqual([]);
  expect(await pool.json('subset', { run: 'cell', ended_by: 'turn-limit' })).toEqual([0, 1, 2]);
});

test('an outage is quoted, fails check, and stands beside a verdict', async () => {
  const folder = cellWith([won(), stopped(9), cutOff(), cutOff()]);
  writeCell(folder, 'before', [outOfTurns(9), outOfTurns(9), won(), won()]);
  const pool = await open(folder);
  expect(await pool.json('failures', { run: 'cell' })).toMatchObject({
    lead: `2 of 3 failures were cut off by the provider: “${QUOTA}”`,
    success_rate: 0.25,
    rate_without_cut_offs: 0.5,
  });
  expect((await pool.json('errors', { run: 'cell' })).errors).toMatchObject([
    { level: 'provider', count: 2, message: QUOTA },
  ]);
  expect(await failedChecks(pool, 'cell')).toEqual(['not cut off']);
  expect(await pool.json('subset', { run: 'cell', resume: true })).toEqual([2, 3]);

  const compared = await pool.report('compare', { a: 'before', b: 'cell' });
  expect(compared.data.left_out).toBe(2);
  expect(compared.blocks[0].items[1].message).toMatch(
    /^Side B \(cell\) has a run-wide fault\. The provider cut off 2 of 4/,
  );
  expect(compared.blocks.find(({ id }) => id === 'causes').rows).toMatchObject([
    { name: 'provider', a: 0, b: 2, change: 0.5 },
    { name: 'turn-limit', a: 2, b: 0, change: -0.5 },
    { name: 'wrong-stop', a: 0, b: 1 },
  ]);
  expect(JSON.stringify((await pool.report('board', { by: 'run' })).blocks[0])).toContain('cell has a run-wide fault');
  expect((await pool.json('failures')).runs_by_cause).toMatchObject([
    { cause: 'provider', run_ids: ['cell'] },
    { cause: 'turn-limit', run_ids: ['before'] },
  ]);
});

test('the reason for a silent call comes from the runner’s log, and errors lists it', async () => {
  const silent = { metrics: { success: 0 }, lines: [call({ reply: '', usage: null })] };
  const { pool: folder, run } = poolWith([{}, silent]);
  const started = (index) => `Episode ${index} (worker=0) step_budget=9\n`;
  put(join(run, 'stderr.log'), `${started(0)}${started(1)}[ERROR] LLM API call failed: no such model\n`);
  const pool = await open(folder);
  expect((await pool.json('failures', { run: RUN })).lead).toContain('fail silently: “no such model”');
  expect((await pool.json('errors')).errors).toMatchObject([
    { level: 'llm', message: 'no such model', episode_index: 1 },
  ]);
});

test('errors lists what tools returned', async () => {
  const pool = await open(cellWith([won({ events: tool('goto', {}, '{"error": "no waypoint 9"}') })]));
  expect((await pool.json('errors')).errors).toMatchObject([
    { level: 'tool', message: 'no waypoint <n>', nodes: ['goto'] },
  ]);
});

test('a tag is shown with both its rates only if they tell failures from successes', async () => {
  const [spin, error] = [moves('L'.repeat(24)), tool('look', {}, 'Error: no camera')];
  const episodes = [
    ...Array(5).fill(stopped(9, { events: [...spin, ...error] })),
    ...Array(5).fill(won({ events: error })),
  ];
  const pool = await open(cellWith(episodes));
  expect((await pool.json('failures', { run: 'cell' })).tags).toMatchObject([
    { tag: 'spinning', among_failures: 1, among_successes: 0 },
  ]);
  expect(
    (await pool.json('failures', { by: 'tag' })).groups.map(({ name, failure_rate }) => [name, failure_rate]),
  ).toEqual([
    ['spinning', 1],
    ['tool-error', 0.5],
  ]);
});

test('the sample runs show a limit and an outage', async () => {
  const pool = await open(SAMPLE);
  expect((await pool.json('failures', { run: SAMPLE_IDS.limit })).lead).toMatch(
    /^6 of 6 failures ran out of steps \(step_budget 5\)/,
  );
  expect((await pool.json('failures', { run: SAMPLE_IDS.outage })).lead).toMatch(
    /^7 of 8 failures were cut off by the provider/,
  );
});
