import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toHtml } from '../src/answer/render/document.js';
import { toLatex } from '../src/answer/render/latex.js';
import { call, put, scripted, writeRun } from './support/fixture.js';
import { SHARED, tempFolder } from './support/folders.js';
import { open } from './support/pool.js';
import { describeRealData } from './support/real-data.js';

/** Each run is a script such as "1.01", where a dot is a sample that it skips, with its settings and its cost per episode. */
function poolOf(runs, config = {}) {
  const folder = tempFolder();
  for (const [id, [script, { usd_cost = 0.01, model = 'own-1', ...request } = {}]] of Object.entries(runs)) {
    const episodes = scripted(script).flatMap(({ metrics: { success } }, episode_index) =>
      Number.isNaN(success)
        ? []
        : [{ episode_index, metrics: { success, spl: success / 2 }, lines: [call({ usage: { usd_cost, model } })] }],
    );
    writeRun(folder, episodes, { id, request });
  }
  return open(folder, { config: put(join(tempFolder(), 'runlens.config.json'), config) });
}

const messagesOf = (answer) => answer.blocks[0].items.map(({ message }) => message).join('\n');

test('shards merge into one row, and overlaps, mixed settings and other samples are flagged', async () => {
  const pool = await poolOf({
    first: ['11..'],
    second: ['..01', { worker_count: 4 }],
    whole: ['1000', { model: 'own-2', usd_cost: 0.03 }],
    smoke: ['0', { model: 'own-2', usd_cost: 0.03, step_budget: 3 }],
    short: ['10', { model: 'own-3', usd_cost: 0.001 }],
  });
  const { board } = await pool.json('board', { by: 'model', metrics: 'spl' });
  expect(board).toMatchObject([
    {
      model: 'own-1',
      runs: ['first', 'second'],
      successes: 3,
      scored: 4,
      spl: 0.375,
      usd_per_episode: 0.01,
      flags: [],
    },
    { model: 'own-3', success_rate: 0.5, flags: ['2 of 4 samples'], leading_count: 1, usd_per_success: 0.002 },
    { model: 'own-2', success_rate: 0.125, shared_rate: 0.25, flags: ['1 overlap', 'mixed settings'] },
  ]);
  expect(board.map((row) => row.frontier)).toEqual([true, true, false]);
  expect(messagesOf(await pool.report('board', { by: 'model' }))).toMatch(
    /own-2 pools smoke, whole.*differ in step_budget/,
  );
  await expect(pool.report('board', { by: 'budget' })).rejects.toThrow(/no field "budget".*step_budget/);
  await expect(pool.report('board', { metrics: 'ndtw' })).rejects.toThrow(/no metric "ndtw".*spl/);
});

test('a baseline gives each row its paired difference, corrected for the number of rows', async () => {
  const gains = (count) => ['1'.repeat(count).padEnd(10, '0'), { step_budget: 100 - count }];
  const pool = await poolOf({ none: gains(0), five: gains(5), six: gains(6), nine: gains(9) });
  const { board } = await pool.json('board', { by: 'run', baseline: 'none' });
  // statsmodels: multipletests([2 / 512, 2 / 64, 2 / 32], method='holm')
  expect(board).toMatchObject([
    { run: 'nine', difference: 0.9, p_value: expect.closeTo(2 / 512, 9), p_adjusted: expect.closeTo(0.01171875, 9) },
    { run: 'six', paired: 10, p_adjusted: expect.closeTo(0.0625, 9) },
    { run: 'five', p_adjusted: expect.closeTo(0.0625, 9) },
    { run: 'none', baseline: true, difference: null },
  ]);
  const { difference_low, p_value } = await pool.json('compare', { a: 'none', b: 'six' });
  expect(board[1]).toMatchObject({ difference_low, p_value });
  for (const baseline of ['100', 'none']) {
    expect((await pool.json('board', { by: 'step_budget', baseline })).board[0].difference).toBe(0.9);
  }
  await expect(pool.report('board', { by: 'run,model', baseline: 'own-1' })).rejects.toThrow('must be one row');
  const ladder = await pool.json('board', { run: 'none,five,nine,six', by: 'run', baseline: 'previous' });
  expect(ladder.board.map((row) => row.difference)).toEqual([null, 0.5, 0.4, -0.3]);
});

test('sorting or paging a board leaves its chart alone, and names stay text in LaTeX and HTML', async () => {
  const name = '[a]_50% & \\input{x} <b>';
  const pool = await poolOf({ a: ['10', { model: name }], b: ['11', { usd_cost: 0.02 }] });
  const seen = (params) => pool.report('board', { by: 'model', ...params }, { audience: 'viewer' });
  const [whole, paged] = [await seen({}), await seen({ sort: 'usd_per_episode', limit: 1 })];
  expect(paged.blocks[1].rows).toMatchObject([{ model: name }]);
  expect(paged.blocks.at(-1)).toEqual(whole.blocks.at(-1));
  expect(toLatex(whole)).toContain(
    '{[}a]\\_50\\% \\& \\textbackslash{}input\\{x\\} \\textless{}b\\textgreater{} & 1/2 & 50.0\\%',
  );
  const html = await toHtml([whole, await pool.report('matrix', { by: 'model' }, { audience: 'viewer' })]);
  expect(html.match(/<svg/g)).toHaveLength(2);
  expect(html).not.toContain('<b>');
});

test('a matrix names unsolved, unique and flaky samples, and feeds subset', async () => {
  const pool = await poolOf({ a1: ['11001'], a2: ['10001'], b: ['1110.', { step_budget: 50 }] });
  const answer = await pool.json('matrix');
  expect(answer.samples.map(({ sample, kinds }) => [sample, ...kinds])).toEqual([
    ['3', 'unsolved'],
    ['2', 'unique'],
    ['1', 'flaky'],
    ['0', 'easy'],
    ['4', 'easy'],
  ]);
  expect(answer.samples[1]).toMatchObject({ only_solver: 'b', 'in a1': 0, 'in b': 1 });
  expect(answer.samples[4]['in b']).toBe(null);
  expect((await pool.json('matrix', { by: 'step_budget', only: 'flaky' })).samples).toMatchObject([
    { 'in 9': 0.5, 'in 50': 1 },
  ]);
  const [{ report, args, options }] = (await pool.report('matrix', { only: 'easy' })).next;
  expect(await pool.json(report, { ...args, ...options, indices: true })).toEqual([0, 4]);
  await expect(pool.report('subset', { run: 'b', episodes: '0,4' })).rejects.toThrow('no episode 4');
});

test('a matrix suggests no command that would name over a thousand episodes', async () => {
  const folder = tempFolder();
  writeRun(folder, Array(1001).fill({ metrics: { success: 0 }, lines: [] }));
  const answer = await (await open(folder)).report('matrix');
  expect([answer.data.unsolved.length, answer.next]).toEqual([1001, []]);
});

test('runs shows, sorts and searches by metrics and settings', async () => {
  const pool = await poolOf({
    a: ['10', { step_budget: 8 }],
    b: ['11', { step_budget: 100 }],
    c: ['00', { note: 'tuned' }],
  });
  const ids = async (params) => (await pool.json('runs', params)).runs.map((row) => row.run_id).join('');
  expect(await ids({ sort: 'spl:desc' })).toBe('bac');
  expect(await ids({ sort: 'step_budget' })).toBe('acb');
  expect(await ids({ where: 'spl>0,step_budget<50' })).toBe('a');
  expect(await ids({ text: 'tuned' })).toBe('c');
  expect((await pool.json('runs', { run: 'a', show: 'spl,note' }).catch((error) => error)).message).toMatch('"note"');
  expect((await pool.json('runs', { show: 'spl,note', sort: 'run_id' })).runs[0]).toMatchObject({
    model: 'own-1',
    spl: 0.25,
    note: null,
  });
  await expect(pool.report('runs', { where: 'spl' })).rejects.toThrow('must be conditions');
});

test('globs and groups stand for lists of runs', async () => {
  const groups = { tuned: ['tune*'], all: ['tuned', 'base'], loop: ['loop'], base: ['tune2'], stale: ['gone'] };
  const pool = await poolOf({ base: ['00'], tune2: ['1.'], tune10: ['.1'], 'a+b': ['01'] }, { groups });
  const ladder = await pool.json('board', { run: 'tuned', baseline: 'base', by: 'run' });
  expect(ladder.board.map((row) => row.difference)).toEqual([1, 1, null]);
  const ids = async (b) => (await pool.json('compare', { a: 'base', b })).b;
  expect(await ids('tune*')).toEqual(['tune2', 'tune10']);
  expect(await ids('all')).toEqual(['tune2', 'tune10', 'base']);
  expect(await ids('tune?,a+*,*u*e*0')).toEqual(['tune2', 'a+b', 'tune10']);
  expect(await pool.json('query', { name: 'runs/overall', param: 'run_id=tuned' })).toMatchObject([{ runs: 2 }]);
  await expect(ids('une*')).rejects.toThrow('No run matches "une*"');
  await expect(ids('stale')).rejects.toThrow('No run matches "gone"');
  await expect(ids('loop')).rejects.toThrow('holds itself');
  await expect(pool.report('check', { run: 'tuned' })).rejects.toThrow('takes one run');
});

describeRealData('real runs', () => {
  test('three shards are one cell, and a smoke run is flagged', async () => {
    const { board } = await (await open(join(SHARED, 'harness_runs'))).json('board', { by: 'model,harness' });
    expect(board[0]).toMatchObject({ runs: ['calib10c', 'fable50_bare'], overlapping: 10 });
    expect(board[2]).toMatchObject({
      runs: ['opus10', 'opus10_19', 'opus20_49'],
      successes: 21,
      scored: 50,
      mixed: [],
    });
  });
});

test('a board suggests only a comparison that can be made', async () => {
  const folder = tempFolder();
  const played = (...ids) => ids.map((episode_id) => ({ episode_id, metrics: { success: 1 } }));
  const runs = { one: played('a', 'b'), two: played('a', 'b'), other: played('a', 'c'), empty: [] };
  for (const [id, episodes] of Object.entries(runs)) writeRun(folder, episodes, { id });
  const pool = await open(folder);
  const next = async (run) => (await pool.report('board', { run, by: 'run' })).next;
  expect(await next('one,two,empty')).toMatchObject([{ args: { a: 'two', b: 'one' } }]);
  expect(await next('one,empty')).toEqual([]);
  expect(await next('one,other')).toEqual([]);
});
