// The scores, endings and spend that are read from Inspect's samples and headers.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeLog } from '../bench/synthetic/inspect-log.js';
import { GRADER, MODEL, sampleOf, usageOfCalls } from '../bench/synthetic/inspect-sample.js';
import { tempFolder } from './support/folders.js';
import { LONG, poolOf, search, submit, valuesOf } from './support/inspect.js';
import { contentsOf, freshContents, open } from './support/pool.js';

describe('scores', () => {
  test('grades, words and numerals are numbers, and only full marks succeed', async () => {
    const scores = ['C', 'P', 'I', 'N', true, 'no', 'Yes', '1.0', 0.25, 'NaN', 'constructor'];
    const { pool } = await poolOf(scores.map((score, id) => ({ id, score })));
    expect(
      await valuesOf(pool, "SELECT metrics['match'], metadata ->> 'match' FROM episodes ORDER BY episode_index"),
    ).toEqual([...[1, 0.5, 0, 0, 1, 0, 1, 1, 0.25, null].map((score) => [score, null]), [null, 'constructor']]);
    expect(
      await valuesOf(pool, "SELECT episode_index FROM episode_outcomes WHERE outcome = 'success' ORDER BY ALL"),
    ).toEqual([[0], [4], [6], [7]]);
  });

  test('the first scalar score decides, unless a value lies outside 0 to 1', async () => {
    const scored = (id, value) => ({
      id,
      fields: { scores: { rubric: { value: { clear: 'C', parts: 3 } }, judge: { value }, match: { value: 'C' } } },
    });
    const { pool, path } = await poolOf([scored(1, 1), scored(2, 0)]);
    expect(await valuesOf(pool, 'SELECT score_name, metrics FROM runs, episodes WHERE episode_index = 0')).toEqual([
      ['judge', { 'rubric.clear': 1, 'rubric.parts': 3, judge: 1, match: 1 }],
    ]);
    writeLog(path, [scored(1, 1), scored(2, 0), scored(3, 7)].map(sampleOf));
    expect(await valuesOf(pool, 'SELECT DISTINCT score_name, outcome FROM runs, episode_outcomes')).toEqual([
      [null, 'unscored'],
    ]);
  });
});

test('a log that was written without its samples still has its score and its cost', async () => {
  const results = { scores: [{ name: 'match', scorer: 'match', metrics: { accuracy: { value: 0.15 } } }] };
  const { pool } = await poolOf([], { header: { results, stats: { model_usage: { [MODEL]: usageOfCalls(20) } } } });
  const { subtitle, blocks } = await pool.report('failures', { run: 'log' });
  expect(subtitle).toContain('$0.20');
  expect(blocks.find(({ kind }) => kind === 'facts').items).toMatchObject([
    { label: 'Inspect reports', value: '15.0%' },
  ]);
});

test('runs that differ only in how they were carried out have the same set-up', async () => {
  const { pool, folder } = await poolOf([{ id: 1 }], { spec: { config: { max_samples: 1, log_images: false } } });
  const others = {
    quick: { config: { max_samples: 50 } },
    warm: { config: {}, model_generate_config: { temperature: 1 } },
  };
  for (const [name, spec] of Object.entries(others))
    writeLog(join(folder, `${name}.eval`), [sampleOf({ id: 1 })], { at: name.length, spec });
  const distinct = `SELECT run_id, name FROM agent_facts(NULL) QUALIFY count(*) OVER (PARTITION BY kind, name, value) < 3`;
  expect(await valuesOf(pool, distinct)).toEqual([['warm', 'model_generate_config.temperature']]);
});

test('limits, errors and answers say what ended an episode', async () => {
  const limited = (type, turns = [search('a')]) => ({ score: 'I', turns, fields: { limit: { type, limit: 5 } } });
  const failed = (message, turns = [search('a')]) => ({ score: null, turns, fields: { error: { message } } });
  const cases = [
    [limited('message'), 'zero-acc', 'turn-limit'],
    [limited('message', [submit()]), 'zero-acc', 'agent'],
    [limited('context'), 'zero-acc', 'token-limit'],
    [limited('working'), 'zero-acc', 'time-limit'],
    [limited('cost'), 'zero-acc', 'cost-limit'],
    [limited('operator'), 'error', 'cancelled'],
    [failed("CancelledError('Cancelled via cancel scope')"), 'error', 'cancelled'],
    [failed("RateLimitError('Error code: 429')"), 'error', 'provider'],
    [failed("KeyError('shelf')"), 'error', 'crash'],
    [failed("RuntimeError('no sandbox')", []), 'step0', 'crash'],
    [{ score: 'I', turns: [{ text: 'It is on', stop: 'max_tokens' }] }, 'zero-acc', 'token-limit'],
    [{}, 'success', 'agent'],
  ];
  const { pool } = await poolOf(cases.map(([script], id) => ({ ...script, id })));
  expect(await valuesOf(pool, 'SELECT outcome, ended_by FROM episode_outcomes ORDER BY episode_index')).toEqual(
    cases.map((it) => it.slice(1)),
  );
});

test('a failed call that ends its sample is one error, and leads a cancellation that came of it', async () => {
  const failed = (id, message, turns) => {
    const sample = sampleOf({ id, score: null, turns, fields: { error: { message } } });
    sample.events.push({ event: 'error', timestamp: sample.events.at(-1).timestamp, error: { message } });
    return sample;
  };
  const folder = tempFolder();
  writeLog(join(folder, 'log.eval'), [
    failed(1, 'broke', [{ event: { error: 'broke' } }]),
    failed(2, 'CancelledError()', [search('a')]),
  ]);
  const pool = await open(folder);
  const { errors } = await pool.json('errors');
  expect(errors.map(({ message, count }) => `${count} ${message}`).sort()).toEqual(['1 CancelledError()', '1 broke']);
  expect(await valuesOf(pool, 'SELECT main_cause FROM run_summaries')).toEqual([['crash']]);
  expect((await pool.json('board', { by: 'run' })).board).toMatchObject([{ leading_cause: 'crash' }]);
});

test('behaviour comes out as tags, and a call that worked when tried again is no fault', async () => {
  const { pool } = await poolOf([
    { id: 'loop', score: 'I', turns: Array(4).fill(search(LONG, LONG)) },
    { id: 'varied', score: 'I', turns: [1, 2, 3, 4].map((at) => search(LONG, LONG + at)) },
    { id: 'bad', turns: [search('a', '', { toolError: 'no such title' })] },
    { id: 'cut', turns: [{ text: 'It is', stop: 'max_tokens' }, submit()] },
    { id: 'again', turns: [{ event: { error: 'overloaded' } }, submit()] },
    { id: 'boast', score: 'I', turns: [submit(`${LONG} The task is complete.`)] },
  ]);
  const tags = Object.fromEntries(
    await valuesOf(pool, 'SELECT episode_id, tags FROM episode_outcomes JOIN episodes USING (episode_index)'),
  );
  expect(tags).toMatchObject({
    loop: ['looping'],
    varied: [],
    bad: ['tool-error'],
    cut: ['truncated'],
    again: [],
    boast: ['claims-success'],
  });
  expect(await valuesOf(pool, 'SELECT DISTINCT arguments FROM tool_calls WHERE episode_index = 0')).toEqual([
    [{ title: LONG }],
  ]);
});

describe('spend', () => {
  const SPEND =
    'SELECT episode_index, role, sum(total_tokens), usd(sum(usd_cost)) FROM usage GROUP BY ALL ORDER BY ALL';
  const spending = (calls) => ({ stats: { model_usage: { [MODEL]: usageOfCalls(calls) } } });

  test('graders, cached replies, unlogged calls and spend outside any episode are told apart', async () => {
    const cached = { id: 2, turns: [{ event: { cache: 'read' } }], fields: { model_usage: {} } };
    const unlogged = { id: 3, fields: { model_usage: { [MODEL]: usageOfCalls(3) } } };
    const header = { stats: { model_usage: { [MODEL]: usageOfCalls(9), [GRADER]: usageOfCalls(1) } } };
    const { pool } = await poolOf([{ id: 1, graded: true }, cached, unlogged], { header });
    expect(await valuesOf(pool, SPEND)).toEqual([
      [0, 'grader', 110, 0.01],
      [0, null, 110, 0.01],
      [2, null, 330, 0.03],
      [null, null, 550, 0.05],
    ]);
  });

  test('a model that the events and the totals name differently is paid for once', async () => {
    const { pool } = await poolOf([{ id: 1, turns: [{ event: { model: 'agent-2026' } }] }]);
    expect(await valuesOf(pool, SPEND)).toEqual([[0, null, 110, 0.01]]);
  });

  test('cached tokens count once, whether or not input_tokens includes them', async () => {
    const usages = [100, 1000].map((input_tokens) => ({
      input_tokens,
      input_tokens_cache_read: 900,
      output_tokens: 50,
      total_tokens: 1050,
    }));
    const scripts = usages.flatMap((usage, at) => [
      { id: `event ${at}`, turns: [{ event: { output: { usage } } }], fields: { model_usage: {} } },
      { id: `sample ${at}`, turns: [], fields: { model_usage: { [MODEL]: usage } } },
    ]);
    const { pool } = await poolOf(scripts);
    expect(await valuesOf(pool, 'SELECT prompt_tokens, cached_tokens, completion_tokens FROM usage')).toEqual(
      Array(4).fill([1000, 900, 50]),
    );
  });

  test.each([
    ['0.3.260', 7],
    ['0.3.99', 3],
  ])('a retry by version %s is paid for once, in whatever order the logs come and go', async (inspect_ai, stated) => {
    const folder = tempFolder();
    const spec = { task_id: 'shared', packages: { inspect_ai } };
    const copied = [1, 2].map((id) => sampleOf({ id }));
    const crashed = sampleOf({ id: 3, score: null, fields: { error: { message: 'crash' } } });
    // Each log also made one call that no sample holds.
    const first = () => writeLog(join(folder, 'first.eval'), [...copied, crashed], { spec, header: spending(4) });
    writeLog(join(folder, 'retry.eval'), [...copied, ...[3, 4].map((id) => sampleOf({ id, at: 100 }))], {
      spec,
      at: 100,
      header: spending(stated),
    });
    const pool = await open(folder);
    const totals = () => valuesOf(pool, 'SELECT run_id, total_usd FROM run_summaries ORDER BY ALL');
    const alone = [['retry', Math.max(stated, 4) / 100]];
    expect(await totals()).toEqual(alone);
    const path = first();
    expect(await totals()).toEqual([
      ['first', 0.04],
      ['retry', 0.03],
    ]);
    expect(await contentsOf(pool)).toEqual(await freshContents(folder));
    expect(await pool.json('cost', { run: 'retry' })).toMatchObject({ total_usd: 0.03, copied_episodes: 2 });
    rmSync(path);
    expect(await totals()).toEqual([
      ['first', 0.04],
      ['retry', 0.03],
    ]);
    await pool.prune();
    expect(await totals()).toEqual(alone);
  });
});
