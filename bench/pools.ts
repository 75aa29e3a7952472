// The benchmark's pools, generated once and kept in the temporary folder.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { CLI, node } from './measure.js';
import { writeHarborPool } from './synthetic/harbor.js';
import { writeHarnessPool } from './synthetic/harness.js';
import { INSPECT_SHAPES, writeInspectShape } from './synthetic/inspect-shapes.js';
import type { Totals } from './synthetic/log.js';
import { SHAPES, writeShape } from './synthetic/shapes.js';

export const WORK: string = join(tmpdir(), 'runlens-bench');

export interface BenchPool {
  name: string;
  folder: string;
  db: string;
  /** What its writer counted. */
  totals: Partial<Totals & { episodes: number }>;
  /** The options that point runlens at it. */
  where: string[];
  runs: string[];
}

/** Writes a pool unless it is there already in this shape. */
function generated<Shape>(
  name: string,
  shape: Shape,
  write: (folder: string, shape: Shape) => BenchPool['totals'],
): BenchPool {
  const [folder, db, note] = [join(WORK, name), join(WORK, `${name}.duckdb`), join(WORK, `${name}.json`)];
  const kept = existsSync(note) ? JSON.parse(readFileSync(note, 'utf8')) : undefined;
  if (JSON.stringify(kept?.shape) !== JSON.stringify(shape)) {
    console.error(`Generating ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    writeFileSync(note, JSON.stringify({ shape, totals: write(folder, shape) }));
    execSync('sync');
  }
  const { totals } = JSON.parse(readFileSync(note, 'utf8'));
  const runs = readdirSync(folder).map((entry) => basename(entry, '.eval'));
  return { name, folder, db, totals, where: ['--runs', folder, '--db', db], runs: runs.sort() };
}

export const poolOf = (name: keyof typeof SHAPES): BenchPool => generated(name, SHAPES[name], writeShape);

export const harnessPool = (): BenchPool =>
  generated('harness', { runs: 100, episodes: 100, turns: [10, 50] }, writeHarnessPool);

export const harborPool = (): BenchPool =>
  generated('harbor', { jobs: 6, tasks: 89, attempts: 5, turns: 50 }, writeHarborPool);

export const inspectPool = (name: keyof typeof INSPECT_SHAPES): BenchPool =>
  generated(`inspect-${name}`, INSPECT_SHAPES[name], writeInspectShape);

/** The pools that reports are timed on: a small one, and a large one of each shape and source. */
export const reportPools = (): BenchPool[] => [
  ...(['small', 'wide', 'deep'] as const).map(poolOf),
  harnessPool(),
  inspectPool('agents'),
  harborPool(),
];

/** Reads every file but the images, so that the page cache is warm, and gives their bytes. */
export const warm = ({ folder }: BenchPool): number =>
  Number(execSync(`find . -type f ! -name '*.png' -print0 | xargs -0 -P8 cat | wc -c`, { cwd: folder }));

/** Loads a pool, with its files in the page cache. */
export function ready(pool: BenchPool): BenchPool {
  warm(pool);
  node([CLI, 'ingest', ...pool.where]);
  return pool;
}

export function removeStore(db: string): void {
  for (const path of [db, `${db}.wal`]) rmSync(path, { force: true });
}
