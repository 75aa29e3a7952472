import { expect, test } from 'vitest';
import { result, scripted, writeRun } from './support/fixture.js';
import { SAMPLE, SAMPLE_IDS, tempFolder } from './support/folders.js';
import { open } from './support/pool.js';

function poolOf(runs) {
  const folder = tempFolder();
  for (const [id, episodes] of Object.entries(runs))
    writeRun(folder, typeof episodes === 'string' ? scripted(episodes) : episodes, { id });
  return open(folder);
}

test('the statistics equal published values', async () => {
  const pool = await open(SAMPLE);
  const values = async (list) => (await pool.sql(`SELECT [${list}] AS v`))[0].v;
  const near = (numbers, digits) => numbers.map((number) => expect.closeTo(number, digits));
  // Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81/263 and 0/20 by the score method.
  expect(await values('wilson(81, 263, -1), wilson(81, 263, 1), wilson(0, 20, -1), wilson(0, 20, 1)')).toEqual(
    near([0.2553, 0.3662, 0, 0.1611], 4),
  );
  // Newcombe (1998), "Improved confidence intervals for the difference between binomial proportions based on paired data", method 10.
  const paired =
    'newcombe(36, 12, 2, 0, -1), newcombe(36, 12, 2, 0, 1), newcombe(20, 12, 2, 16, -1), newcombe(20, 12, 2, 16, 1)';
  expect(await values(paired)).toEqual(near([0.0569, 0.3404, 0.0562, 0.3292], 4));
  // Fagerland, Lydersen and Laake (2013) give p = 0.070 for 1 against 7.
  expect(await values('mcnemar(1, 7), mcnemar(7, 1), mcnemar(0, 0), mcnemar(5000, 5000)')).toEqual(
    near([18 / 256, 18 / 256, 1, 1], 9),
  );
  expect(await values('t95(1), t95(2), t95(3), t95(5), t95(10), t95(30)')).toEqual(
    near([12.706, 4.303, 3.182, 2.571, 2.228, 2.042], 2),
  );
});

test('episodes are paired by identity, never by position', async () => {
  const episode = (episode_index, task_id, success) =>
    result(episode_index, { selectors: { task_id }, metrics: { success } });
  const pool = await poolOf({
    a: [episode(0, 'x', 1), episode(0, 'y', 0), episode(1, 'x', 0), episode(7, 'x', 1)],
    b: [episode(1, 'x', 0), episode(0, 'y', 1), episode(0, 'x', 1), { episode_index: 7, unfinished: true }],
  });
  expect(await pool.json('compare', { a: 'a', b: 'b' })).toMatchObject({
    paired: 3,
    a_only: 0,
    b_only: 1,
    unpaired_a: 1,
    verdict: 'too few episodes to tell',
    fixed: [{ episode_index: 0, task: 'y' }],
  });
});

test('different episodes or splits at one index are refused with the cause', async () => {
  const pool = await poolOf({
    a: [{}],
    ids: [{ episode_id: 'other' }],
    split: [{ selectors: { split: 'test' } }],
    apart: [{ episode_index: 5 }],
  });
  await expect(pool.report('compare', { a: 'a', b: 'ids' })).rejects.toThrow(
    /episode id differs at index 0.*id0.*other/,
  );
  await expect(pool.report('compare', { a: 'a', b: 'split' })).rejects.toThrow(/split differs at index 0/);
  await expect(pool.report('compare', { a: 'a', b: 'apart' })).rejects.toThrow('nothing to pair');
});

test('shards are pooled', async () => {
  const pool = await poolOf({ a: '1100', s1: '01', s2: [{ episode_index: 2 }, { episode_index: 3 }] });
  expect(await pool.json('compare', { a: 'a', b: 's1,s2' })).toMatchObject({
    paired: 4,
    a_only: 1,
    b_only: 2,
    test: 'exact McNemar',
  });
});

test('repeated passes give a mean, a deviation, flaky episodes and a seeded test', async () => {
  const pool = await poolOf({ a1: '0000000011', a2: '0000000010', b1: '1111111011', b2: '1111111010' });
  const answer = await pool.json('compare', { a: 'a1,a2', b: 'b1,b2' });
  expect(answer.passes[0]).toEqual({
    side: 'A',
    passes: 2,
    episodes: 10,
    mean_rate: 0.15,
    sd: expect.closeTo(0.0707, 4),
  });
  expect(answer).toMatchObject({ verdict: 'B is better', difference: 0.7, flaky: [{ episode_index: 9 }] });
  // Seven equal gains: two of the 128 sign patterns are as extreme.
  expect(answer.p_value).toBeCloseTo(2 / 128, 2);
  expect((await pool.json('compare', { a: 'a1,a2', b: 'b1,b2' })).p_value).toBe(answer.p_value);
});

test('a large tie is no clear difference', async () => {
  const pool = await poolOf({ a: `10${'1100'.repeat(25)}`, b: `01${'1100'.repeat(25)}` });
  expect((await pool.json('compare', { a: 'a', b: 'b' })).verdict).toBe('no clear difference');
});

test('the sample shows its changes, its moves and where an episode first differs', async () => {
  const pool = await open(SAMPLE);
  const sides = { a: SAMPLE_IDS.baseline, b: SAMPLE_IDS.improved };
  const { changes, matrix, metrics } = await pool.json('compare', sides);
  expect(changes.map(({ kind, name }) => `${kind} ${name}`)).toEqual(
    expect.arrayContaining([
      'node scouts',
      'wire scouts.advice → planner.advice',
      'config planner.temperature',
      'prompt planner.template',
    ]),
  );
  expect(matrix.find((row) => row.a_outcome === 'early-stop')).toMatchObject({ success: 4, 'early-stop': 1 });
  expect(metrics.find((row) => row.metric === 'cost (USD)').low).toBeGreaterThan(0);
  const { steps, first_difference } = await pool.json('compare', { ...sides, episode: 1 });
  expect(steps.findIndex((step) => step.a_action !== step.b_action)).toBe(first_difference);
});

test('a task is all of its selectors, in any order', async () => {
  const pool = await poolOf({
    a: [{ selectors: { suite: 'x', task_id: 0 } }],
    same: [{ selectors: { task_id: 0, suite: 'x' } }],
    other: [{ selectors: { suite: 'y', task_id: 0 } }],
  });
  expect((await pool.json('compare', { a: 'a', b: 'same' })).paired).toBe(1);
  await expect(pool.report('compare', { a: 'a', b: 'other' })).rejects.toThrow('nothing to pair');
});
