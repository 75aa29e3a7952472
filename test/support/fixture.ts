// Small run folders, with only the fields that a test cares about spelled out.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from './folders.js';

export const RUN = '20260125_040800';

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
  return path;
}

export const firing = (fields = {}) => ({
  timestamp: '2026-01-25T04:08:01.250000',
  step: 0,
  node_id: 'act',
  node_type: 'env_toy__step',
  duration_ms: 2,
  inputs: {},
  outputs: {},
  inner_log: [],
  error: null,
  ...fields,
});

export const call = ({ prompt = 'Where to?', reply = 'North.', usage = {}, ...fields } = {}) =>
  firing({
    node_id: 'planner',
    node_type: 'llmCall',
    outputs: { response: reply },
    inner_log: [
      { key: 'rendered_prompt', value: prompt },
      ...(usage
        ? [
            {
              key: 'usage',
              value: {
                calls: 1,
                model: 'gpt-4o-mini-2024-07-18',
                prompt_tokens: 90,
                completion_tokens: 10,
                total_tokens: 100,
                cached_tokens: 0,
                usd_cost: 0.001,
                ...usage,
              },
            },
          ]
        : []),
    ],
    ...fields,
  });

export const jsonl = (lines) =>
  lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

export const result = (index, fields = {}) => ({
  episode_index: index,
  episode_id: `id${index}`,
  scene_id: 'hall',
  instruction: 'Go to the door.',
  metrics: { success: 1 },
  step_count: 1,
  elapsed_sec: 1,
  status: 'completed',
  error: null,
  selectors: { split: 'val' },
  ...fields,
});

export const LOOP = {
  nodes: [
    { id: 'loop', type: 'iterIn' },
    { id: 'planner', type: 'llmCall', config: {} },
    { id: 'act', type: 'env_toy__step' },
  ],
  edges: [],
  step_budget: 9,
};

export const episodeFile = (run, index, name = 'log.jsonl') =>
  join(run, 'episodes', `ep${String(index).padStart(4, '0')}`, name);

/** Each episode is its result's fields, with `lines` for its log and `unfinished` for one that has no result. */
export function writeRun(
  pool,
  episodes: object[] = [{}],
  { id = RUN, graph = LOOP, request = {}, spec = {}, ...summary } = {},
) {
  const run = join(pool, id);
  const rows = episodes.flatMap(
    ({ lines = [call(), firing()], unfinished, ...fields }: Record<string, unknown>, at) => {
      const row = result(fields.episode_index ?? at, fields);
      if (lines) put(episodeFile(run, row.episode_index), jsonl(lines));
      if (!unfinished) put(episodeFile(run, row.episode_index, 'episode.json'), row);
      return unfinished ? [] : [row];
    },
  );
  const config = {
    graph_name: 'toy',
    split: 'val',
    selectors: { split: 'val' },
    episode_count: episodes.length,
    ...request,
  };
  const created_at = id.replace(/^(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6');
  put(join(run, 'spec.json'), { run_id: id, created_at, eval: config, graph, ...spec });
  put(join(run, 'graph.json'), graph);
  put(join(run, 'summary.json'), {
    run_id: id,
    created_at,
    status: 'completed',
    config,
    episodes: rows,
    total_episodes: episodes.length,
    ...summary,
  });
  return run;
}

/** A new pool with one run. */
export function poolWith(...args: [episodes?: object[], options?: object]) {
  const pool = tempFolder();
  return { pool, run: writeRun(pool, ...args) };
}

/** Episodes from a script such as "1101". */
export const scripted = (script: string) =>
  [...script].map((digit) => ({ metrics: { success: Number(digit) }, lines: null }));

export function writeHarnessRun(pool, name, episodes, summary = {}) {
  const run = join(pool, name);
  for (const { index, events = [] } of episodes)
    put(join(run, `episode_${index}.jsonl`), jsonl([{ t: 0, kind: 'episode_meta', index }, ...events]));
  put(join(run, 'summary.json'), {
    run_name: name,
    config: { dataset: 'R2R-CE', split: 'rand', episodes: `0-${episodes.length - 1}`, model: null },
    episodes: episodes.map(({ events, ...row }) => ({ metrics: { success: 1 }, agent: { env_steps: 3 }, ...row })),
    ...summary,
  });
  return run;
}
