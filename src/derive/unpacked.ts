// Gives SQL the text of the files that only their source can unpack.
import { type DuckDBListValue, DuckDBTableFunction, INTEGER, LIST, VARCHAR } from '@duckdb/node-api';
import { groupBy } from '../base/collections.js';
import { wellFormedJson } from '../base/json.js';
import { MIB } from '../base/limits.js';
import { pathOf } from '../sources/files.js';
import { sourceNamed } from '../sources/listing.js';
import type { UnpackedText } from '../sources/source.js';
import type { Database } from '../store/database.js';

export const UNPACKED = 'unpacked:';

/** Stands in a list of log paths for all the units of a place. With a line added, it stands for the unit of that name. */
export const unpackedReference = (layout: string, place: string): string => `${UNPACKED}${layout}\n${place}`;

type UnpackedLine = [path: string, seq: number, line: string];

/** The source, the place and the unit that a reference stands for. Undefined for a log that DuckDB reads by itself. */
function unitOf(reference: string): { text: UnpackedText; folder: string; name?: string } | undefined {
  if (!reference.startsWith(UNPACKED)) return undefined;
  const [layout, folder = '', ...name] = reference.slice(UNPACKED.length).split('\n');
  const text = sourceNamed(layout)?.text;
  return text && 'unpack' in text ? { text, folder, name: name.length ? name.join('\n') : undefined } : undefined;
}

/** False only where a unit's own bytes show that its text has no such word. */
export function mayHold(reference: string, word: RegExp): boolean {
  const unit = unitOf(reference);
  if (unit?.name === undefined) return true;
  try {
    return unit.text.contents(unit.folder, unit.name).some((bytes) => word.test(bytes.toString('latin1')));
  } catch {
    return true;
  }
}

function* unpackedLines(references: string[], allowed?: ReadonlySet<string>): Generator<UnpackedLine> {
  const wanted = references.flatMap((reference) => unitOf(reference) ?? []);
  for (const [folder, units] of groupBy(wanted, (unit) => unit.folder)) {
    if (allowed?.has(folder) === false) continue;
    const names = units.flatMap(({ name }) => name ?? []);
    for (const firing of units[0]?.text.unpack(folder, names.length < units.length ? undefined : names) ?? []) {
      yield [
        pathOf({ folder, name: firing.name }),
        firing.seq,
        wellFormedJson({ inputs: {}, outputs: {}, inner_log: [], ...firing.text }),
      ];
    }
  }
}

const CHUNK = { rows: 2048, characters: 8 * MIB };

/**
 * Gives a database the function that reads files which only their source can unpack. Other DuckDB clients lack it.
 * With `allowed`, it opens no place but those.
 */
export async function addUnpacker(db: Database, allowed?: ReadonlySet<string>): Promise<void> {
  db.connection.registerTableFunction(
    DuckDBTableFunction.create({
      name: 'runlens_unpack',
      parameterTypes: [LIST(VARCHAR)],
      bindFunction(info) {
        info.addResultColumn('path', VARCHAR);
        info.addResultColumn('seq', INTEGER);
        info.addResultColumn('line', VARCHAR);
        info.setBindData([...((info.getParameter(0) as DuckDBListValue | null)?.items ?? [])]);
      },
      initFunction: (info) => info.setInitData(unpackedLines(info.bindData as string[], allowed)),
      mainFunction(info, output) {
        const [lines, rows]: [Generator<UnpackedLine>, UnpackedLine[]] = [info.initData as Generator<UnpackedLine>, []];
        for (let size = 0; rows.length < CHUNK.rows && size < CHUNK.characters; ) {
          const { done, value } = lines.next();
          if (done) break;
          rows.push(value);
          size += value[2].length;
        }
        output.rowCount = 0;
        if (rows.length) output.setRows(rows);
      },
    }),
  );
  await useUnpacker(db);
}

/** Has one connection's queries call that function. */
export const useUnpacker = (db: Database): Promise<void> =>
  db.run('CREATE TEMP MACRO unpacked_lines(paths) AS TABLE FROM runlens_unpack(paths)');
