// Cold ingest against DuckDB's one-line load.
import { statSync } from 'node:fs';
import { assertTotals, CLI, judged, node, printTable, seconds, sideBySide, type Timing, times } from './measure.js';
import { type BenchPool, poolOf, removeStore, WORK, warm } from './pools.js';

const MAX_MEGABYTES = 500;

function coldIngest(pool: BenchPool): Timing {
  removeStore(pool.db);
  const timing = node(['-r', './bench/peak.cjs', CLI, 'ingest', ...pool.where]);
  assertTotals(pool.where, pool.totals);
  return timing;
}

function oneLine({ folder }: BenchPool): Timing {
  removeStore(`${WORK}/one-line.duckdb`);
  return node(['-r', './bench/peak.cjs', 'bench/baselines/one-line.mjs', folder, `${WORK}/one-line.duckdb`]);
}

const memory = ({ megabytes }: Timing): string => judged(`${megabytes.toFixed(0)} MB`, megabytes <= MAX_MEGABYTES);

export function benchIngest(): void {
  const shapes = [
    ['heavy', 5, 2.5],
    ['light', 5, 1],
    ['deep', 3, 0],
    ['wide', 1, 0],
  ] as const;
  const rows = shapes.map(([name, rounds, target]) => {
    const pool = poolOf(name);
    const bytes = warm(pool);
    const { ours, theirs } = sideBySide(rounds, { ours: () => coldIngest(pool), theirs: () => oneLine(pool) });
    const share = statSync(pool.db).size / bytes;
    return [
      `${name}, ${(bytes / 1e9).toFixed(2)} GB`,
      seconds(ours.ms),
      seconds(theirs.ms),
      judged(times(theirs.ms / ours.ms), theirs.ms / ours.ms >= target),
      target ? times(target) : '',
      memory(ours),
      judged(`${(100 * share).toFixed(1)}%`, name !== 'heavy' || share <= 0.02),
    ];
  });
  printTable(
    'Cold ingest',
    ['Pool', 'runlens', 'One-line load', 'As fast', 'Target', 'Peak memory', 'Store ÷ logs'],
    rows,
  );
}

export function benchScale(): void {
  const [one, ten] = (['heavy', 'heavy10'] as const).map((name) => {
    const pool = poolOf(name);
    warm(pool);
    return sideBySide(3, { ours: () => coldIngest(pool) }).ours;
  }) as [Timing, Timing];
  printTable(
    'Ten times the size',
    ['Pool', 'Cold ingest', 'Growth (target 12×)', 'Peak memory'],
    [
      ['heavy', seconds(one.ms), '', memory(one)],
      ['heavy × 10', seconds(ten.ms), judged(times(ten.ms / one.ms), ten.ms / one.ms <= 12), memory(ten)],
    ],
  );
}
