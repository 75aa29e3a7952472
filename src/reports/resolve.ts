// Finds the runs that a user means: an id, a unique part of one, a path, `latest`, a glob, or a group from the config file.
import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { RunlensError } from '../base/error.js';
import { compareNaturally } from '../base/order.js';
import { isUnder } from '../base/paths.js';
import type { Run } from '../model/pool.js';

const CANDIDATES_SHOWN = 6;

/** The config file's named lists of runs. */
export type Groups = Record<string, string[]>;

const isLatest = (name: string): boolean => name.trim().toLowerCase() === 'latest';

export const namesLatest = (names: string, runs: Run[], groups: Groups = {}): boolean =>
  itemsOf(names, runs, groups).some(isLatest);

export function resolveRuns(names: string, runs: Run[], groups: Groups = {}): Run[] {
  const named = itemsOf(names, runs, groups).flatMap((name) =>
    /[*?]/.test(name) && !hasId(name, runs) && !existsSync(name) ? runsLike(name, runs) : resolveRun(name, runs),
  );
  return [...new Set(named)];
}

const hasId = (name: string, runs: Run[]): boolean => runs.some(({ id }) => id === name);

/** The items of a list, with each group replaced by its own. `within` are the groups that led here. */
function itemsOf(names: string, runs: Run[], groups: Groups, within: string[] = []): string[] {
  if (hasId(names, runs)) return [names];
  const parts = names
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  return (parts.length ? parts : [names]).flatMap((name) => {
    const members = Object.hasOwn(groups, name) && !hasId(name, runs) && groups[name];
    if (!members) return name;
    if (within.includes(name)) throw new RunlensError(`The config file's group "${name}" holds itself.`, 'usage');
    return members.flatMap((member) => itemsOf(member, runs, groups, [...within, name]));
  });
}

/** The runs whose whole id matches a glob, in the order that a person would count them. */
function runsLike(glob: string, runs: Run[]): Run[] {
  const pieces = glob.split(/\*+/).map((piece) => piece.replace(/[^\w?]/g, '\\$&').replaceAll('?', '.'));
  // Each middle piece takes its first match and keeps it, so that many stars cannot make the search slow.
  const middle = pieces.slice(1, -1).map((piece, at) => `(?=(.*?${piece}))(?:\\${at + 1})`);
  const pattern = new RegExp(`^${pieces[0]}${middle.join('')}${pieces.length > 1 ? `.*${pieces.at(-1)}` : ''}$`, 'is');
  const matching = runs.filter(({ id }) => pattern.test(id));
  if (!matching.length) throw new RunlensError(`No run matches "${glob}". To list them: runlens runs`, 'not-found');
  return matching.sort((a, b) => compareNaturally(a.id, b.id));
}

function resolveRun(name: string, runs: Run[]): Run {
  const run = runs.find(({ id }) => id === name) ?? (isLatest(name) ? latestOf(runs) : runAt(name, runs));
  if (run) return run;
  const part = name.replace(/\/+$/, '').toLowerCase();
  const copied = runs.filter(({ folders, copies }) =>
    [...folders.slice(1), ...copies].some((path) => basename(path) === name),
  );
  const containing = runs.filter(({ id }) => id.toLowerCase().includes(part));
  const candidates = [...new Set([...copied, ...containing])];
  const [only, rival] = candidates;
  if (only && !rival) return only;
  if (!only) throw new RunlensError(`No run matches "${name}". To list them: runlens runs`, 'not-found');
  const shown = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id }) => id)
    .join(', ');
  const more = candidates.length > CANDIDATES_SHOWN ? ', …' : '';
  throw new RunlensError(`"${name}" matches ${candidates.length} runs: ${shown}${more}. Give more of the id.`, 'usage');
}

/** The newest run that exists and has started. An undated run counts as older than any dated one. */
function latestOf(runs: Run[]): Run {
  const orderOf = ({ id, stored }: Run): string =>
    [stored?.started_utc, stored?.started_at, id].map((part) => (part ?? '').padEnd(40)).join();
  const started = runs.filter(({ folders, stored }) => folders.length && stored?.status !== 'pending');
  if (!started.length)
    throw new RunlensError('There is no latest run: every run is missing or has not started.', 'not-found');
  return started.reduce((latest, run) => (orderOf(run) > orderOf(latest) ? run : latest));
}

/** The run whose folder is, or holds, `path`. */
function runAt(path: string, runs: Run[]): Run | undefined {
  if (!existsSync(path)) return undefined;
  const real = realpathSync(path);
  return runs.find(({ folders, copies }) => [...folders, ...copies].some((folder) => isUnder(real, folder)));
}

/** For an id that was resolved already. */
export const runWithId = (id: string, runs: Run[]): Run => resolveRun(id, runs);
