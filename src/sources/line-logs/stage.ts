// Reads a batch of logs of JSON lines into a temporary view. Each log is read the quickest way that is exact for it:
// small ones in bundles, others where they lie, and those that DuckDB rejects through a repaired copy.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../base/error.js';
import { MIB } from '../../base/limits.js';
import { bytesOf, chunksOf } from '../chunks.js';
import { isCompressed, readStretch, unpackTo } from '../containers.js';
import { pathOf } from '../files.js';
import type { StagedUnit, Unit, Workspace } from '../source.js';
import { SMALL_LOG_BYTES, writeBundle } from './bundle.js';
import type { LineFormat } from './format.js';
import { isBlank, readLines } from './lines.js';
import { failedUnit, repairLog } from './repair.js';
import { type Extent, LineTable } from './table.js';

interface Log {
  runId: string;
  unit: Unit;
  /** The plain file that holds its lines: the log itself, or an unpacked copy. */
  path: string;
  staged: StagedUnit;
  extent?: Extent;
}

/** How much is read between two reports of progress, and read again when a log in it is bad. */
const CHUNK_BYTES = 256 * MIB;
const BUNDLE_BYTES = 24 * MIB;
const FEWEST_TO_BUNDLE = 8;
/** After this many bad logs in a chunk, the rest of it is checked line by line too. */
const MAX_FAILURES = 6;

/**
 * Whether one thread of DuckDB reads all of a log. A last line with no line break may go to another. A log that has
 * changed since it was listed is loaded again anyway.
 */
function isOnePiece({ unit, path }: Log): boolean {
  try {
    return unit.size < 4 * MIB && !isCompressed(unit.name) && readStretch(path, unit.size - 1, 1).toString() === '\n';
  } catch {
    return false;
  }
}

/**
 * Makes the view that `format` names: the format's columns for each good line, with its run_id, episode_index and seq,
 * and as `log` the position of its unit among `units`. If no unit has any line, there is no view and `empty` is set.
 */
export async function stageLines(
  units: { runId: string; unit: Unit }[],
  format: LineFormat,
  workspace: Workspace,
): Promise<{ units: StagedUnit[]; empty: boolean }> {
  const logs = units.map(({ runId, unit }): Log => {
    return {
      runId,
      unit,
      path: pathOf(unit),
      staged: { verdict: 'read', problems: [], lineOf: lineFinder(unit, workspace) },
    };
  });
  const table = new LineTable(workspace, format);
  const small = logs.filter(({ unit }) => unit.size < SMALL_LOG_BYTES && !isCompressed(unit.name));
  if (small.length >= FEWEST_TO_BUNDLE) await readBundled(small, table, workspace);

  const rest = logs.filter((log) => !log.extent && log.unit.size > 0);
  const compressed = rest.filter(({ unit }) => isCompressed(unit.name));
  const plain = rest.filter(({ unit }) => !isCompressed(unit.name));
  for (const chunk of [...chunksOf(plain, CHUNK_BYTES), ...chunksOf(compressed, BUNDLE_BYTES)]) {
    const copies = await unpack(chunk, workspace.scratch);
    const readable = chunk.filter((log) => log.staged.verdict === 'read');
    await readDirectly(readable, table);
    copies.push(
      ...(await readRepaired(
        readable.filter((log) => !log.extent),
        table,
        format,
        workspace.scratch,
      )),
    );
    for (const copy of copies) rmSync(copy, { force: true });
    workspace.progress(bytesOf(chunk));
  }
  if (table.exists) await createView(logs, table, format, workspace);
  return { units: logs.map((log) => log.staged), empty: !table.exists };
}

/** The next bundle is written while DuckDB reads the one before. A bundle with a bad or blank line is passed over. */
async function readBundled(logs: Log[], table: LineTable, workspace: Workspace): Promise<void> {
  async function read(chunk: Log[], counts: number[], bundle: string): Promise<void> {
    const extents = await table.addBundle(bundle, counts).catch(() => []);
    rmSync(bundle);
    for (const [at, log] of chunk.entries()) log.extent = extents[at];
    workspace.progress(bytesOf(chunk.filter((log) => log.extent)));
  }

  let reading: Promise<void> | undefined;
  for (const [at, chunk] of [...chunksOf(logs, BUNDLE_BYTES)].entries()) {
    const bundle = join(workspace.scratch, `bundle-${at}.jsonl`);
    const paths = chunk.map((log) => log.path);
    const [counts] = await Promise.all([writeBundle(paths, bundle), reading]);
    reading = read(chunk, counts, bundle);
  }
  await reading;
}

/** Points each compressed log at an unpacked copy, and gives the copies' paths. */
async function unpack(logs: Log[], scratch: string): Promise<string[]> {
  const copies: string[] = [];
  for (const log of logs.filter(({ unit }) => isCompressed(unit.name))) {
    log.path = join(scratch, `unpacked-${copies.length}.jsonl`);
    copies.push(log.path);
    await unpackTo(pathOf(log.unit), log.path).catch((error) => {
      log.staged = failedUnit(pathOf(log.unit), error);
    });
  }
  return copies;
}

/** DuckDB reads strictly here, so that nothing wrong passes as NULL. A log that it rejects is left without an extent. */
async function readDirectly(logs: Log[], table: LineTable): Promise<void> {
  let rest = logs;
  for (let failures = 0; rest.length && failures < MAX_FAILURES; failures++) {
    try {
      const paths = rest.map((log) => log.path);
      const extents = await (rest.every(isOnePiece) ? table.addInAnyOrder(paths) : table.add(paths));
      for (const [at, log] of rest.entries()) log.extent = extents[at];
      return;
    } catch (error) {
      const unnamed = rest.filter((log) => !messageOf(error).includes(log.path));
      rest = unnamed.length < rest.length ? unnamed : [];
    }
  }
}

/** Gives the paths of the copies that it made. */
async function readRepaired(logs: Log[], table: LineTable, format: LineFormat, scratch: string): Promise<string[]> {
  const copies = logs.map((log, at) => ({ log, copy: join(scratch, `repaired-${at}.jsonl`) }));
  for (const { log, copy } of copies) Object.assign(log.staged, repairLog(pathOf(log.unit), log.path, copy, format));
  const readable = copies.filter(({ log }) => log.staged.verdict === 'read');
  const extents = readable.length
    ? await table.add(
        readable.map(({ copy }) => copy),
        true,
      )
    : [];
  for (const [at, { log }] of readable.entries()) log.extent = extents[at];
  return copies.map(({ copy }) => copy);
}

async function createView(logs: Log[], table: LineTable, { view }: LineFormat, workspace: Workspace): Promise<void> {
  await workspace.run(`CREATE OR REPLACE TEMP TABLE ${view}_logs (
    log INTEGER, run_id VARCHAR, episode_index INTEGER, file INTEGER, first_row BIGINT
  )`);
  await workspace.insert(
    `${view}_logs`,
    logs.flatMap(({ runId, unit, extent }, log) =>
      extent
        ? [
            {
              log,
              run_id: runId,
              episode_index: unit.episode,
              ...extent,
            },
          ]
        : [],
    ),
  );
  await workspace.run(`
    CREATE OR REPLACE TEMP VIEW ${view} AS
    SELECT log, run_id, episode_index, (line.rowid - first_row)::INTEGER AS seq, line.* EXCLUDE (file)
    FROM ${table.name} line JOIN ${view}_logs USING (file)
    WHERE ${table.hasRequiredField}`);
}

/** Blank lines have no seq, so the two numberings are matched by reading the log again, once and only on demand. */
function lineFinder(unit: Unit, { scratch }: Workspace): StagedUnit['lineOf'] {
  let numbers: Promise<number[]> | undefined;
  async function numberLines(): Promise<number[]> {
    const path = isCompressed(unit.name) ? join(scratch, 'numbered.jsonl') : pathOf(unit);
    if (isCompressed(unit.name)) await unpackTo(pathOf(unit), path);
    const found: number[] = [];
    for (const line of readLines(path)) if (!isBlank(line.bytes.toString())) found.push(line.number);
    return found;
  }
  return async (seq) => {
    numbers ??= numberLines().catch(() => []);
    return (await numbers)[seq] ?? null;
  };
}
