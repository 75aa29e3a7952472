// A log's lines keep their order, however DuckDB's threads divide the reading.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceIn } from '../src/ingest/load.js';
import { stageLines } from '../src/sources/line-logs/stage.js';
import { Database } from '../src/store/database.js';
import { put } from './support/fixture.js';
import { atEnd, tempFolder } from './support/folders.js';

const FORMAT = { view: 'lines', fields: { n: 'INTEGER' }, columns: 'n', required: ['n'], noun: 'a line' };

// The threads race, and a wrong order shows in only a few readings of a hundred.
test('a last line with no line break stays the last', async () => {
  const [folder, db] = [tempFolder(), await Database.open({ threads: '8' })];
  atEnd(() => db.close());
  const units = ['a', 'b', 'c', 'd', 'e'].map((name, episode) => {
    const { size } = statSync(put(join(folder, name), '{"n": 0}\n{"n": 1}'));
    return { runId: 'run', unit: { folder, name, episode, size } };
  });
  const workspace = workspaceIn(db, tempFolder(), () => {});
  for (let round = 0; round < 150; round++) {
    await stageLines(units, FORMAT, workspace);
    expect(await db.rows('SELECT count(*) AS in_place FROM lines WHERE n = seq')).toEqual([{ in_place: 10 }]);
  }
});
