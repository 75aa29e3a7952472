// Reads a batch of logs into the loader's own table `staged`. The store is not locked meanwhile.
import { join } from 'node:path';
import { messageOf } from '../error.js';
import { MAX_LINE_BYTES, MIB } from '../limits.js';
import { pathOf } from '../sources/files.js';
import { type Database, literalGlob } from '../store/database.js';
import { type LogLine, type Stretch, splitAttempts } from './attempts.js';
import type { LogTask } from './plan.js';
import { type Screening, screenLog } from './screen.js';
import stageSql from './stage.sql?raw';

export interface StagedLog extends Screening {
  task: LogTask;
  /** The log's lines are the rows of `staged` whose file is the hash of this path, from `firstRow` on. */
  readFrom: string;
  firstRow: number;
  rows: number;
  /** Set for a log that several attempts may share. */
  stretches?: Stretch[];
}

interface Extent {
  path: string;
  first_row: number;
  last_row: number;
  row_count: number;
  hollow: boolean;
  restarts: boolean;
}

/** DuckDB's default. Logs with longer lines are rare, and take the slow road. */
const USUAL_LINE_BYTES = 16 * MIB;
/** Each failure costs a pass over the batch, so after this many the rest is screened too. */
const MAX_FAILURES = 4;
/**
 * Keeping insertion order doubles the cost of loading many small files. Without it, one thread still reads a small
 * file whole and in order, and `stageLogs` checks that its rows lie together.
 */
const SMALL_FILE_BYTES = 4 * MIB;
const MANY_FILES = 64;

const EXTENTS = `
  SELECT path, first_row, last_row, row_count, hollow, restarts
  FROM (SELECT unnest($paths) AS path) JOIN (
    SELECT
      file, min(rowid) AS first_row, max(rowid) AS last_row, count(*) AS row_count,
      bool_or(node_id IS NULL AND node_type IS NULL) AS hollow,
      max(CASE WHEN step = 0 THEN rowid END) > min(CASE WHEN step > 0 THEN rowid END) AS restarts
    FROM staged GROUP BY file
  ) ON file = hash(path)`;

export async function stageLogs(db: Database, tasks: LogTask[], scratch: string): Promise<StagedLog[]> {
  const logs = tasks.map((task): StagedLog => {
    return { task, readFrom: pathOf(task.file), firstRow: 0, rows: 0, verdict: 'read', problems: [], kept: [] };
  });
  const screened = new Set<StagedLog>();
  const screen = (log: StagedLog): void => {
    log.readFrom = join(scratch, `${screened.size}.jsonl`);
    Object.assign(log, screenLog(log.task, log.readFrom));
    screened.add(log);
  };
  for (const log of logs) if (log.task.source.translator) screen(log);

  for (let failures = 0; ; failures++) {
    const direct = logs.filter((log) => !screened.has(log));
    const copies = [...screened].filter((log) => log.verdict === 'read');
    let suspects: StagedLog[];
    try {
      const extents = await readAll(db, direct, copies, failures > 0);
      const extentsOf = logs.map((log) => [log, extents.get(log.readFrom)] as const);
      suspects = direct.filter((log) => extents.get(log.readFrom)?.hollow ?? log.task.file.size > 0);
      const scattered = [...extents.values()].some((at) => at.last_row - at.first_row + 1 !== at.row_count);
      if (scattered && failures > 0) throw new Error('the lines of a log were read out of order');
      if (!suspects.length && !scattered) {
        for (const [log, extent] of extentsOf) if (extent) await place(db, log, extent);
        return logs;
      }
    } catch (error) {
      if (!direct.length) throw error;
      const named = direct.filter((log) => messageOf(error).includes(log.readFrom));
      suspects = named.length && failures < MAX_FAILURES ? named : direct;
    }
    suspects.forEach(screen);
  }
}

async function readAll(
  db: Database,
  direct: StagedLog[],
  copies: StagedLog[],
  careful: boolean,
): Promise<Map<string, Extent>> {
  const isSmall = (log: StagedLog): boolean => log.task.file.size < SMALL_FILE_BYTES;
  const groups = [direct.filter(isSmall), direct.filter((log) => !isSmall(log)), copies].filter(
    (group) => group.length,
  );
  if (!groups.length) return new Map();
  for (const group of groups) {
    const inOrder = careful || group.length < MANY_FILES || !group.every(isSmall);
    await db.run(`SET preserve_insertion_order = ${inOrder}`);
    await db.run(
      `${group === groups[0] ? 'CREATE OR REPLACE TEMP TABLE staged AS' : 'INSERT INTO staged'}\n${stageSql}`,
      {
        files: group.map((log) => literalGlob(log.readFrom)),
        screened: group === copies,
        max_line: group === copies ? MAX_LINE_BYTES : USUAL_LINE_BYTES,
      },
    );
  }
  await db.run('SET preserve_insertion_order = true');
  const extents = await db.rows<Extent>(EXTENTS, { paths: groups.flat().map((log) => log.readFrom) });
  return new Map(extents.map((extent) => [extent.path, extent]));
}

async function place(db: Database, log: StagedLog, extent: Extent): Promise<void> {
  const { file, stepCounts, closed } = log.task;
  log.firstRow = extent.first_row;
  log.rows = extent.row_count;
  if (file.episode === null || !(extent.restarts || stepCounts.length > 1)) return;
  const lines = await db.rows<LogLine>(
    `SELECT rowid - $first AS seq, step, node_id, epoch_us(ended_at) AS ended, ended - duration_ms * 1000 AS began
     FROM staged WHERE rowid BETWEEN $first AND $last AND coalesce(node_id, node_type) IS NOT NULL ORDER BY rowid`,
    { first: extent.first_row, last: extent.last_row },
  );
  log.stretches = splitAttempts(lines, stepCounts, closed);
}
