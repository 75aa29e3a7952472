import { column } from '../answer/answer.js';
import { duration } from '../answer/cells.js';
import { timeChart } from './charts.js';
import { headingOf } from './heading.js';
import { PAGING, SELECTION } from './params.js';
import { defineReport } from './report.js';

export const latency = defineReport({
  name: 'latency',
  summary: 'Where the time goes: each node’s total, median, p95 and slowest firings',
  examples: ['latency latest', 'latency --graph warehouse_picker'],
  params: { ...SELECTION, ...PAGING },

  async build(context) {
    const { title, subtitle, runId } = await headingOf(context);
    const run_id = context.selection;
    const nodes = await context.page('latency/nodes', { run_id }, 30);
    const waits = [column('queue_wait_ms', 'mean wait', 'ms', 4), column('transport_ms', 'mean transport', 'ms', 1)];
    const columns = [
      column('node_id', 'node'),
      column('node_type', 'type', 'text', 3),
      column('firings', 'firings', 'count'),
      column('total_ms', 'total', 'ms'),
      column('share', 'share', 'percent'),
      column('p50_ms', 'median', 'ms'),
      column('p95_ms', 'p95', 'ms'),
      column('max_ms', 'max', 'ms', 2),
      ...waits.filter(({ key }) => nodes.rows.some((row) => row[key] !== null)),
    ];
    return {
      title,
      subtitle,
      blocks: [
        ...timeChart(nodes.rows, (row) => duration(row.total_ms)),
        { kind: 'table', id: 'nodes', columns, ...nodes, empty: 'No node has fired.' },
        {
          kind: 'table',
          id: 'slowest',
          title: 'Slowest firings',
          rows: await context.rows('latency/slowest', { run_id }),
          columns: [
            ...(runId ? [] : [column('run_id', 'run', 'run')]),
            column('episode_index', 'episode', 'episode'),
            column('step', 'step', 'count'),
            column('node_id', 'node'),
            column('duration_ms', 'time', 'ms'),
          ],
        },
      ],
    };
  },
});
