// What the benchmark asks of each report, through every interface.
import type { BenchPool } from './pools.js';

export interface Request {
  label: string;
  report: string;
  /** In the order of the command's arguments. */
  args: Record<string, string>;
  options: Record<string, string>;
  scope: 'one run' | 'pool';
}

const GRAPHS: Record<string, string> = { harness: 'claude-sdk', harbor: 'terminus-2', 'inspect-agents': 'library' };

/** `turn` picks other runs each time, so that no answer is asked for twice. */
export function requestsOn({ name, runs }: BenchPool, turn = 0): Request[] {
  const [run = '', b = ''] = [0, 1].map((ahead) => runs[(turn * 7 + ahead) % runs.length]);
  const one = (report: string, args = {}, options = {}): Request => ({
    label: `${report} RUN`,
    report,
    args: { run, ...args },
    options,
    scope: 'one run',
  });
  const all = (report: string, args = {}, options = {}): Request => ({
    label: report,
    report,
    args,
    options,
    scope: 'pool',
  });
  return [
    ...['failures', 'cost', 'episodes', 'latency', 'errors', 'graph', 'subset', 'check'].map((report) => one(report)),
    one('transcript', { episode: '3' }),
    one('trace', { episode: '3' }),
    one('firing', { episode: '3', seq: '1' }),
    one('frames', { episode: '3' }),
    { ...one('compare'), label: 'compare A B', args: { a: run, b } },
    { ...one('search'), label: 'search --run', args: { text: 'forklift' }, options: { run } },
    ...['runs', 'failures', 'cost', 'episodes', 'latency', 'errors', 'board', 'labels', 'doctor', 'disk'].map(
      (report) => all(report),
    ),
    { ...all('matrix', { run: `${run.slice(0, 7)}*` }), label: 'matrix GLOB' },
    all('history', { graph: GRAPHS[name] ?? 'picker_1' }),
    all('sql', { sql: 'SELECT outcome, count(*) FROM episode_outcomes GROUP BY ALL' }),
    all('query', { name: 'latency/slowest' }),
  ];
}
