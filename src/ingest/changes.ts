// Finds what a sync must do: which runs to load, to rename, and to mark as missing.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { sumOf } from '../base/collections.js';
import { isUnder } from '../base/paths.js';
import type { Run, StoredRun } from '../model/pool.js';
import { partTester } from '../sources/discover.js';
import { sourceNamed, summaryStamp } from '../sources/listing.js';
import type { StoredResults } from './identity/continuity.js';
import { type ChangedRun, type FoundRun, identify, listPlaces } from './identity/identify.js';
import { nameableOf, nameRuns } from './identity/names.js';
import type { Amendment } from './ledger.js';
import { mayHaveChanged } from './stamps.js';
import type { PoolSurvey } from './survey.js';

export interface Changes extends Amendment {
  /** The runs whose files are not as they were loaded. */
  stale: FoundRun[];
}

const FEW_RUNS = 4;
const RUNS_BETWEEN_YIELDS = 100;

/** Whether a run's summary is not as it was loaded. This is far cheaper than checking all its files. */
export function summaryChanged({ stored, folders, copies }: Run): boolean {
  const source = sourceNamed(stored?.layout);
  return (
    source !== undefined && !stored?.missing && summaryStamp(source, [...folders, ...copies]) !== stored?.summary_stamp
  );
}

/** A place that has not been loaded may be the other half of a chosen run of its name, or need a longer id beside it. */
function withNamesakes(chosen: Run[], all: Run[]): Run[] {
  const unseen = all.filter((run) => !run.stored);
  if (chosen === all || !unseen.length) return chosen;
  const nameOf = (run: Run): string => basename(run.folders[0] ?? run.stored?.folders[0] ?? '');
  const names = new Set(chosen.map(nameOf));
  return [...new Set([...chosen, ...unseen.filter((run) => names.has(nameOf(run)))])];
}

async function changedAmong(runs: Run[]): Promise<ChangedRun[]> {
  const changed: ChangedRun[] = [];
  const known = runs.filter(({ stored }) => stored && !stored.missing);
  // A few runs are listed just once, since a changed one needs its listing anyway.
  const suspects = known.length > FEW_RUNS ? await mayHaveChanged(known) : known;
  for (const [at, run] of [...suspects, ...runs.filter(({ stored }) => !stored)].entries()) {
    if (at % RUNS_BETWEEN_YIELDS === RUNS_BETWEEN_YIELDS - 1) await yieldToOthers();
    const listings = listPlaces(run);
    const stamp = sumOf([...listings.values()], (listing) => listing.stamp);
    if (run.stored ? !listings.size || stamp !== run.stored.stamp : listings.size) changed.push({ run, listings });
  }
  return changed;
}

/** The runs that were loaded alone, as a trial can be, and that the pool now holds as parts of a whole. */
function absorbedAmong(runs: Run[], { discovery }: PoolSurvey): string[] {
  const isPart = partTester(discovery.places);
  return runs
    .filter(
      ({ stored, folders }) => !folders.length && stored?.folders.some((path) => isPart(path) && existsSync(path)),
    )
    .map(({ id }) => id);
}

export async function findChanges(
  survey: PoolSurvey,
  chosen: Run[],
  locations: string[],
  resultsOf: StoredResults,
): Promise<Changes> {
  // A store may be used with other locations, and a run that lies outside these is not lost.
  const liesElsewhere = ({ folders }: StoredRun): boolean =>
    folders.some((path) => !locations.some((location) => isUnder(path, location)) && existsSync(path));
  const absorbed = absorbedAmong(chosen, survey);
  if (absorbed.length) return { ...changesToDrop(absorbed, survey.ledger.runs), stale: [] };
  const changed = (await changedAmong(withNamesakes(chosen, survey.runs))).filter(
    ({ run, listings }) => listings.size || !run.stored || !liesElsewhere(run.stored),
  );
  const changes: Changes = { stale: [], lost: [], dropped: [], renamed: [] };
  if (!changed.length) return changes;

  const { found, lost, merged } = await identify(changed, survey.runs, resultsOf);
  // A pool's own folder looks like a run while it holds nothing but a stray file.
  const branches = new Set(survey.discovery.branches);
  const mistaken: StoredRun[] = [];
  for (const stored of lost) {
    if (stored.folders.every((path) => branches.has(path)) && !(await resultsOf(stored)).size) mistaken.push(stored);
  }
  const gone = new Set(lost.filter((stored) => !mistaken.includes(stored) && !liesElsewhere(stored)));
  const settled = new Set([...found.map((run) => run.stored), ...merged, ...mistaken]);
  const others = survey.ledger.runs.filter((stored) => !settled.has(stored));
  const ids = nameRuns([
    ...found.map((run) => run.home),
    ...others.map((it) => nameableOf(it, it.missing || gone.has(it))),
  ]);
  for (const [at, run] of found.entries()) run.id = ids[at] as string;

  const named = [...found.map((run) => run.stored), ...others].map((stored, at) => ({
    from: stored?.run_id,
    to: ids[at] as string,
  }));
  return {
    stale: found.filter(({ stored, stamp }) => !stored || stored.missing || stored.stamp !== stamp),
    lost: [...gone].map((stored) => stored.run_id),
    dropped: [...merged, ...mistaken].map((stored) => stored.run_id),
    renamed: named.flatMap(({ from, to }) => (from !== undefined && from !== to ? [{ from, to }] : [])),
  };
}

/** What it takes to drop some runs: those that shared a name with one may get shorter ids. */
export function changesToDrop(ids: string[], stored: StoredRun[]): Amendment {
  const dropped = new Set(ids);
  const rest = stored.filter((run) => !dropped.has(run.run_id));
  const names = nameRuns(rest.map((run) => nameableOf(run)));
  const renamed = rest
    .map((run, at) => ({ from: run.run_id, to: names[at] as string }))
    .filter(({ from, to }) => from !== to);
  return { lost: [], dropped: ids, renamed };
}
