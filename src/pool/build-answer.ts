// Builds a report's answer from a store that is up to date, and says what may be missing from it.

import type { Answer, Row } from '../answer/answer.js';
import { plural } from '../answer/cells.js';
import { listOf } from '../base/json.js';
import { sqlError } from '../base/sql-error.js';
import { MACROS } from '../derive/derive.js';
import { changedRules } from '../derive/rules.js';
import type { SyncOptions, SyncResult } from '../ingest/ingest.js';
import type { Bindings, Query } from '../model/query.js';
import { damageWarnings } from '../reports/label-warnings.js';
import type { Context, Report } from '../reports/report.js';
import { resolveRuns } from '../reports/resolve.js';
import { selectRuns } from '../reports/selection.js';
import { FORMAT_VERSION } from '../store/format.js';
import type { WithDatabase } from '../store/lanes.js';
import type { SqlConsole } from '../user-sql/console.js';
import { namingEpisodes } from './episode-ids.js';
import { PackRunner, type RunSql } from './pack-runner.js';
import type { PoolParts } from './parts.js';
import type { RecentAnswers } from './recent-answers.js';
import { RUN_FILES } from './run-files.js';

export interface AskOptions {
  /** A `program` gets every row. A `reader` gets what fits a screen, and a `viewer` gets charts too. */
  audience?: 'program' | 'reader' | 'viewer';
}

/** What differs between the interfaces that ask for a report. */
export interface Asker extends AskOptions {
  /** How a parameter's name is written in an error. */
  spell?: (name: string) => string;
  /** In place of the pool's own sync. */
  sync?: (options: SyncOptions) => Promise<SyncResult>;
  recent?: RecentAnswers;
  /** In place of unconfined SQL. */
  runSql?: RunSql;
}

export type Values = Record<string, unknown>;

interface Subject {
  withDatabase: WithDatabase;
  /** The runs that the parameters name. */
  ids: string[];
  pending: string[];
  survey: Context['survey'];
  labels: Context['labels'];
}

export async function buildAnswer(
  pool: PoolParts,
  report: Report,
  values: Values,
  asker: Asker,
  subject: Subject,
): Promise<Answer> {
  const complete = (asker.audience ?? 'program') === 'program';
  const queries = new PackRunner(subject.withDatabase, namingEpisodes(subject.survey.runs), values, complete);
  const run_id = subject.ids.length ? subject.ids : null;
  const { selection, warnings } = await selectRuns(queries, report.params, values, run_id);

  async function userSql(query: Query, bindings: Bindings, usualLimit: number): ReturnType<Context['userSql']> {
    const { offset, limit } = queries.window(complete ? Infinity : usualLimit);
    const run =
      asker.runSql ??
      ((...request) => pool.withSession((session) => session.slice(...request), query.poolOnly ? 'pool' : 'own'));
    queries.used.push({ name: query.name, sql: query.sql, bindings });
    try {
      return { ...(await run(query.sql, bindings, offset, limit)), offset };
    } catch (error) {
      throw sqlError(error, query.path, query.sql);
    }
  }

  let ownConsole: SqlConsole | undefined;
  const runConfined: RunSql = async (...request) => {
    ownConsole ??= new (await import('../user-sql/console.js')).SqlConsole(pool.store);
    return ownConsole.slice(...request);
  };

  const { rows, row, page, window } = queries;
  const about = {
    store: pool.store.path,
    locations: pool.locations,
    config: pool.configPath ?? null,
    format_version: FORMAT_VERSION,
  };
  const visual = asker.audience === 'viewer';
  const context = {
    rows,
    confinedRows: queries.rowsThrough.bind(undefined, asker.runSql ?? runConfined),
    row,
    page,
    window,
    userSql,
    selection,
    complete,
    visual,
    about,
    files: RUN_FILES,
    macros: MACROS,
    survey: subject.survey,
    findRuns: (names: string) => resolveRuns(names, subject.survey.runs, pool.ingest.config.groups).map(({ id }) => id),
    labels: subject.labels,
    recordLabels: pool.labels.record.bind(pool.labels),
    catalogue: () => pool.catalogue(),
  };
  const [draft, gaps] = await Promise.all([
    report.build(context, values).finally(() => ownConsole?.close()),
    report.listsGaps ? {} : new PackRunner(subject.withDatabase).row('store/gaps', { run_id: selection }),
  ]);
  return {
    ...draft,
    report: report.name,
    queries: queries.used,
    warnings: [
      ...warningsOf(gaps, subject.pending, pool.store.holder),
      ...configWarnings(pool),
      ...damageWarnings(subject.labels),
      ...warnings,
      ...(draft.warnings ?? []),
    ],
  };
}

/** A config file may lie in a folder far above, so its reader may not know that it is there. */
function configWarnings({ ingest, configPath }: PoolParts): string[] {
  const changes = changedRules(ingest.config);
  return changes.length ? [`${configPath} changes the rules: ${changes.join('; ')}.`] : [];
}

function warningsOf(
  { problems, example, missing_runs, broken_tags }: Row,
  pending: string[],
  holder: string | undefined,
): string[] {
  return [
    pending.length && `Partial: ${plural(pending.length, 'run')} still being loaded.`,
    problems &&
      `Some data is missing: ${plural(problems, 'problem')} in reading the files, as in ${example}. See runlens doctor.`,
    missing_runs &&
      `The files of ${plural(missing_runs, 'run')} are gone. The rows are kept, marked missing, until runlens prune.`,
    ...listOf(broken_tags).map((error) => `A tag is left out: ${error}`),
    holder && `${holder} has the store open, so it is behind. This answer is up to date, from a temporary copy.`,
  ].filter((warning) => typeof warning === 'string');
}
