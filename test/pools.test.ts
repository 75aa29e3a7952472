// Where runs are found, what they are called, and what happens when they go.
import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, episodeFile, firing, jsonl, poolWith, put, RUN, writeRun } from './support/fixture.js';
import { ROOT, tempFolder } from './support/folders.js';
import { contentsOf, freshContents, open } from './support/pool.js';
import { json, launch, runlens } from './support/processes.js';

const idsOf = async (pool) => (await pool.sql('SELECT run_id FROM runs ORDER BY 1')).map((row) => row.run_id);

test.each(['a[1]', 'a*', 'a?', "it's", 'two words', '评测', 'step=9', 'back\\slash'])(
  'a pool under %s is read as a plain one',
  async (name) => {
    const root = tempFolder();
    for (const decoy of ['a1', 'ab']) writeRun(join(root, decoy), [{ lines: [call({ reply: 'decoy' })] }]);
    writeRun(join(root, name), [{ lines: [call({ reply: 'mine', step: 2 })] }]);
    const pool = await open(join(root, name));
    expect(await pool.sql(`SELECT step, outputs FROM payloads('${RUN}')`)).toEqual([
      { step: 2, outputs: { response: 'mine' } },
    ]);
    expect((await pool.json('search', { text: 'mine' })).matches).toHaveLength(1);
    expect((await pool.json('trace', { run: RUN, episode: 0 })).firings[0].reply).toBe('mine');
  },
);

test('a linked run counts once, and loops and strays are named', async () => {
  const root = tempFolder();
  const run = writeRun(join(root, 'archive_runs'));
  put(join(root, 'eval_runs/notes.txt'), 'x');
  put(join(root, 'eval_runs/.DS_Store'), 'x');
  put(join(run, 'episodes/._ep0000'), 'x');
  put(join(run, 'summary.json.1.2.tmp'), '{');
  for (const [target, link] of [
    [run, RUN],
    ['loop', 'loop'],
    ['..', 'up'],
  ])
    symlinkSync(target, join(root, 'eval_runs', link));
  for (const location of [root, join(root, 'eval_runs')]) {
    const { runs, ignored, problems } = await (await open(location)).json('doctor');
    expect([runs, problems, ignored.map(({ path }) => path.split('/').pop()).sort()]).toEqual([
      1,
      [],
      ['loop', 'notes.txt', 'up'],
    ]);
  }
});

test('an unreadable folder or log is named, and loads once it can be read', async () => {
  const { pool, run } = poolWith([{}, {}]);
  const shut = [writeRun(pool, [{}], { id: '20260126_000000' }), episodeFile(run, 1)];
  const db = join(pool, '.store/runlens.duckdb');
  // Root reads everything, so it gives up that right.
  const asUser = (...args) => {
    const command = [
      process.execPath,
      join(ROOT, 'dist/cli.js'),
      ...args,
      '--runs',
      pool,
      '--db',
      db,
      '--format',
      'json',
    ];
    const [first, ...rest] =
      process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search', ...command] : command;
    return launch(first, rest).ended.then(({ stdout }) => JSON.parse(stdout));
  };
  for (const path of shut) chmodSync(path, 0);
  const { problems } = await asUser('doctor');
  for (const path of shut) chmodSync(path, 0o755);
  expect(problems.map(({ path, message }) => [path, message]).sort()).toEqual(
    shut.sort().map((path) => [path, 'cannot be read: permission denied']),
  );
  expect(await asUser('cost')).toMatchObject({ calls: 3, warnings: [] });
});

test('two runs of one name are qualified, as they would be from scratch', async () => {
  const root = tempFolder();
  writeRun(join(root, 'a'));
  const pool = await open(root);
  expect(await idsOf(pool)).toEqual([RUN]);
  writeRun(join(root, 'b'), [{}, {}]);
  expect(await idsOf(pool)).toEqual([`a/${RUN}`, `b/${RUN}`]);
  expect(await contentsOf(pool)).toEqual(await freshContents(root));
  await expect(pool.report('failures', { run: RUN })).rejects.toThrow('matches 2 runs');
});

test('the default pool is found from below, together with the other half of a split run', async () => {
  const root = tempFolder();
  const run = writeRun(join(root, 'outputs/eval_runs'));
  mkdirSync(join(root, 'other', RUN), { recursive: true });
  for (const name of ['summary.json', 'spec.json']) renameSync(join(run, name), join(root, 'other', RUN, name));
  const { runs } = await json(['runs'], {
    cwd: join(root, 'other'),
    env: { AGENTCANVAS_EVAL_RUNS_DIR: join(root, 'other') },
  });
  expect(runs).toMatchObject([{ run_id: RUN, status: 'completed', firings: 2 }]);
});

test('each location has its own store, and a run can be named by its path', async () => {
  const [a, b] = [poolWith([{}]), poolWith([{}, {}])];
  expect((await json(['cost', '--runs', a.pool])).calls).toBe(1);
  expect((await json(['cost', '--runs', b.pool])).calls).toBe(2);
  expect((await json(['cost', `${b.run}/`])).calls).toBe(2);
});

test('the old layout loads its episodes and cost, with firings that have no episode', async () => {
  const { pool: folder, run } = poolWith([{}, { step_count: 0, metrics: { success: 0 } }], {
    id: 'ab12cd34',
    graph: { nodes: [] },
  });
  rmSync(join(run, 'episodes'), { recursive: true });
  put(join(run, 'log.jsonl'), jsonl([call({ step: 1 }), call(), firing()]));
  const pool = await open(folder);
  expect((await pool.json('runs')).runs).toMatchObject([
    { episodes: 2, total_usd: 0.002, outcomes: { success: 1, 'zero-acc': 1 } },
  ]);
  expect(await pool.sql("SELECT episode_index, count(*) AS n FROM payloads('ab12cd34') GROUP BY ALL")).toEqual([
    { episode_index: null, n: 3 },
  ]);
  expect((await pool.json('cost', { by: 'outcome' })).groups).toMatchObject([{ outcome: null, total_usd: 0.002 }]);
});

test('a deleted run stays, marked and without payloads, until prune', async () => {
  const { pool: folder, run } = poolWith();
  writeRun(folder, [{}], { id: '20260126_000000' });
  const pool = await open(folder);
  // As rm -r does it, with a sync at each stage.
  for (const path of [
    'nothing',
    'summary.json',
    'episodes/ep0000/log.jsonl',
    'episodes',
    'graph.json',
    'spec.json',
    '',
  ]) {
    rmSync(join(run, path), { recursive: true, force: true });
    expect((await pool.json('cost')).total_usd).toBe(0.002);
  }
  expect((await pool.json('runs')).runs[1]).toMatchObject({
    run_id: RUN,
    state: 'missing',
    status: 'completed',
    successes: 1,
  });
  const trace = await pool.report('trace', { run: RUN, episode: 0 });
  expect(JSON.stringify(trace.blocks)).toContain('Payloads are unavailable');
  expect(trace.data.firing_count).toBe(2);
  expect(await pool.prune()).toEqual([RUN]);
  expect(await contentsOf(pool)).toEqual(await freshContents(folder));
});

test('a pool whose mount goes and returns is missing only meanwhile', async () => {
  const { pool } = poolWith();
  const link = join(tempFolder(), 'link');
  symlinkSync(pool, link);
  const stateNow = async () => (await json(['runs', '--runs', link])).runs[0].state;
  expect(await stateNow()).toBe('completed');
  renameSync(pool, `${pool}-away`);
  expect(await stateNow()).toBe('missing');
  renameSync(`${pool}-away`, pool);
  expect(await stateNow()).toBe('completed');
});

test.each(['a link', 'nothing'])('a run moved to an archive, with %s left behind, is still one run', async (left) => {
  const root = tempFolder();
  const run = writeRun(join(root, 'eval_runs'));
  const pool = await open(root);
  await pool.sync();
  cpSync(run, join(root, 'archive_runs', RUN), { recursive: true });
  rmSync(run, { recursive: true });
  if (left === 'a link') symlinkSync(join(root, 'archive_runs', RUN), run);
  await pool.sync();
  expect(await contentsOf(pool)).toEqual(await freshContents(root));
});

test('nothing is written inside a run folder', async () => {
  const { pool, run } = poolWith();
  for (const args of [
    ['runs', '--db', join(run, 'x.duckdb')],
    ['report', '--out', join(run, 'x.md')],
    ['export', '--out', join(run, 'episodes/x')],
  ]) {
    expect(await runlens([...args, '--runs', pool])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('inside the run folder'),
    });
  }
});
