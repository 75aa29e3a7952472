// A Harbor job whose files change after it was loaded.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandStep, writeJobFiles, writeTrial } from '../bench/synthetic/harbor.js';
import { tempFolder } from './support/folders.js';
import { JOB, jobOf, tokens, totals } from './support/harbor.js';
import { labelled } from './support/labels.js';
import { contentsOf, freshContents, open } from './support/pool.js';

const job = { ...JOB, attempts: 2 };
const trial = (task, suffix, minute, more = {}) => ({
  task,
  suffix: suffix.repeat(7),
  minute,
  reward: 0,
  usage: totals(100, 10),
  steps: [commandStep('Working.', `work on ${task}`, 'ok', tokens(100, 10))],
  ...more,
});
const STRAYS = `FROM tool_calls JOIN episodes USING (run_id, episode_index, attempt) WHERE (arguments ->> 'command') <> 'work on ' || episode_id`;
const TOTALS = 'SELECT episodes, tokens, firings FROM run_summaries';

test('a job ends equal to a fresh ingest as trials appear, finish and are resumed', async () => {
  const folder = tempFolder();
  const path = join(folder, 'job');
  writeJobFiles(path, job, [{ unfinished: true }]);
  const pool = await open(folder);
  const write = (...plan) => writeTrial(path, job, trial(...plan));
  for (const change of [
    () => write('m', 'a', 5, { unfinished: true }),
    () => write('z', 'b', 6),
    () => write('m', 'a', 5),
    () => write('a', 'c', 1),
    () => write('m', 'd', 2),
    () => {
      rmSync(join(path, 'm__ddddddd'), { recursive: true });
      write('m', 'e', 9);
    },
  ]) {
    change();
    await pool.sync();
    expect(await contentsOf(pool)).toEqual(await freshContents(folder));
  }
});

test('a job keeps a label on its trial as others are added and retried', async () => {
  const { folder, path } = await jobOf([trial('m', 'a', 2), trial('m', 'b', 3)], { attempts: 3 });
  const { pool, label, file } = await labelled(folder);
  await label('m:0', 'first', { run: 'job' });
  await label('m:1', 'second', { run: 'job' });
  const LABELS = `SELECT label, metadata ->> 'trial' AS trial FROM labels JOIN episodes USING (run_id, episode_index, attempt) ORDER BY label`;
  const [first, second] = [
    { label: 'first', trial: 'm__aaaaaaa' },
    { label: 'second', trial: 'm__bbbbbbb' },
  ];

  writeTrial(path, job, trial('m', 'c', 1));
  expect(await pool.sql(LABELS)).toEqual([first, second]);
  rmSync(join(path, first.trial), { recursive: true });
  writeTrial(path, job, trial('m', 'd', 9));
  expect(await pool.sql(LABELS)).toEqual([second]);
  expect(await (await labelled(folder, file)).pool.sql(LABELS)).toEqual([second]);
  expect(await label('m:1', 'second', { run: 'job', remove: true })).toEqual(['removed']);
});

test('a job has not stalled while an agent writes its own log, and is cancelled once a trial is', async () => {
  const { path, rows } = await jobOf([{ unfinished: true, files: { 'agent/cli.txt': '' } }]);
  execFileSync('find', [path, '-exec', 'touch', '-t', '202001010000', '{}', '+']);
  expect(await rows('SELECT state FROM run_summaries')).toEqual([['stalled']]);
  writeFileSync(join(path, 't0__aaaaaa0/agent/cli.txt'), 'Working.');
  expect(await rows('SELECT state FROM run_summaries')).toEqual([['running']]);
  writeFileSync(join(path, 't0__aaaaaa0/exception.txt'), 'Traceback\nasyncio.exceptions.CancelledError\n');
  expect(await rows('SELECT state FROM run_summaries')).toEqual([['cancelled']]);
});

test('a job keeps a deleted trial, on its own task, until it is run again', async () => {
  const { folder, path, pool, rows } = await jobOf([trial('a', 'a', 1), trial('b', 'b', 2), trial('b', 'c', 3)]);
  const before = await rows(TOTALS);
  for (const name of ['a__aaaaaaa', 'b__bbbbbbb']) rmSync(join(path, name), { recursive: true });
  expect(await rows(TOTALS)).toEqual(before);

  writeTrial(path, JOB, trial('new', 'd', 0));
  writeTrial(path, JOB, trial('b', 'e', 4));
  expect(await rows('SELECT episode_id, count(*) FROM episodes GROUP BY ALL ORDER BY ALL')).toEqual([
    ['a', 1],
    ['b', 2],
    ['new', 1],
  ]);
  expect(await rows('SELECT count(*) FROM tool_calls')).toEqual([[4]]);
  expect(await rows(STRAYS)).toEqual([]);

  writeTrial(path, JOB, trial('a', 'f', 5));
  await pool.sync();
  expect(await contentsOf(pool)).toEqual(await freshContents(folder));
});

test('a job keeps the last good state while a file is half written, and reads it once it is compressed', async () => {
  const { folder, path, pool, rows } = await jobOf([trial('a', 'a', 1), trial('b', 'b', 2, { unfinished: true })]);
  const before = await rows('SELECT finished, tokens, firings FROM run_summaries');
  for (const name of ['result.json', 'config.json', 'a__aaaaaaa/result.json', 'b__bbbbbbb/agent/trajectory.json']) {
    const whole = readFileSync(join(path, name));
    writeFileSync(join(path, name), whole.subarray(0, 200));
    expect(await rows('SELECT finished, tokens, firings FROM run_summaries'), name).toEqual(before);
    writeFileSync(join(path, name), whole);
  }
  execFileSync('gzip', ['-r', path]);
  expect(await rows('SELECT finished, tokens, firings FROM run_summaries')).toEqual(before);
  expect(await contentsOf(pool)).toEqual(await freshContents(folder));
});
