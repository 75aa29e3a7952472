// Runs that repeat an index, whose attempts share one log.
import { expect, test } from 'vitest';
import { call, episodeFile, firing, jsonl, poolWith, put, RUN } from './support/fixture.js';
import { open } from './support/pool.js';

const at = (seconds) => `2026-01-25T04:08:${String(seconds).padStart(2, '0')}`;
const line = (task, step, ended, fields = {}) =>
  call({ step, timestamp: at(ended), duration_ms: 2000, reply: task, ...fields });
const reset = (task, ended) => line(task, 0, ended, { node_id: 'reset' });

async function tasksByAttempt(results, lines, summary = {}) {
  const episodes = results.map(([task_id, step_count]) => ({ episode_index: 0, step_count, selectors: { task_id } }));
  const { pool: folder, run } = poolWith(episodes, summary);
  put(episodeFile(run, 0), jsonl(lines));
  const rows = await (await open(folder)).sql(`
    SELECT task_of(selectors) AS task, string_agg(outputs ->> 'response', '' ORDER BY seq) AS lines
    FROM episodes LEFT JOIN payloads('${RUN}') USING (episode_index, attempt) GROUP BY attempt, task ORDER BY attempt`);
  return rows.map(({ task, lines }) => [task, lines]);
}

test('back to back', async () => {
  const lines = [reset('a', 2), line('a', 1, 4), reset('b', 6), line('b', 1, 8), line('b', 2, 10)];
  expect(
    await tasksByAttempt(
      [
        ['a', 1],
        ['b', 2],
      ],
      lines,
    ),
  ).toEqual([
    ['a', 'aa'],
    ['b', 'bbb'],
  ]);
});

test('without a loop, where the step never falls back', async () => {
  const lines = [reset('a', 2), line('a', 0, 4), reset('b', 6), line('b', 0, 8)];
  expect(
    await tasksByAttempt(
      [
        ['a', 0],
        ['b', 0],
      ],
      lines,
    ),
  ).toEqual([
    ['a', 'aa'],
    ['b', 'bb'],
  ]);
});

test('when the first attempt logged nothing', async () => {
  expect(
    await tasksByAttempt(
      [
        ['a', 0],
        ['b', 1],
      ],
      [reset('b', 2), line('b', 1, 4)],
    ),
  ).toEqual([
    ['a', null],
    ['b', 'bb'],
  ]);
});

test('interleaved by two workers, where the later one ends first', async () => {
  const lines = [reset('a', 2), reset('b', 3), line('a', 1, 4), line('b', 1, 5), line('a', 2, 6)];
  expect(
    await tasksByAttempt(
      [
        ['b', 1],
        ['a', 2],
      ],
      lines,
    ),
  ).toEqual([
    ['b', 'bb'],
    ['a', 'aaa'],
  ]);
});

test('an attempt in flight is unfinished, and has its planned task', async () => {
  const request = { episode_indices: [0, 0], episode_selectors: [{ task_id: 'a' }, { task_id: 'b' }] };
  const lines = [reset('a', 2), line('a', 1, 4), reset('b', 6)];
  expect(await tasksByAttempt([['a', 1]], lines, { status: 'running', request })).toEqual([
    ['a', 'aa'],
    ['b', 'b'],
  ]);
});

test('a completed run has no attempt beyond its results', async () => {
  const pool = await open(poolWith([{ lines: [firing(), firing({ step: 1 }), firing()] }]).pool);
  expect(await pool.sql('SELECT outcome, firings FROM episode_outcomes')).toEqual([{ outcome: 'success', firings: 3 }]);
});
