// The store's list of runs: reading it, and renaming, dropping and marking runs in it.
import type { StoredRun } from '../model/pool.js';
import type { EpisodeRecord, Problem } from '../model/records.js';
import type { Database } from '../store/database.js';
import type { StoreInfo } from '../store/format.js';
import { insertRows } from '../store/insert.js';
import { Results } from './identity/results.js';

export interface Ledger {
  info: StoreInfo;
  runs: StoredRun[];
  /** The paths of the problems that belong to no run. */
  problemPaths: string[];
}

/** Changes to the list of runs. Runs are named by their ids before any renaming. */
export interface Amendment {
  lost: string[];
  dropped: string[];
  renamed: { from: string; to: string }[];
}

export const EMPTY_LEDGER: Ledger = { info: {}, runs: [], problemPaths: [] };

export async function readLedger(db: Database, info: StoreInfo): Promise<Ledger> {
  // One JSON text leaves DuckDB faster than thousands of rows do.
  const [row] = await db.rows<{ runs: string | null; problemPaths: string[] | null }>(`
    SELECT string_agg(to_json(run)) AS runs, (SELECT list(path ORDER BY path) FROM ingest_problems WHERE run_id IS NULL) AS problemPaths
    FROM (
      SELECT run_origins.*, uid, layout, folders, status, started_at, started_utc, named_episodes, missing FROM runs JOIN run_origins USING (run_id)
    ) run`);
  return { info, runs: JSON.parse(`[${row?.runs ?? ''}]`), problemPaths: row?.problemPaths ?? [] };
}

export async function readResults(db: Database, run_id: string): Promise<Results> {
  const rows = await db.rows<EpisodeRecord & { named_episodes: boolean | null }>(
    `SELECT episode_index, episode_id, e.status, step_count, e.elapsed_sec, metrics, named_episodes
     FROM episodes e JOIN runs USING (run_id) WHERE run_id = $run_id`,
    { run_id },
  );
  return new Results(rows, rows[0]?.named_episodes ?? false);
}

/** Every table whose rows belong to a run, the derived ones included. */
async function runTables(db: Database): Promise<string[]> {
  const tables = await db.rows<{ table_name: string }>(`
    SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() t USING (database_name, schema_name, table_name)
    WHERE database_name = current_database() AND column_name = 'run_id' AND t.comment IS NOT NULL`);
  return tables.map((table) => table.table_name);
}

export async function amendRuns(db: Database, { lost, dropped, renamed }: Amendment): Promise<void> {
  if (lost.length) await db.run('UPDATE runs SET missing = true WHERE among(run_id, $lost)', { lost });
  const [from, to] = [renamed.map((it) => it.from), renamed.map((it) => it.to)];
  for (const table of dropped.length + renamed.length ? await runTables(db) : []) {
    if (dropped.length) await db.run(`DELETE FROM ${table} WHERE among(run_id, $dropped)`, { dropped });
    // One statement renames them all, since two runs may swap names.
    if (renamed.length) {
      await db.run(
        `UPDATE ${table} SET run_id = new_id FROM (SELECT unnest($from) AS old_id, unnest($to) AS new_id) WHERE run_id = old_id`,
        { from, to },
      );
    }
  }
  if (dropped.length)
    await db.run('DELETE FROM graphs WHERE graph_id NOT IN (SELECT graph_id FROM runs WHERE graph_id IS NOT NULL)');
}

export async function setPoolProblems(db: Database, problems: Problem[]): Promise<void> {
  await db.run('DELETE FROM ingest_problems WHERE run_id IS NULL');
  await insertRows(db, 'ingest_problems', problems);
}
