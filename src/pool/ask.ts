// Asks for one report: reads its parameters, resolves its runs and brings them up to date.

import type { Answer } from '../answer/answer.js';
import { RunlensError } from '../base/error.js';
import { analysisKey } from '../derive/derive.js';
import type { SyncOptions, SyncResult } from '../ingest/ingest.js';
import { isOfAnotherFile, noLabels } from '../labels/labels.js';
import type { Run } from '../model/pool.js';
import { readValues } from '../reports/params.js';
import type { Report } from '../reports/report.js';
import { type Groups, namesLatest, resolveRuns } from '../reports/resolve.js';
import type { WithDatabase } from '../store/lanes.js';
import { type Asker, buildAnswer, type Values } from './build-answer.js';
import { WAY_OUT } from './locate.js';
import type { PoolParts } from './parts.js';

const CONFIG_RETRIES = 5;

type Sync = (scope?: SyncOptions['scope']) => Promise<SyncResult>;

interface Resolved {
  /** The parameters' values, with ids in place of the names that were typed. */
  values: Values;
  runs: Run[];
}

function resolveAll(report: Report, typed: Values, all: Run[], groups?: Groups): Resolved {
  const values = { ...typed };
  const runs = Object.entries(report.params).flatMap(([name, { type }]): Run[] => {
    if (!type.startsWith('run') || !typed[name]) return [];
    const named = resolveRuns(String(typed[name]), all, groups);
    if (type === 'run' && named.length > 1)
      throw new RunlensError(`${report.name} takes one run, not several.`, 'usage');
    values[name] = type === 'run' ? named[0]?.id : named.map(({ id }) => id);
    return named;
  });
  return { values, runs: [...new Set(runs)] };
}

/** A folder that is new, or a run whose folder has gone, may turn out to be a copy or a renamed run. */
const isUnsettled = ({ stored, folders }: Run): boolean =>
  !stored || (!stored.missing && folders.length < stored.folders.length);

/** Whether it takes the unsettled runs to tell what the names mean. Otherwise only the named runs need loading. */
function needsSettling(report: Report, typed: Values, all: Run[], groups?: Groups): boolean {
  if (!all.some(isUnsettled)) return false;
  if (
    Object.entries(report.params).some(
      ([name, { type }]) => type.startsWith('run') && namesLatest(String(typed[name]), all, groups),
    )
  )
    return true;
  try {
    return resolveAll(report, typed, all, groups).runs.some((run) => !run.folders.length);
  } catch {
    return true;
  }
}

function othersRead(report: Report, values: Values, all: Run[], groups?: Groups): Run[] {
  const find = (names: string): Run[] => {
    try {
      return resolveRuns(names, all, groups);
    } catch {
      // The report itself says what is wrong with the names, if it takes them for runs.
      return [];
    }
  };
  return report.alsoLoads?.(values, all, find) ?? [];
}

/** Brings the named runs up to date. Loading may change what a name means, so the names are then resolved again. */
async function syncNamed(
  pool: PoolParts,
  report: Report,
  typed: Values,
  sync: Sync,
): Promise<Resolved & { pending: string[] }> {
  const { groups } = pool.ingest.config;
  const surveyed = async (): Promise<Run[]> => (await pool.ingest.survey()).runs;
  if (needsSettling(report, typed, await surveyed(), groups)) await sync((runs) => runs.filter(isUnsettled));
  const synced = new Set<string>();
  for (let resolved = resolveAll(report, typed, await surveyed(), groups); ; ) {
    const ids = new Set(resolved.runs.map(({ id }) => id));
    for (const { id } of ids.size ? othersRead(report, resolved.values, await surveyed(), groups) : []) ids.add(id);
    const { pending, changed } = await sync(ids.size ? (runs) => runs.filter(({ id }) => ids.has(id)) : undefined);
    for (const id of [...ids, ...changed]) synced.add(id);
    resolved = resolveAll(report, typed, await surveyed(), groups);
    if (resolved.runs.every(({ id }) => synced.has(id))) return { ...resolved, pending };
  }
}

export async function ask(pool: PoolParts, report: Report, given: Values, asker: Asker): Promise<Answer> {
  const typed = readValues(report.params, given, asker.spell ?? ((name) => name));
  await pool.reloadConfig();
  const sync: Sync = (scope) => (asker.sync ?? ((options) => pool.ingest.sync(options)))({ scope, impatient: true });
  const found = await pool.ingest.survey();
  if (!found.runs.length && !report.needsNoRuns) {
    const cause = found.problems.map(({ path, message }) => ` ${path} ${message}.`).join('');
    throw new RunlensError(`No runs in ${pool.locations.join(' or ')}.${cause} ${WAY_OUT}`, 'not-found');
  }

  for (let attempt = 0; ; attempt++) {
    const { values, runs, pending } = await syncNamed(pool, report, typed, sync);
    // What records a label reads the file itself, and is quicker for leaving the store alone.
    const labels = report.writes ? noLabels('') : await pool.labels.refresh();
    const [ids, survey] = [runs.map(({ id }) => id), await pool.ingest.survey()];
    const build = (withDatabase: WithDatabase): Promise<Answer> =>
      buildAnswer(pool, report, values, asker, { withDatabase, ids, pending, survey, labels });
    if (report.readsFiles) return build((use) => pool.store.read(use));
    const buildOnOneLease = (): Promise<Answer | undefined> =>
      pool.store.readMany(async (withDatabase, info) => {
        // A process with another config file may have rebuilt the analysis, or copied other labels, since the sync.
        const outdated =
          (info.analysis !== analysisKey(pool.ingest.config) && !pending.length) || isOfAnotherFile(info, labels);
        return outdated && attempt < CONFIG_RETRIES ? undefined : build(withDatabase);
      });
    const question = [report.name, values, asker.audience, pending, analysisKey(pool.ingest.config), labels];
    const built = await (asker.recent?.get(pool.store.version, question, buildOnOneLease) ?? buildOnOneLease());
    if (built) return built;
  }
}
