// Synthetic Harbor jobs.
import { join } from 'node:path';
import { writeJob } from '../../bench/synthetic/harbor.js';
import { tempFolder } from './folders.js';
import { open } from './pool.js';

export const JOB = { id: 'job' };
export const tokens = (prompt_tokens, completion_tokens, more = {}) => ({ prompt_tokens, completion_tokens, ...more });
export const totals = (n_input_tokens, n_output_tokens, more = {}) => ({ n_input_tokens, n_output_tokens, ...more });
export const reply = (message, metrics?, more = {}) => ({ source: 'agent', message, metrics, ...more });

/** Trials are named t0, t1… unless they name their task. */
export async function jobOf(trials, job = {}, folder = tempFolder()) {
  const plans = trials.map((trial, at) => ({ task: `t${at}`, suffix: `aaaaaa${at.toString(36)}`, ...trial }));
  const path = writeJob(join(folder, 'job'), { ...JOB, ...job }, plans);
  const pool = await open(folder);
  return { folder, path, pool, rows: async (sql) => (await pool.sql(sql)).map(Object.values) };
}
