// The benchmark's pools, generated once and kept in the temporary folder.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Totals } from './synthetic/log.js';
import { SHAPES, writeShape } from './synthetic/shapes.js';

export const WORK: string = join(tmpdir(), 'runlens-bench');

export interface BenchPool {
  name: string;
  folder: string;
  db: string;
  totals: Totals;
  /** The options that point runlens at it. */
  where: string[];
  runs: string[];
}

export function poolOf(name: keyof typeof SHAPES): BenchPool {
  const [folder, db, note] = [join(WORK, name), join(WORK, `${name}.duckdb`), join(WORK, `${name}.json`)];
  const kept = existsSync(note) ? JSON.parse(readFileSync(note, 'utf8')) : undefined;
  if (JSON.stringify(kept?.shape) !== JSON.stringify(SHAPES[name])) {
    console.error(`Generating ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    writeFileSync(note, JSON.stringify({ shape: SHAPES[name], totals: writeShape(folder, SHAPES[name]) }));
    execSync('sync');
  }
  const { totals } = JSON.parse(readFileSync(note, 'utf8'));
  return { name, folder, db, totals, where: ['--runs', folder, '--db', db], runs: readdirSync(folder).sort() };
}

/** Reads every file, so that the page cache is warm, and gives the bytes of the logs. */
export const warm = ({ folder }: BenchPool): number =>
  Number(
    execSync(
      `find . -name '*.json' -print0 | xargs -0 -P8 cat > /dev/null; find . -name log.jsonl -print0 | xargs -0 -P8 cat | wc -c`,
      { cwd: folder },
    ),
  );

export function removeStore(db: string): void {
  for (const path of [db, `${db}.wal`]) rmSync(path, { force: true });
}
