// Synthetic Inspect logs, and what tests ask about them.
import { join } from 'node:path';
import { writeLog } from '../../bench/synthetic/inspect-log.js';
import { sampleOf } from '../../bench/synthetic/inspect-sample.js';
import { tempFolder } from './folders.js';
import { open } from './pool.js';

export const search = (title, result = 'Shelf 4', more = {}) => ({
  text: 'I will search.',
  tool: 'search',
  arguments: { title },
  result,
  ...more,
});
export const submit = (answer = 'Shelf 4') => ({
  text: 'Found it.',
  tool: 'submit',
  arguments: { answer },
  result: answer,
});

/** A pool of one log, whose run is called `log`. */
export async function poolOf(scripts, options = {}, name = 'log.eval') {
  const folder = tempFolder();
  const path = writeLog(join(folder, name), scripts.map(sampleOf), options);
  return { folder, path, pool: await open(folder) };
}

/** A query's rows as lists of values. */
export const valuesOf = async (pool, sql) => (await pool.sql(sql)).map(Object.values);

export const conversationOf = async (pool) =>
  (await pool.sql('FROM messages(NULL) ORDER BY episode_index, seq, part')).map(
    ({ role, kind, text }) => `${role} ${kind}: ${text}`,
  );

export const LONG = `A title of many words: ${'very '.repeat(30)}"long".`;
