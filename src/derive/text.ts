// Lets SQL read each source's text where it lies: the macros of payloads.sql, completed with the sources' own parts.
import { crc32 } from 'node:zlib';
import { MAX_LINE_BYTES } from '../base/limits.js';
import { packagePath } from '../base/package.js';
import { GLOB_SPECIALS, literalGlob, quote } from '../base/quoting.js';
import { SOURCES } from '../sources/index.js';
import type { InPlaceText } from '../sources/source.js';
import type { Database } from '../store/database.js';
import { type StoreInfo, setInfo } from '../store/format.js';
import patterns from './patterns.sql?raw';
import payloads from './payloads.sql?raw';
import { UNPACKED } from './unpacked.js';

/** DuckDB's readers refuse an empty list of files, so this empty file stands in for one. */
export const NO_LINES: string = packagePath('queries/no-lines.jsonl');

function byLayout(part: 'lineSql' | 'messagesSql', otherwise: string): string {
  const cases = SOURCES.flatMap(({ layout, text }) => {
    const sql = (text as Partial<InPlaceText>)[part];
    return sql ? [`WHEN ${quote(layout)} THEN (\n${sql})`] : [];
  });
  return `CASE layout ${cases.join('\n')} ELSE ${otherwise} END`;
}

const FILLINGS: Record<string, string> = {
  NO_LINES: quote(literalGlob(NO_LINES)),
  UNPACKED: quote(UNPACKED),
  MAX_LINE_BYTES: String(MAX_LINE_BYTES),
  GLOB_SPECIALS: quote(GLOB_SPECIALS),
  LINE_OF_SOURCE: byLayout('lineSql', 'raw'),
  MESSAGES_OF_SOURCE: byLayout(
    'messagesSql',
    `from_json(ports[4], '[{"role": "VARCHAR", "kind": "VARCHAR", "text": "VARCHAR"}]')`,
  ),
};

export const TEXT_MACROS: string = patterns + payloads.replace(/<<(\w+)>>/g, (_, name) => FILLINGS[name] as string);

/** A file reader's argument must be a constant, so payloads() finds a run's logs in a macro and not in a table. */
export async function defineLogPatterns(db: Database, info: StoreInfo, rebuild: boolean): Promise<void> {
  const [{ patterns } = { patterns: '' }] = await db.rows<{ patterns: string }>(
    `SELECT coalesce(to_json(map_from_entries(list((run_id, if(missing, [], log_patterns)) ORDER BY run_id)))::VARCHAR, '{}') AS patterns
     FROM runs WHERE NOT missing OR run_id IN (SELECT run_id FROM kept_lines)`,
  );
  const key = String(crc32(patterns));
  if (info.log_patterns === key && !rebuild) return;
  await db.run(`
    CREATE OR REPLACE MACRO logs_by_run() AS ${quote(patterns)}::JSON::MAP(VARCHAR, VARCHAR[]);
    CREATE OR REPLACE MACRO log_patterns(run) AS flatten(CASE WHEN run IS NULL THEN map_values(logs_by_run()) ELSE [
      coalesce(logs_by_run()[id], error('Payloads are unavailable: there is no run ' || id || ', or its folder is gone.'))
      FOR id IN list_distinct(run_list(run))
    ] END)`);
  await setInfo(db, { log_patterns: key });
}
