import { type Block, type Column, column, type Fact, type Finding, type Row } from '../answer/answer.js';
import { count, hasUsage, marked, percent, plural, cost as spend, usd } from '../answer/cells.js';
import { episodesLink } from '../answer/links.js';
import type { Json } from '../base/json.js';
import { costFindings, dayNote } from './cost-findings.js';
import { headingOf } from './heading.js';
import { CALL_DATES, choice, flag, localZone, PAGING, type Param, SELECTION, text } from './params.js';
import { type Arguments, type Context, defineReport } from './report.js';
import { costAgainstSuccess, spendChart, spendLink, spendOverTime } from './spend-charts.js';

const KEYS = {
  model: [column('model', 'model')],
  node: [column('node', 'node')],
  role: [column('role', 'role')],
  run: [column('run_id', 'run', 'run'), column('graph', 'graph', 'text', 3)],
  graph: [column('graph', 'graph')],
  day: [column('day', 'day')],
  episode: [
    column('run_id', 'run', 'run'),
    column('episode_index', 'episode', 'episode'),
    column('outcome', 'outcome', 'outcome'),
  ],
  outcome: [column('outcome', 'outcome', 'outcome')],
} satisfies Record<string, Column[]>;

type Grouping = keyof typeof KEYS;

const DEAREST_EPISODES = 8;

/** The query calls every grouping's key `name`, whatever the table's heading calls it. */
const SORT: Param<string> = {
  ...PAGING.sort,
  resolve: (sort) => sort.replace(/^(model|node|role|graph|day|outcome)(?=:|$)/, 'name'),
};

export const cost = defineReport({
  name: 'cost',
  summary: 'Spend and tokens: logged, estimated and unpriced',
  examples: ['cost', 'cost latest --by node', 'cost --by day --tz America/Los_Angeles', 'cost --by run --reprice'],
  params: {
    ...SELECTION,
    model: text('only the calls to this model', 'name'),
    ...CALL_DATES,
    by: choice('what to group by; model by default', Object.keys(KEYS) as Grouping[]),
    reprice: flag('price every call from one price table, ignoring logged costs'),
    ...PAGING,
    sort: SORT,
  },
  tool:
    'Use this to learn what runs cost and where the money went. Returns dollars and tokens, grouped as `by` says. ~ ' +
    'marks an estimate, and ≥ a total that leaves out unpriced calls. Next, call it with by=node or by=episode to ' +
    'find the dear part.',

  async build(context, { by = 'model', model, reprice, since, until, tz: givenZone }) {
    const { title, subtitle, runId } = await headingOf(context);
    const dates = [since && `from ${since}`, until && `to ${until}`].filter(Boolean).join(' ');
    const tz = givenZone ?? (dates || by === 'day' || (context.visual && !runId) ? localZone() : undefined);
    const bindings = { run_id: context.selection, model, reprice, since, until, tz };
    const [totals, { rows, page }, diagnosis] = await Promise.all([
      context.row('cost/totals', bindings),
      context.page('cost/by', { ...bindings, by }, 30),
      runId ? context.rows<Finding & { kind: string }>('failures/diagnosis', { run_id: runId }) : [],
    ]);
    const groups = rows.map((row) => named(by, row));
    const findings = [
      ...diagnosis.filter(({ level, kind }) => level === 'fault' && kind !== 'all-zero'),
      ...costFindings(totals, { reprice, dated: dates !== '' }),
    ];
    if (by === 'day') findings.push(dayNote(tz, totals.undated === true));
    return {
      title: dates && !runId ? plural(totals.runs, 'run') : title,
      subtitle: dates ? `Calls ${dates}, in ${tz}` : reprice || model ? undefined : subtitle,
      data: { ...totals, by },
      blocks: [
        { kind: 'findings', items: findings },
        { kind: 'facts', items: factsOf(totals) },
        ...(context.visual && hasUsage(totals) ? await dashboard(context, bindings, runId !== undefined) : []),
        { kind: 'table', id: 'groups', title: `By ${by}`, columns: columnsOf(by, groups), rows: groups, page },
      ],
    };
  },
});

/** Gives the query's `name` the name of the grouping. */
function named(
  by: Grouping,
  { name = null, run_id, episode_index, attempt, success_rate, usd_per_success, ...rest }: Row,
): Row {
  if (by === 'run') return { run_id, graph: name, ...rest, success_rate, usd_per_success } as Row;
  return (
    by === 'episode' ? { run_id, episode_index, attempt, outcome: name, ...rest } : { [by]: name, ...rest }
  ) as Row;
}

function costLink(by: Grouping, rows: Row[]): Column['link'] {
  if (by === 'outcome') return episodesLink({}, { outcome: 'outcome' });
  if (by === 'run')
    return { report: 'cost', args: {}, options: { by: 'episode' }, fields: { run: 'run_id' }, narrows: true };
  // No date filter picks out undated spend.
  return rows.some((row) => row.day === 'undated') ? undefined : spendLink(by);
}

function columnsOf(by: Grouping, rows: Row[]): Column[] {
  const mixed = rows.some((row) => row.estimated_usd !== null || row.unpriced_calls);
  const basis = [
    column('logged_usd', 'logged', 'usd', 2),
    column('estimated_usd', 'estimated', 'usd', 2),
    column('unpriced_tokens', 'unpriced tokens', 'count', 1),
  ];
  return [
    ...KEYS[by],
    column('calls', 'calls', 'count', 4),
    column('total_tokens', 'tokens', 'tokens'),
    column('cache_share', 'cached', 'percent', 5),
    ...(mixed ? basis : []),
    { ...column('total_usd', 'cost', 'cost'), link: costLink(by, rows) },
    ...(by === 'run' ? [column('usd_per_success', 'per success', 'marked-usd')] : []),
    column('share', 'share', 'percent', 6),
  ];
}

function factsOf(totals: Row): Fact[] {
  if (!hasUsage(totals)) return [];
  const { logged_usd, estimated_usd, unpriced_calls, unpriced_tokens, failures_usd, grader_usd, total_usd } = totals;
  const shareOf = (part: Json | undefined): string =>
    `${percent(Number(part) / Number(total_usd) || 0)} of priced spend`;
  const unpriced = unpriced_tokens ? plural(unpriced_tokens, 'token') : plural(unpriced_calls, 'call');
  const basis = [
    logged_usd === null ? 'none logged' : `${usd(logged_usd)} logged`,
    estimated_usd === null ? 'none estimated' : `${usd(estimated_usd)} estimated`,
    unpriced_calls ? `${unpriced} unpriced` : 'none unpriced',
  ];
  const tokens = `${totals.tokens_partial && totals.total_tokens ? '≥' : ''}${count(totals.total_tokens)}`;
  return [
    { label: 'Spend', value: spend(totals), detail: basis.join(', ') },
    {
      label: 'Tokens',
      value: tokens,
      detail: totals.calls === null ? undefined : `in ${plural(totals.calls, 'call')}`,
    },
    totals.cache_share !== null && {
      label: 'Cache share',
      value: percent(totals.cache_share),
      detail: 'of input tokens',
    },
    totals.usd_per_success !== null && {
      label: 'Per success',
      value: marked(totals.usd_per_success, totals.per_success_mark),
      detail:
        totals.per_success_runs === totals.runs
          ? undefined
          : `in ${totals.per_success_runs} of ${plural(totals.runs, 'run')}`,
    },
    failures_usd !== null && {
      label: 'On failures',
      value: marked(failures_usd, totals.failures_mark),
      detail: shareOf(failures_usd),
      link: episodesLink({ outcome: 'failed' }),
    },
    grader_usd !== null && {
      label: 'On grading',
      value: marked(grader_usd, totals.grader_mark),
      detail: `${shareOf(grader_usd)}; the rest is the agent’s`,
    },
  ].filter((fact) => fact !== false);
}

async function dashboard(context: Context, bindings: Arguments, oneRun: boolean): Promise<Block[]> {
  const grouped = async (by: Grouping, top?: number): Promise<Row[]> =>
    (await context.rows('cost/by', { ...bindings, by, top })).map((row) => named(by, row));
  const [dearest, models, nodes, outcomes, days, runs, graphs] = await Promise.all([
    grouped('episode', DEAREST_EPISODES),
    grouped('model'),
    grouped('node'),
    grouped('outcome'),
    oneRun ? undefined : grouped('day'),
    oneRun ? undefined : grouped('run'),
    oneRun ? undefined : grouped('graph'),
  ]);
  return [
    ...(days ? spendOverTime(days) : []),
    ...(runs ? costAgainstSuccess(runs) : []),
    ...spendChart('model', models),
    ...spendChart('node', nodes),
    ...(graphs ? spendChart('graph', graphs) : []),
    ...spendChart('outcome', outcomes),
    { kind: 'table', id: 'dearest', title: 'Dearest episodes', columns: columnsOf('episode', dearest), rows: dearest },
  ];
}
