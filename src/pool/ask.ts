// Answers one report: resolve its runs, bring them up to date, build it, and say what may be missing.
import { analysisKey } from '../analysis/derive.js';
import type { Answer, Row } from '../answer/answer.js';
import { plural } from '../answer/cells.js';
import { RunlensError } from '../error.js';
import type { Run } from '../ingest/identify.js';
import type { SyncOptions, SyncResult } from '../ingest/ingest.js';
import { type Query, runList } from '../packs.js';
import { FILTERS, readValues } from '../reports/params.js';
import type { Context, Report } from '../reports/report.js';
import { namesLatest, resolveRuns } from '../reports/resolve.js';
import { sqlError, type UserSlice } from '../sql/session.js';
import type { Bindings } from '../store/database.js';
import { type Borrow, Queries } from './context.js';
import { WAY_OUT } from './locate.js';
import type { Pool } from './pool.js';
import type { RecentAnswers } from './recent.js';

export interface AskOptions {
  /** A `program` gets every row. A `reader` gets what fits a screen, and a `viewer` gets charts too. */
  audience?: 'program' | 'reader' | 'viewer';
}

/** What differs between interfaces. */
export interface Manner extends AskOptions {
  /** How a parameter's name is written in an error. */
  spell?: (name: string) => string;
  /** In place of the pool's own sync. */
  sync?: (options: SyncOptions) => Promise<SyncResult>;
  recent?: RecentAnswers;
  /** In place of unconfined SQL. */
  runSql?: (sql: string, bindings: Bindings, offset: number, limit: number) => Promise<UserSlice>;
}

const CONFIG_RETRIES = 5;

type Values = Record<string, unknown>;

export async function ask(pool: Pool, report: Report, given: Values, manner: Manner): Promise<Answer> {
  const values = readValues(report.params, given, manner.spell ?? ((name) => name));
  await pool.reloadConfig();
  const sync = (scope?: SyncOptions['scope']): Promise<SyncResult> =>
    (manner.sync ?? ((options) => pool.ingest.sync(options)))({ scope, impatient: true });
  let survey = await pool.ingest.survey();
  if (!survey.runs.length && !report.runless) {
    const cause = survey.discovery.problems.map(({ path, message }) => ` ${path} ${message}.`).join('');
    throw new RunlensError(`No runs in ${pool.locations.join(' or ')}.${cause} ${WAY_OUT}`, 'not-found');
  }

  const naming = Object.entries(report.params).filter(([name, { type }]) => type.startsWith('run') && values[name]);
  if (naming.some(([name]) => namesLatest(String(values[name])))) {
    await sync((runs) => runs.filter((run) => !run.stored));
    survey = await pool.ingest.survey();
  }
  const named = naming.flatMap(([name, { type }]): Run[] => {
    const runs = resolveRuns(String(values[name]), survey.runs);
    if (type === 'run' && runs.length > 1)
      throw new RunlensError(`${report.name} takes one run, not several.`, 'usage');
    values[name] = type === 'run' ? runs[0]?.id : runs.map(({ id }) => id);
    return runs;
  });
  const ids = [...new Set(named.map(({ id }) => id))];
  const scope = ids.length ? (runs: Run[]): Run[] => runs.filter(({ id }) => ids.includes(id)) : undefined;

  for (let attempt = 0; ; attempt++) {
    const { pending } = await sync(scope);
    survey = await pool.ingest.survey();
    const build = (borrow: Borrow): Promise<Answer> =>
      answer(pool, report, values, manner, { borrow, ids, pending, survey });
    if (report.outward) return build((use) => pool.store.read(use));
    const buildOnOneLease = (): Promise<Answer | undefined> =>
      pool.store.read(async (db, info) => {
        // A process with another config file may have rebuilt the analysis since the sync.
        const outdated = info.analysis !== analysisKey(pool.ingest.config) && !pending.length;
        return outdated && attempt < CONFIG_RETRIES ? undefined : build((use) => use(db));
      });
    const question = [report.name, values, manner.audience, pending, analysisKey(pool.ingest.config)];
    const built = await (manner.recent?.get(pool.store.version, question, buildOnOneLease) ?? buildOnOneLease());
    if (built) return built;
  }
}

interface Setting {
  borrow: Borrow;
  /** The runs that the parameters name. */
  ids: string[];
  pending: string[];
  survey: Context['survey'];
}

async function answer(pool: Pool, report: Report, values: Values, manner: Manner, setting: Setting): Promise<Answer> {
  const complete = (manner.audience ?? 'program') === 'program';
  const queries = new Queries(setting.borrow, values, complete);
  const run_id = setting.ids.length ? runList(setting.ids) : null;
  const filtered = Object.keys(FILTERS).some((name) => values[name] !== undefined);
  const matching = filtered ? await queries.rows('runs/matching', { ...(values as Bindings), run_id }) : undefined;
  const selection = matching ? runList(matching.map((row) => String(row.run_id))) : run_id;

  async function userSql(query: Query, bindings: Bindings, usualLimit: number): ReturnType<Context['userSql']> {
    const { offset, limit } = queries.window(complete ? Infinity : usualLimit);
    const run = manner.runSql ?? ((...request) => pool.withSession((session) => session.slice(...request)));
    queries.used.push({ name: query.name, sql: query.sql, bindings });
    try {
      return { ...(await run(query.sql, bindings, offset, limit)), offset };
    } catch (error) {
      throw sqlError(error, query.path, query.sql);
    }
  }

  const { rows, row, page, window } = queries;
  const about = { store: pool.storePath, locations: pool.locations, config: pool.configPath ?? null };
  const visual = manner.audience === 'viewer';
  const context = {
    rows,
    row,
    page,
    window,
    userSql,
    selection,
    complete,
    visual,
    about,
    survey: setting.survey,
    catalogue: () => pool.catalogue(),
  };
  const draft = await report.build(context, values);
  const gaps =
    report.name === 'doctor' ? {} : await new Queries(setting.borrow).row('store/gaps', { run_id: selection });
  return {
    ...draft,
    report: report.name,
    queries: queries.used,
    warnings: [...warningsOf(gaps, setting.pending, pool.store.holder), ...(draft.warnings ?? [])],
  };
}

function warningsOf({ problems, example, missing_runs }: Row, pending: string[], holder: string | undefined): string[] {
  return [
    pending.length && `Partial: ${plural(pending.length, 'run')} still being loaded.`,
    problems &&
      `Some data is missing: ${plural(problems, 'problem')} in reading the files, as in ${example}. See runlens doctor.`,
    missing_runs &&
      `The folder of ${plural(missing_runs, 'run')} is gone. The rows are kept, marked missing, until runlens prune.`,
    holder && `${holder} has the store open, so it is behind. This answer is up to date, from a temporary copy.`,
  ].filter((warning) => typeof warning === 'string');
}
