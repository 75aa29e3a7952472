import { type Block, type Column, column, type Row } from '../answer/answer.js';
import { percent, plural, UNKNOWN } from '../answer/cells.js';
import { episodesLink, linked, linkedCharts } from '../answer/links.js';
import { RunlensError } from '../base/error.js';
import { frontierChart } from './board-charts.js';
import { boardFindings, flagsOf } from './board-findings.js';
import { type BoardRow, differencesOf, mixturesOf, nameOf, onlyRow, PREVIOUS, rowsWithValues } from './board-rows.js';
import { argument, FILTERS, PAGING, runs, text } from './params.js';
import { type Context, defineReport } from './report.js';
import { faultsOf, faultWarnings } from './run-faults.js';
import { checkNames, compareValues, names, pageOf, typed } from './run-fields.js';

const WIDEST_GRID = 8;

export const board = defineReport({
  name: 'board',
  summary: 'Groups of runs side by side: success, metrics, cost, and differences from a baseline',
  examples: [
    'board --by model,graph',
    'board 20260915,20260916 --by run --baseline previous --metrics spl',
    'board --by model --format latex',
  ],
  params: {
    run: argument(runs('only these runs')),
    by: names('the run columns or settings to group by (model,graph by default)'),
    metrics: names('also show the means of these metrics', 'names'),
    baseline: text(
      `test each row against this one: its values, a run in it, or "${PREVIOUS}" for the row above`,
      'row',
    ),
    ...FILTERS,
    ...PAGING,
  },
  tool:
    'Use this to rank many runs at once, such as models against agents or the rungs of an ablation. Returns a row ' +
    'for each group with success, cost, its leading cause of failure and, with baseline, a paired test. Read the ' +
    'warnings about what was pooled. Next, call compare on two rows’ runs.',
  alsoLoads: ({ baseline }, _, find) => (baseline ? find(baseline) : []),

  async build(context, { run, by = ['model', 'graph'], metrics = [], baseline, sort }) {
    const { groups, base } = await groupsOf(context, by, baseline);
    if (!groups.length) throw new RunlensError('No run matches. To list them: runlens runs', 'not-found');
    const run_id = groups.flatMap((row) => row.runs);
    const lacking = by.filter((_, at) => groups.every(({ key }) => key[at] === null));
    if (lacking.length) await checkNames(context, run_id, lacking, 'field');
    const unmeasured = metrics.filter((name) => groups.every((row) => row.metrics?.[name] === undefined));
    if (unmeasured.length) await checkNames(context, run_id, unmeasured, 'metric');

    const ordered = baseline === PREVIOUS ? asLadder(groups, run ?? []) : groups;
    const against = ordered.map((row, at) =>
      baseline === PREVIOUS ? ordered[at - 1] : row === base ? undefined : base,
    );
    const contrasts = ordered.map((row, at) => against[at] && { a: against[at].runs, b: row.runs });
    const [differences, mixtures, faults] = await Promise.all([
      baseline ? differencesOf(context, contrasts) : [],
      mixturesOf(
        context,
        ordered.map((row) => row.runs),
      ),
      faultsOf(context, run_id),
    ]);
    // A setting or metric may have the name of one of the board's own fields.
    const free = (name: string, prefix: string): string =>
      name in (groups[0] ?? {}) || name in ADDED ? prefix + name : name;
    const [byKeys, metricKeys] = [by.map((name) => free(name, 'by_')), metrics.map((name) => free(name, 'mean_'))];
    const rows = ordered.map(
      (row, at): BoardRow => ({
        ...Object.fromEntries(byKeys.map((key, place) => [key, typed(row.key[place] ?? null)])),
        ...row,
        ...Object.fromEntries(metricKeys.map((key, place) => [key, row.metrics?.[metrics[place] ?? ''] ?? null])),
        ...(baseline && { baseline: row === base, ...differences[at] }),
        run_list: row.runs.join(),
        mixed: mixtures[at] ?? [],
        flags: flagsOf(row, mixtures[at] ?? []),
      }),
    );

    const columns = [
      ...byKeys.map((key, at) => linked(column(key, by[at] ?? key, 'value'), FAILURES)),
      ...successColumns(rows),
      ...(baseline ? differenceColumns(base ? nameOf(base) : 'the row above') : []),
      ...metricKeys.map((key, at) => column(key, metrics[at] ?? key, 'number')),
      ...costColumns(rows),
      linked(column('leading_cause', 'leading failure', 'cause', 2), FAILURES),
      ...(rows.some((row) => (row.flags as string[]).length) ? [column('flags', 'flags', 'list', 1)] : []),
      ...(by.includes('run') ? [] : [column('runs', 'runs', 'list', 5)]),
    ];
    const clearest = differences.reduce(
      (best, { p_value }, at) => (Number(p_value ?? 2) < Number(differences[best]?.p_value ?? 2) ? at : best),
      -1,
    );
    // compare refuses a side with no finished episode, and runs that have different episodes at one index.
    const pairable = rows.filter((row) => row.pairable);
    const [first, second] = pairable;
    const sides = [contrasts[clearest], first?.shared_samples && second && { a: second.runs, b: first.runs }].find(
      (it) => it && [...it.a, ...it.b].every((run) => pairable.some((row) => row.runs.includes(run))),
    );
    return {
      title: `By ${by.join(', ')}`,
      subtitle: `${plural(rows.length, 'row')} of ${plural(run_id.length, 'run')}`,
      data: { by },
      blocks: [
        { kind: 'findings', items: [...boardFindings(rows), ...faultWarnings(faults)] },
        { kind: 'table', id: 'board', columns, ...pageOf(context, rows, sort, 100) },
        ...(context.complete ? [] : gridOf(rows, by)),
        ...chartOf(rows),
      ],
      next: sides ? [{ report: 'compare', args: { a: sides.a.join(), b: sides.b.join() } }] : [],
    };
  },
});

const FAILURES = { report: 'failures', args: {}, fields: { run: 'run_list' } };

/** The fields that a row gains after board/rows. */
const ADDED = { baseline: true, paired: true, difference: true, mixed: true, flags: true };

/** The board's rows, and the one that is the baseline. Runs that the baseline names join the board. */
async function groupsOf(
  context: Context,
  by: string[],
  baseline?: string,
): Promise<{ groups: BoardRow[]; base?: BoardRow }> {
  const rowsOf = (run_id: string[] | null): Promise<BoardRow[]> =>
    context.rows('board/rows', { by: by.join(), run_id });
  const { selection } = context;
  const chosen = await rowsOf(selection);
  if (!baseline || baseline === PREVIOUS) return { groups: chosen };
  const valued = rowsWithValues(chosen, baseline);
  if (valued.length) return { groups: chosen, base: onlyRow(valued, baseline) };
  const ids = context.findRuns(baseline);
  const outside = ids.filter((id) => selection && !selection.includes(id));
  const groups = selection && outside.length ? await rowsOf([...selection, ...outside]) : chosen;
  return {
    groups,
    base: onlyRow(
      groups.filter((row) => row.runs.some((id) => ids.includes(id))),
      baseline,
    ),
  };
}

/** The rows in the order that their runs were named, or else began. */
function asLadder(rows: BoardRow[], named: string[]): BoardRow[] {
  const place = (row: BoardRow): number => named.findIndex((id) => row.runs.includes(id));
  return rows.toSorted(
    (a, b) => place(a) - place(b) || compareValues(a.started_at, b.started_at) || compareValues(nameOf(a), nameOf(b)),
  );
}

function successColumns(rows: BoardRow[]): Column[] {
  const shared = rows.find((row) => row.shared_samples && row.samples > Number(row.shared_samples))?.shared_samples;
  const solved = episodesLink({ outcome: 'success' }, { run: 'run_list' });
  return [
    linked(column('successes', 'solved', 'fraction'), solved),
    linked(column('success_rate', 'success (95% CI)', 'rate'), solved),
    ...(shared ? [column('shared_rate', `on ${shared} shared`, 'percent', 4)] : []),
  ];
}

const differenceColumns = (against: string): Column[] => [
  column('difference', `vs ${against.length > 24 ? 'baseline' : against} (95% CI)`, 'difference'),
  column('paired', 'pairs', 'count', 3),
  column('p_value', 'p', 'p', 3),
  column('p_adjusted', 'p (Holm)', 'p'),
];

const costColumns = (rows: BoardRow[]): Column[] => [
  linked(column('usd_per_episode', 'per episode', 'marked-usd'), { ...FAILURES, report: 'cost' }),
  ...(rows.some((row) => row.far_from_list) ? [column('list_usd_per_episode', 'at list price', 'estimate', 4)] : []),
  column('usd_per_success', 'per success', 'marked-usd', 3),
  column('frontier', 'frontier', 'tick', 2),
];

/** With two fields, the success rates again, with one field down and the other across. */
function gridOf(rows: BoardRow[], by: string[]): Block[] {
  const [down = [], across = []] = by.map((_, at) =>
    [...new Set(rows.map(({ key }) => key[at] ?? UNKNOWN))].sort(compareValues),
  );
  if (by.length !== 2 || down.length < 2 || across.length < 2 || across.length > WIDEST_GRID) return [];
  const cells = (value: string): Row =>
    Object.fromEntries(
      rows
        .filter(({ key, scored }) => scored && (key[0] ?? UNKNOWN) === value)
        .map((row) => {
          const share = row.samples === row.scored ? `${row.successes}/${row.scored}` : plural(row.samples, 'sample');
          return [across.indexOf(row.key[1] ?? UNKNOWN), `${percent(row.success_rate)} (${share})`];
        }),
    );
  const columns = [
    column('name', `${by[0]} ↓  ${by[1]} →`),
    ...across.map((value, at) => column(String(at), value, 'value')),
  ];
  return [
    { kind: 'table', id: 'grid', title: 'Success', columns, rows: down.map((name) => ({ name, ...cells(name) })) },
  ];
}

function chartOf(rows: BoardRow[]): Block[] {
  const points = rows
    .filter((row) => row.frontier !== null)
    .map((row): Row => {
      const {
        frontier_usd: cost = null,
        success_rate: rate = null,
        rate_low = null,
        rate_high = null,
        frontier = null,
      } = row;
      return {
        name: nameOf(row),
        run_list: row.runs.join(),
        benchmark: row.benchmarks.join(),
        cost,
        rate,
        rate_low,
        rate_high,
        frontier,
      };
    });
  const repriced = rows.some((row) => row.far_from_list);
  const title = `cost per episode${repriced ? ', at list price where the logged cost is far from it' : ''}`;
  return points.length > 1 ? linkedCharts(frontierChart(points, title), FAILURES) : [];
}
