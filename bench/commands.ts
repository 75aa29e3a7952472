// Warm commands against the floor, and search against the Python loop.
import { rmSync } from 'node:fs';
import { CLI, judged, node, printTable, seconds, sideBySide, type Timing, timed, times } from './measure.js';
import { type BenchPool, poolOf, ready, reportPools, WORK } from './pools.js';
import { type Request, requestsOn } from './requests.js';

const ROUNDS = 3;

function targetOf(pool: string, { report, scope }: Request): number {
  if (report === 'report' || report === 'search') return 3;
  if (scope === 'one run') return 1.6;
  return pool === 'wide' ? 3.5 : Infinity;
}

function commandsOn(pool: BenchPool): [Request, string[]][] {
  const lines = requestsOn(pool).map((request): [Request, string[]] => {
    const options = Object.entries(request.options).flatMap(([name, value]) => [`--${name}`, value]);
    return [request, [request.report, ...Object.values(request.args), ...options]];
  });
  const writing = (report: string, out: string): [Request, string[]] => [
    { label: `${report} RUN`, report, args: {}, options: {}, scope: 'one run' },
    [report, pool.runs[0] ?? '', '--out', `${WORK}/out/${out}`],
  ];
  const keeping = (report: string): [Request, string[]] => [
    { label: report, report, args: {}, options: {}, scope: 'pool' },
    [report],
  ];
  const labelling: [Request, string[]] = [
    { label: 'label RUN', report: 'label', args: {}, options: {}, scope: 'one run' },
    ['label', pool.runs[0] ?? '', '3', 'wrong-aisle'],
  ];
  return [...lines, labelling, keeping('ingest'), writing('report', 'run.html'), writing('export', pool.name)];
}

export function benchCommands(): void {
  rmSync(`${WORK}/out`, { recursive: true, force: true });
  const pools = reportPools();
  const floors: number[] = [];
  const columns = pools.map((pool) => {
    return commandsOn(ready(pool)).map(([request, args]) => {
      const { ours, floor } = sideBySide(ROUNDS, {
        ours: () => node([CLI, ...args, ...pool.where], request.report === 'check' ? [0, 1] : [0]),
        floor: () => node(['bench/baselines/floor.mjs']),
      });
      floors.push(floor.ms);
      return judged(times(ours.ms / floor.ms), ours.ms / floor.ms <= targetOf(pool.name, request));
    });
  });
  const labels = commandsOn(pools[0] as BenchPool).map(([{ label }]) => `\`${label}\``);
  const floor = seconds(floors.reduce((a, b) => a + b) / floors.length);
  printTable(
    `Warm commands, as multiples of the floor (${floor})`,
    ['Command', ...pools.map(({ name }) => name)],
    labels.map((label, at) => [label, ...columns.map((column) => column[at] ?? '')]),
  );
}

export function benchSearch(): void {
  const pool = ready(poolOf('heavy'));
  const search =
    (...args: string[]) =>
    (): Timing =>
      node([CLI, 'search', ...args, ...pool.where]);
  const { python, ...searches } = sideBySide(3, {
    python: () => timed('python3', ['bench/baselines/loop.py', pool.folder]),
    'A text that is nowhere': search('purple elephant'),
    'A rare text': search('not sure which', '--limit', '0'),
    'A common text, first page': search('forklift'),
    '`--key`': search('--key', 'fallback'),
  });
  const rows = Object.entries(searches).map(([name, { ms }]) => [
    name,
    seconds(ms),
    judged(times(python.ms / ms), python.ms / ms >= 4),
  ]);
  printTable(
    `Search over all of heavy, against the Python loop (${seconds(python.ms)})`,
    ['Search', 'Time', 'As fast (target 4×)'],
    rows,
  );
}
