// The rules by which a run counts as finished, and its episodes as solved.
import { appendFileSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, cellWith, failedChecks, stopped, unstopped, won, writeCell } from './support/causes.js';
import { episodeFile, poolWith, put, RUN, scripted, writeRun } from './support/fixture.js';
import { tempFolder } from './support/folders.js';
import { open } from './support/pool.js';
import { priced } from './support/usage.js';

test('a run on a part of its range is completed, and one with a log but no result has stalled', async () => {
  const folder = tempFolder();
  const config = { episodes: '0-4' };
  const runs = [
    writeCell(folder, 'part', [won(), won()], { config }),
    writeCell(folder, 'killed', [won()], { config }),
  ];
  writeCell(folder, 'closed', [won()], { config, run_stats: {} });
  put(join(folder, 'killed/episode_1.jsonl'), '{"kind": "episode_meta"}\n');
  for (const run of runs) for (const name of readdirSync(run)) utimesSync(join(run, name), 1e9, 1e9);
  const pool = await open(folder);
  expect([await failedChecks(pool, 'part'), await failedChecks(pool, 'closed')]).toEqual([[], []]);
  expect([await alarms(pool, 'part'), await alarms(pool, 'killed')]).toEqual([[], ['stalled']]);
  expect(await pool.json('subset', { run: 'killed', resume: true })).toEqual([1, 2, 3, 4]);
});

test('a known benchmark has its own radius, which the config can address and widen', async () => {
  const folder = cellWith([stopped(0.14), stopped(4)], { config: { benchmark: 'hm3d', dataset: 'hm3d_v1' } });
  const config = put(join(tempFolder(), 'config.json'), {});
  const pool = await open(folder, { config });
  const near = () =>
    pool.sql("SELECT radius, 'near-miss' IN tags AS near FROM episode_outcomes ORDER BY episode_index");
  expect(await near()).toEqual([
    { radius: 0.1, near: true },
    { radius: 0.1, near: false },
  ]);
  put(config, { envs: { hm3d: { radius: 1, near_miss: 5 } } });
  expect(await near()).toEqual([
    { radius: 1, near: false },
    { radius: 1, near: true },
  ]);
});

test('a task with no place to reach and no stop action is not judged by either', async () => {
  const episode = unstopped(
    0,
    { end_reason: 'budget_exhausted' },
    { metrics: { success: 0, d_t: -1, d_t_valid: 0, kind: 'lift' } },
  );
  const pool = await open(cellWith([episode], { config: { benchmark: 'libero' } }));
  const { outcomes, examples } = await pool.json('failures', { run: 'cell' });
  expect(outcomes.map(({ outcome, meaning }) => [outcome, meaning])).toEqual([
    ['success', 'succeeded'],
    ['zero-acc', 'scored zero'],
  ]);
  expect(examples[0].tags).toEqual(['out-of-budget']);
  expect((await pool.json('failures', { by: 'kind' })).groups).toMatchObject([{ name: 'lift', failures: 1 }]);
  expect((await pool.json('episodes', { group: 'kind=lift' })).episodes).toHaveLength(1);
  await expect(pool.report('failures', { by: 'colour' })).rejects.toThrow('kind');
});

test('all-zero needs a few episodes, check agrees with it, and a live run’s open line is no alarm', async () => {
  const folder = tempFolder();
  writeRun(folder, [{ metrics: { success: 0 } }], { id: 'one' });
  writeRun(folder, Array(3).fill({ metrics: { success: 0 } }), { id: 'three' });
  const live = writeRun(folder, [{ metrics: { success: 0 } }, { unfinished: true }], { id: 'live' });
  rmSync(join(live, 'summary.json'));
  appendFileSync(episodeFile(live, 1), '{"node_id": "pla');
  const pool = await open(folder);
  expect([await alarms(pool, 'one'), await alarms(pool, 'live'), await alarms(pool, 'three')]).toEqual([
    [],
    [],
    ['all-zero'],
  ]);
  expect([await failedChecks(pool, 'one'), await failedChecks(pool, 'three')]).toEqual([[], ['not all-zero']]);
  expect((await pool.json('failures', { run: 'live' })).warnings).toEqual([]);
});

test('subset resumes a killed run, and otherwise says what it leaves out', async () => {
  const request = { episode_indices: [0, 1, 2, 7, 7], episode_selectors: [0, 1, 2, 3, 4].map((task) => ({ task })) };
  const { pool: folder } = poolWith([...scripted('10'), { unfinished: true }], {
    status: 'aborted',
    total_episodes: 5,
    request,
  });
  const pool = await open(folder);
  const failures = await pool.report('subset', { run: RUN, indices: true });
  expect([failures.bare.json, failures.warnings]).toEqual([
    [1],
    ['This leaves out 1 unfinished or cut-off episode and 2 episodes that never ran. Add --resume for them.'],
  ]);
  expect(await pool.json('subset', { run: RUN, resume: true })).toMatchObject({
    episode_indices: [2, 7, 7],
    episode_selectors: [{ task: 2 }, { task: 3 }, { task: 4 }],
  });
  expect(await pool.json('subset', { run: RUN, outcome: 'failed,unfinished', indices: true })).toEqual([1, 2, 7, 7]);
});

test('a producer’s own score decides, unless the config names one that the episode has', async () => {
  const judged = async (config) => {
    const episodes = [
      { metrics: { reward: 1, style: 2 } },
      { metrics: { reward: 0.5, style: 5 } },
      { metrics: { reward: 0 }, status: 'error', error: 'late', recorded_end: 'time-limit' },
      { metrics: {}, status: 'error', error: 'no sandbox', turns: 0 },
    ].map((episode, episode_index) => ({ episode_index, ...episode }));
    const db = await priced([], { run: { score_name: 'reward' }, episodes, config });
    return (await db.rows('SELECT outcome FROM episode_outcomes ORDER BY episode_index')).map((row) => row.outcome);
  };
  const usual = ['success', 'zero-acc', 'zero-acc', 'step0'];
  expect(await judged({})).toEqual(usual);
  expect(await judged({ score: ['grade'], pass_mark: 0.1 })).toEqual(usual);
  expect(await judged({ pass_mark: 0.5 })).toEqual(['success', 'success', 'zero-acc', 'step0']);
  expect(await judged({ score: ['style'], pass_mark: 4 })).toEqual(['zero-acc', 'success', 'zero-acc', 'step0']);
});

test('repeats give pass@k and pass^k, with k the usual number of attempts', async () => {
  const attempts = ['10', '11', '00', '100'].flatMap((script, episode_index) =>
    scripted(script).map((episode, at) => ({ ...episode, episode_index, elapsed_sec: at })),
  );
  expect(await (await open(poolWith(attempts).pool)).json('failures', { run: RUN })).toMatchObject({
    pass_k: 2,
    pass_at_k: expect.closeTo((1 + 1 + 0 + 2 / 3) / 4, 6),
    pass_all_k: 0.25,
  });
});
