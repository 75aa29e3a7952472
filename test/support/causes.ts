// Harness episodes with only what a test of causes or tags cares about.
import { writeHarnessRun } from './fixture.js';
import { tempFolder } from './folders.js';

export const says = (text, kind = 'assistant_text') => ({ kind, text });

export const tool = (name, input, result) => [
  { kind: 'tool_use', name, input },
  { kind: 'tool_result', texts: [result] },
];

/** One call of the tool step for each word, with a move for each letter. */
export const moves = (words) =>
  words
    .split(' ')
    .flatMap((word, at) => tool('step', { actions: [...word].map((move) => 'SFLR'.indexOf(move)) }, `result ${at}`));

const nav = (distance) => ({ success: 0, distance_to_goal: distance, oracle_success: Number(distance < 3) });

export const won = (fields = {}) => ({ ...stopped(1), metrics: { ...nav(1), success: 1 }, ...fields });

export const stopped = (distance, fields = {}) => ({
  metrics: nav(distance),
  agent: { env_steps: 3, num_turns: 3, called_stop: true, total_cost_usd: 0.1 },
  ...fields,
});

export const unstopped = (distance, agent = {}, fields = {}) => ({
  metrics: nav(distance),
  agent: { env_steps: 3, num_turns: 3, called_stop: false, total_cost_usd: 0.1, ...agent },
  ...fields,
});

export const outOfTurns = (distance, fields = {}) => unstopped(distance, { num_turns: 21, is_error: true }, fields);

export const QUOTA = 'Usage limit reached. It resets at 4pm.';

export const cutOff = () => unstopped(9, { is_error: true }, { events: [says(QUOTA)] });

export function writeCell(pool, name, episodes, { config = {}, ...summary } = {}) {
  const limits = { max_turns: 20, step_budget: 50, max_budget_usd: 2, episode_timeout: 60 };
  return writeHarnessRun(
    pool,
    name,
    episodes.map((episode, index) => ({ index, ...episode })),
    { config: { dataset: 'maze', episodes: `0-${episodes.length - 1}`, ...limits, ...config }, ...summary },
  );
}

/** A new pool with the one run `cell`. */
export function cellWith(episodes, summary = {}) {
  const pool = tempFolder();
  writeCell(pool, 'cell', episodes, summary);
  return pool;
}

export const endings = async (pool) =>
  (await pool.sql('SELECT outcome, ended_by, end_detail FROM episode_outcomes ORDER BY episode_index')).map(
    Object.values,
  );

export const failedChecks = async (pool, run) =>
  (await pool.json('check', { run })).checks.filter((row) => !row.passed).map((row) => row.name);

export const alarms = async (pool, run) =>
  (await pool.json('failures', { run })).diagnosis.filter(({ level }) => level !== 'note').map(({ kind }) => kind);
