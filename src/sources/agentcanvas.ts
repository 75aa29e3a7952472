// AgentCanvas run folders: eval runs, and the older and canvas runs that keep one log for the whole run.
import { readdirSync } from 'node:fs';
import { readRun } from './agentcanvas-records.js';
import { indexOf } from './fields.js';
import { causeOf, examine, sign } from './files.js';
import type { RunFile, Source } from './source.js';

const RECORDS = ['summary.json', 'spec.json', 'graph.json'];
const SCHEDULER_FILES = ['summary.json', 'spec.json', '_DONE'];
const RUNNER_FILES = ['episodes', 'log.jsonl'];
const EPISODE_FOLDER = /^ep(\d{4}|[1-9]\d{4,})$/;
const MINUTE = 60_000;

const hasAny = (names: string[], wanted: string[]): boolean => wanted.some((name) => names.includes(name));

function listEpisodes(folder: string): RunFile[] {
  const files: RunFile[] = [];
  try {
    for (const entry of readdirSync(`${folder}/episodes`)) {
      const index = indexOf(EPISODE_FOLDER.exec(entry)?.[1]);
      if (index === null) continue;
      const log = examine('log', folder, `episodes/${entry}/log.jsonl`, index);
      const result = examine('record', folder, `episodes/${entry}/episode.json`, index);
      if (log) files.push(log);
      if (result) files.push(result);
      if (!log && !result) files.push(sign(folder, `episodes/${entry}`, index));
    }
  } catch (error) {
    files.push(sign(folder, 'episodes', null, causeOf(error)));
  }
  return files;
}

/** The backend appends to system.jsonl every second. Noticing once a minute is enough to tell a stall. */
function heartbeat(folder: string): RunFile | undefined {
  const file = examine('sign', folder, 'system.jsonl', null);
  return file && { ...file, stamp: Math.floor(file.modifiedAt / MINUTE) };
}

export const agentcanvas: Source = {
  layout: 'agentcanvas',

  recognises: (_folder, names) => hasAny(names, SCHEDULER_FILES) || hasAny(names, RUNNER_FILES),

  list(folder, names) {
    const top = [
      ...RECORDS.map((name) => examine('record', folder, name, null)),
      names.includes('log.jsonl') ? examine('log', folder, 'log.jsonl', null) : undefined,
      names.includes('_DONE') ? sign(folder, '_DONE', null) : heartbeat(folder),
    ];
    return top.filter((file) => file !== undefined).concat(names.includes('episodes') ? listEpisodes(folder) : []);
  },

  read: readRun,

  // With AGENTCANVAS_EVAL_RUNS_DIR set, the scheduler and the runner write to different pools.
  areHalves: (a, b) =>
    hasAny(a, SCHEDULER_FILES) !== hasAny(b, SCHEDULER_FILES) && !(hasAny(a, RUNNER_FILES) && hasAny(b, RUNNER_FILES)),

  logPattern: (name) => name.replace(/ep\d+/, 'ep*[0-9]'),
};
