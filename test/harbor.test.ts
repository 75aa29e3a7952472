// The results and usage of Harbor jobs, and their re-runs, on synthetic fixtures.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { trajectoryOf, userStep, writeJob } from '../bench/synthetic/harbor.js';
import { tempFolder } from './support/folders.js';
import { jobOf, reply, tokens, totals } from './support/harbor.js';
import { open } from './support/pool.js';

describe('results', () => {
  test('the trials of different agents or models are never attempts at one sample', async () => {
    const by = (model_name, reward, kwargs = {}) => ({
      task: 'x',
      reward,
      config: { agent: { name: 'codex', model_name, kwargs } },
    });
    const samples = 'SELECT sample_key, count(*)::INTEGER FROM episodes GROUP BY ALL ORDER BY ALL';
    const { pool, rows } = await jobOf([by('p/good', 1), by('p/bad', 0), by('p/good', 1), by('p/bad', 0)]);
    expect(await rows(samples)).toEqual([
      ['x@codex+p-bad', 2],
      ['x@codex+p-good', 2],
    ]);
    expect(await rows('SELECT DISTINCT task_of(selectors), model FROM episodes, runs')).toEqual([['x', 'bad + good']]);
    expect((await pool.json('transcript', { run: 'job', episode: 'x@codex+p-good:1' })).outcome).toBe('success');

    const efforts = await jobOf([by('p/m', 1, { effort: 'high' }), by('p/m', 0, { effort: 'low' })]);
    expect(await efforts.rows(samples)).toEqual([
      ['x@codex+p-m+1', 1],
      ['x@codex+p-m+2', 1],
    ]);
  });

  test('an exception ends a trial by its type and its phase', async () => {
    const fails = (type, more) => ({ exception: { type, message: 'no' }, ...more });
    const { rows } = await jobOf([
      { reward: 1 },
      fails('AgentTimeoutError', { reward: 0 }),
      fails('NonZeroAgentExitCodeError', { reward: 0 }),
      fails('ApiRateLimitError', { reward: 0 }),
      fails('ContextLengthExceededError', { phases: 3 }),
      fails('RuntimeError', { phases: 1 }),
      fails('RuntimeError', { phases: 2 }),
      fails('VerifierTimeoutError', {}),
      fails('CancelledError', { phases: 3 }),
      { unfinished: true, files: { 'verifier/reward.txt': '1' } },
    ]);
    expect(await rows('SELECT status, recorded_end, end_reason, turns FROM episodes ORDER BY episode_id')).toEqual([
      ['completed', 'agent', null, null],
      ['completed', 'time-limit', 'AgentTimeoutError: no', null],
      ['error', 'crash', 'NonZeroAgentExitCodeError during agent execution', null],
      ['error', 'provider', 'ApiRateLimitError during agent execution', null],
      ['error', 'token-limit', 'ContextLengthExceededError: no', null],
      ['error', 'crash', 'RuntimeError during environment setup', 0],
      ['error', 'crash', 'RuntimeError during agent setup', 0],
      ['error', 'crash', 'VerifierTimeoutError during verifier', null],
      ['error', 'cancelled', 'CancelledError during agent execution', null],
      [null, null, null, null],
    ]);
  });

  test('the error of a failed command is what it printed, and not the instruction that it held', async () => {
    const message = "Command failed (exit 2): agent 'Fix the rate limit'\nstdout: No such command.\n\nstderr: None";
    const { rows } = await jobOf([{ reward: 0, exception: { type: 'NonZeroAgentExitCodeError', message } }]);
    expect(await rows('SELECT error, ended_by FROM episodes, episode_outcomes')).toEqual([
      ['NonZeroAgentExitCodeError: Command failed (exit 2): No such command.', 'crash'],
    ]);
  });

  test('a crash is one error, however its message is laid out', async () => {
    const { pool } = await jobOf([{ exception: { type: 'OSError', message: 'no\n  sandbox' }, phases: 1 }]);
    expect((await pool.json('errors')).errors).toMatchObject([{ count: 1, message: 'OSError: no sandbox' }]);
  });

  test('a trial’s folder is read alone as a run of one attempt', async () => {
    const { path } = await jobOf([{ reward: 1, steps: [userStep('Do it.'), reply('Done.')] }, { reward: 0 }]);
    const pool = await open(join(path, 't0__aaaaaa0'));
    expect(await pool.sql('SELECT run_id, episode_id, attempt_id, metrics FROM episodes')).toEqual([
      { run_id: 't0__aaaaaa0', episode_id: 't0', attempt_id: 't0__aaaaaa0', metrics: { reward: 1 } },
    ]);
    expect(await pool.sql('SELECT text FROM messages(NULL)')).toEqual([{ text: 'Do it.' }, { text: 'Done.' }]);
  });

  test('a trial that is named or linked beside its job, or was loaded before it, counts once', async () => {
    const { path } = await jobOf([{ reward: 1 }, { reward: 0 }]);
    const trial = join(path, 't0__aaaaaa0');
    const links = tempFolder();
    symlinkSync(trial, join(links, 'favourite'));
    for (const locations of [[trial, path], [path], [links, path]]) {
      const alone = await open(trial);
      await alone.sync();
      for (const options of [{}, { db: alone.storePath }])
        expect((await (await open(locations, options)).json('runs')).runs).toMatchObject([
          { run_id: 'job', episodes: 2 },
        ]);
    }
  });

  test('the instruction is the task, past an agent’s preamble and without its wrapping', async () => {
    const { rows } = await jobOf([
      { steps: [{ ...userStep('Warmup'), extra: { is_sidechain: true } }, userStep('Do it.')] },
      { steps: [userStep('Rules.\nTask Description:\nDo it.\n\nCurrent terminal state:\n$')] },
    ]);
    expect(await rows('SELECT instruction FROM episodes')).toEqual([['Do it.'], ['Do it.']]);
  });

  test('the last allowed turn is a limit unless the agent finished in it', async () => {
    const done = reply('Done.', undefined, { tool_calls: [{ function_name: 'mark_task_complete', arguments: {} }] });
    const trial = (...steps) => ({ reward: 0, steps, usage: { metadata: { n_episodes: steps.length } } });
    const { rows } = await jobOf([trial(reply('a'), reply('b')), trial(reply('a'), done), trial(reply('a'))], {
      agent: { kwargs: { max_turns: 2 } },
    });
    expect(await rows('SELECT recorded_end FROM episodes ORDER BY episode_id')).toEqual([
      ['turn-limit'],
      ['agent'],
      ['agent'],
    ]);
  });

  test('the failing tests come from the report, or else from pytest’s output', async () => {
    const tests = [
      { name: 'test_outputs.py::test_a', status: 'failed' },
      { name: 'test_outputs.py::test_b', status: 'passed' },
    ];
    const output =
      'E  assert 1\nFAILED ../t.py::Suite::test_c[a b] - AssertionErr...\n\x1b[31mERROR\x1b[0m t.py::test_d\n';
    const { rows } = await jobOf([
      { reward: 0, files: { 'verifier/ctrf.json': { results: { tests } } } },
      { reward: 0, files: { 'verifier/ctrf.json': '{', 'verifier/test-stdout.txt': output } },
    ]);
    expect(await rows('SELECT explanation FROM episodes ORDER BY episode_id')).toEqual([
      ['1 of 2 tests failed: test_a'],
      ['2 tests failed: Suite::test_c[a b], test_d'],
    ]);
    expect(await rows("SELECT episode_index FROM payloads('job') WHERE contains(outputs, 'assert 1')")).toEqual([[1]]);
  });

  test('the evidence of a trial that ran out of time names its failing tests too', async () => {
    const files = { 'verifier/test-stdout.txt': 'FAILED t.py::test_late\n' };
    const { pool } = await jobOf([{ reward: 0, exception: { type: 'AgentTimeoutError' }, files }]);
    expect(JSON.stringify(await pool.json('episodes', { run: 'job' }))).toMatch(/ran out of time.*test_late/);
  });

  test('only full marks succeed, and rewards outside 0 to 1 leave a job unscored', async () => {
    const OUTCOMES = 'SELECT outcome FROM episode_outcomes ORDER BY episode_index';
    const late = { reward: 1, exception: { type: 'AgentTimeoutError' } };
    expect(await (await jobOf([late, { reward: 0.9 }])).rows(OUTCOMES)).toEqual([['success'], ['zero-acc']]);
    expect(await (await jobOf([{ reward: 1 }, { reward: 7 }])).rows(OUTCOMES)).toEqual([['unscored'], ['unscored']]);
  });

  test('a job is dated in UTC, and is the same run without its own files', async () => {
    const { folder, path, rows } = await jobOf([{ reward: 1 }, { reward: 0 }]);
    const RUN = 'SELECT uid, graph_name, model, dataset, status, started_utc::VARCHAR FROM runs';
    const whole = await rows(RUN);
    expect(whole[0].slice(1)).toEqual([
      'terminus-2',
      'claude-sonnet-4-5',
      'synthetic-bench',
      'completed',
      '2026-05-04 10:00:00',
    ]);
    expect(await rows("SELECT reported_metrics['success'] FROM runs")).toEqual([[0.5]]);
    for (const name of ['config.json', 'result.json']) rmSync(join(path, name));
    expect((await (await open(folder)).sql(RUN)).map(Object.values)).toEqual(whole);
  });

  test('a job that lacks trials says so', async () => {
    const { path, pool } = await jobOf([{ reward: 1 }], { attempts: 2 });
    const whole = readFileSync(join(path, 'result.json'));
    rmSync(join(path, 'result.json'));
    expect(await pool.sql('SELECT status FROM runs')).toEqual([{ status: 'running' }]);
    writeFileSync(join(path, 'result.json'), whole);
    rmSync(join(path, 't0__aaaaaa0'), { recursive: true });
    expect((await (await open(path)).json('doctor')).problems[0].message).toContain('none of its trials');
  });

  test('tasks pair by name with or without an organisation, and changed checksums are told', async () => {
    const folder = tempFolder();
    const write = (id, tasks) =>
      writeJob(
        join(folder, id),
        { id },
        tasks.map((task) => ({ task, suffix: 'aaaaaaa', reward: 1 })),
      );
    write('a', ['x', 'y']);
    write('b', ['y', 'org/x']);
    write('c', ['y', 'x']);
    const pool = await open(folder);
    expect(await pool.json('compare', { a: 'a', b: 'b' })).toMatchObject({ paired: 2, revised: 1 });
    expect(JSON.stringify(await pool.report('compare', { a: 'a', b: 'b' }))).toContain(
      'The checksums of 1 task differ',
    );
    expect(await pool.json('compare', { a: 'a', b: 'c' })).toMatchObject({ paired: 2, revised: 0 });
  });
});

describe('usage', () => {
  const USAGE = 'SELECT prompt_tokens, completion_tokens, round(usd_cost, 6) FROM usage ORDER BY seq';
  const steps = (...metrics) => metrics.map((it) => reply('Working.', it));

  test.each([
    [
      'steps that add up are the only rows',
      steps(tokens(100, 10, { cost_usd: 1 }), tokens(200, 20, { cost_usd: 2 })),
      totals(300, 30, { cost_usd: 3 }),
      [
        [100, 10, 1],
        [200, 20, 2],
      ],
    ],
    [
      'what the steps leave out is added',
      steps(tokens(100, 10, { cost_usd: 1 })),
      totals(300, 30, { cost_usd: 3 }),
      [
        [100, 10, 1],
        [200, 20, 2],
      ],
    ],
    [
      'a cost of the whole trial is shared out',
      steps(tokens(100, 10), tokens(200, 20)),
      totals(300, 30, { cost_usd: 6 }),
      [
        [100, 10, 2],
        [200, 20, 4],
      ],
    ],
    [
      'steps that come to more give way',
      steps(tokens(300, 30), tokens(300, 30)),
      totals(300, 30, { cost_usd: 3 }),
      [[300, 30, 3]],
    ],
    ['steps stand in for absent totals', steps(tokens(100, 10, { cost_usd: 1 })), undefined, [[100, 10, 1]]],
    ['a cost of 0 is unknown', undefined, totals(100, 10, { cost_usd: 0 }), [[100, 10, null]]],
    [
      'input that leaves out cache reads gains them',
      undefined,
      totals(100, 10, { n_cache_tokens: 900 }),
      [[1000, 10, null]],
    ],
    ['nothing recorded gives no row', steps(undefined), totals(null, null), []],
  ])('%s', async (_, steps, usage, expected) => {
    const { rows } = await jobOf([{ reward: 1, steps, usage }]);
    expect(await rows(USAGE)).toEqual(expected);
  });

  test('a task of several steps has the usage, errors and trajectories of them all, in order', async () => {
    const step_results = [
      { step_name: 'write', agent_result: totals(100, 10) },
      { step_name: 'check', agent_result: totals(200, 20), exception_info: { exception_type: 'AgentTimeoutError' } },
    ];
    const files = {
      'steps/check/agent/trajectory.json': trajectoryOf([reply('second')]),
      'steps/write/agent/trajectory.json': trajectoryOf([reply('first')]),
    };
    const { rows } = await jobOf([{ reward: 0, result: { step_results }, files }]);
    expect(await rows(USAGE)).toEqual([[300, 30, null]]);
    expect(await rows('SELECT recorded_end FROM episodes')).toEqual([['time-limit']]);
    expect(await rows("SELECT text FROM messages('job') ORDER BY seq")).toEqual([['first'], ['second']]);
  });
});

describe('subset', () => {
  test('prints Harbor’s command, which a shell splits into the same words', async () => {
    const odd = "it's $(a) [b]";
    const { pool } = await jobOf(
      [{ task: odd, reward: 0 }, { task: 'x', reward: 0 }, { task: 'x', reward: 0 }, { reward: 1 }],
      {
        attempts: 2,
        agent: { kwargs: { max_turns: 9 }, env: { SERVICE_API_KEY: 'Zq8vT3mK9xW2pL7nB4' } },
      },
    );
    const { bare } = await pool.report('subset', { run: 'job' });
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${bare.text}`], { encoding: 'utf8' })
      .trim()
      .split('\n');
    expect(words).toEqual([
      ...'harbor run -d synthetic-bench@1.0 -a terminus-2 -m anthropic/claude-sonnet-4-5 --ak max_turns=9'.split(' '),
      ...['--ae', 'SERVICE_API_KEY=$\u007bSERVICE_API_KEY}', '-k', '2', '-i', "it's $(a) [[]b]", '-i', 'x'],
    ]);
  });

  test('prints one command for each agent of a job', async () => {
    const by = (name, task) => ({
      task,
      reward: 0,
      config: { agent: { name, model_name: 'p/m' }, task: { path: `tasks/${task}` } },
    });
    const { pool } = await jobOf([by('codex', 'x'), by('aider', 'y')]);
    expect((await pool.report('subset', { run: 'job' })).bare.text).toBe(
      'harbor run -p tasks -a codex -m p/m -i x\nharbor run -p tasks -a aider -m p/m -i y',
    );
  });
});
