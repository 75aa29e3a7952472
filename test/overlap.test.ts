// Work that overlaps within one process: readers on one lease, and batches in a pipeline.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Pipeline } from '../src/ingest/pipeline.js';
import { poolWith, writeRun } from './support/fixture.js';
import { open } from './support/pool.js';
import { json } from './support/processes.js';

const countRuns = async (db) => (await db.rows('FROM runs')).length;

async function loaded() {
  const { pool: folder } = poolWith();
  const pool = await open(folder);
  await pool.sync();
  return { folder, pool };
}

test('a reader answers while another is at work, and its failure is its own', async () => {
  const { store } = (await loaded()).pool;
  const [first, second, third] = await Promise.allSettled([
    store.readMany(async (withDatabase) => (await store.read(countRuns)) + (await withDatabase(countRuns))),
    store.read((db) => db.rows('FROM nowhere')),
    store.read(countRuns),
  ]);
  expect([first.value, second.status, third.value]).toEqual([2, 'rejected', 1]);
});

test('a steady flow of readers keeps out no writer, in this process or another', async () => {
  const { folder, pool } = await loaded();
  let seen = 0;
  const readers = [30, 47, 61].map(async (ms) => {
    while (seen < 3) seen = await pool.store.readMany((withDatabase) => sleep(ms).then(() => withDatabase(countRuns)));
  });
  writeRun(folder, [{}], { id: '20260301_000000' });
  expect((await pool.sync()).changed).toEqual(['20260301_000000']);
  writeRun(folder, [{}], { id: '20260302_000000' });
  expect(await json(['ingest', '--runs', folder, '--db', pool.storePath])).toMatchObject({ changed: 1 });
  await Promise.all(readers);
});

/** Adds three jobs to a pipeline. The step that `failing` names throws. */
async function threeJobs(failing?) {
  const [pipeline, steps] = [new Pipeline(), []];
  async function step(name, ms) {
    await sleep(ms);
    if (name === failing) throw new Error(name);
    steps.push(name);
  }
  const addAll = async () => {
    for (const at of [1, 2, 3])
      await pipeline.add((inTurn) => step(`read ${at}`, 0).then(() => inTurn(() => step(`write ${at}`, 50))));
  };
  const error = await addAll()
    .finally(() => pipeline.end())
    .catch(({ message }) => message);
  return [steps.join(', '), error];
}

test.each([
  [undefined, 'read 1, read 2, write 1, read 3, write 2, write 3'],
  ['write 1', 'read 1, read 2'],
  ['read 2', 'read 1, write 1'],
  ['write 3', 'read 1, read 2, write 1, read 3, write 2'],
])('batches are read one ahead and written in order, up to a failure (%s)', async (failing, steps) => {
  expect(await threeJobs(failing)).toEqual([steps, failing]);
});
