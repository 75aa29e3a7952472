import { type Block, type Column, column, type Fact, type Finding, type Row } from '../answer/answer.js';
import { plural, text as textOf } from '../answer/cells.js';
import { faultOf } from '../answer/faults.js';
import { episodeName, traceLink } from '../answer/links.js';
import { objectOf } from '../base/json.js';
import { episodeFindings, spendFacts, stepUnit, taskFacts } from './episode-facts.js';
import { promptBlocks } from './firing.js';
import { labelFindings } from './label-blocks.js';
import { findEpisode, logPaths } from './logs.js';
import { argument, EPISODE, flag, integer, RUN, required, text } from './params.js';
import { type Context, defineReport } from './report.js';

/** By default a reader gets this many firings from each end, and the first faults between. */
const ENDS = 20;
const DETAIL_LENGTH = 160;

export const trace = defineReport({
  name: 'trace',
  summary: 'One episode step by step: firings, timing, replies, cost and errors',
  examples: ['trace 20260915 10', 'trace latest 3 --step 2 --prompts', 'trace latest 3 --node planner'],
  params: {
    run: RUN,
    episode: required(argument(EPISODE)),
    attempt: integer('the attempt, when the run repeats the index; from 0'),
    step: integer('only this step, or move'),
    node: text('only this node and its children', 'id'),
    prompts: flag('print whole prompts and replies'),
    all: flag('show every firing, not a selection'),
    outline: flag('leave out replies and port values, so that the log is not read'),
    limit: integer('show at most this many firings'),
    offset: integer('skip this many firings'),
  },
  tool:
    'Use this to see what happened in one episode. Returns its steps in order, with each firing’s seq, reply, time, ' +
    'cost and error; a long episode is abridged, so narrow it with step or node. Next, call firing with a seq for ' +
    'the whole prompt.',

  async build(context, { run, episode: name, attempt, step, node, prompts, all, outline, limit, offset = 0 }) {
    const found = await findEpisode(context, run, name, attempt);
    const { episode, key } = found;
    const paged = Boolean(limit || offset);
    const narrowed = paged || step !== undefined || node !== undefined;
    const ends = all || paged || context.complete || step !== undefined ? null : ENDS;
    const [matching, paths, labels] = await Promise.all([
      context.rows('trace/firings', { ...key, step, node, ends }),
      logPaths(context, key),
      labelFindings(context, key),
    ]);
    const firings = matching.slice(offset, limit ? offset + limit : undefined);
    const payloads = outline || !paths.length ? new Map() : await payloadsOf(context, run, paths, firings, prompts);

    const rows = firings.map((firing): Row => {
      const { reply = null, prompt, system_prompt, outputs } = payloads.get(firing.seq) ?? {};
      const detail = faultOf(firing) ?? reply ?? portsOf(outputs);
      return { ...firing, reply, ...(prompts && { system_prompt, prompt }), detail: oneLine(textOf(detail)) };
    });
    const unit = stepUnit(episode);
    const hidden = narrowed ? 0 : Number(episode.firings) - rows.length;
    const findings = [...episodeFindings(found, paths.length > 0), ...labels];
    const blocks: Block[] = [
      { kind: 'findings', items: findings },
      { kind: 'facts', items: [...taskFacts(episode), ...resultFacts(episode), ...spendFacts(episode)] },
      {
        kind: 'table',
        id: 'firings',
        columns: columnsOf(rows, unit),
        rows,
        empty: narrowed
          ? 'No firing matches.'
          : 'No firing of this episode is logged. In a run with one log for all, firings have no episode.',
      },
      { kind: 'findings', items: leftOut(rows, hidden, ends !== null, unit) },
      ...(prompts ? rows.flatMap((row) => promptBlocks(row, `${unit} ${row.step} · ${row.node_id} · `)) : []),
    ];
    const { firings: firing_count, ...data } = episode;
    const telling = rows.find(faultOf) ?? rows.findLast((row) => row.reply !== null);
    return {
      title: `${run} · episode ${episodeName(episode)}`,
      subtitle: [episode.outcome, ...(episode.tags as string[])].join(' · '),
      data: { ...data, unit, firing_count: firing_count ?? 0, payloads_available: paths.length > 0 },
      blocks,
      next: telling && !prompts ? [traceLink(episode, { step: Number(telling.step), prompts: true })] : [],
    };
  },
});

async function payloadsOf(
  context: Context,
  run_id: string,
  paths: string[],
  firings: Row[],
  whole = false,
): Promise<Map<unknown, Row>> {
  if (!firings.length) return new Map();
  const rows = await context.rows('trace/payloads', {
    run_id,
    paths,
    seqs: firings.map(({ seq }) => seq).join(),
    whole,
  });
  return new Map(rows.map((row) => [row.seq, row]));
}

/** A firing's plain outputs, the shortest first, since an action or a flag says more than the start of a long text. */
function portsOf(outputs: unknown): string {
  const ports = Object.entries(objectOf(outputs)).filter(([, value]) => typeof value !== 'object');
  const [only] = ports.length === 1 ? ports.map(([, value]) => value) : [];
  if (typeof only === 'string') return only;
  return ports
    .map(([port, value]) => `${port}=${value}`)
    .sort((a, b) => a.length - b.length)
    .join('  ');
}

function oneLine(detail: string): string {
  const line = detail.slice(0, 2 * DETAIL_LENGTH).replace(/\s*\n\s*/g, ' ⏎ ');
  return line.length > DETAIL_LENGTH ? `${line.slice(0, DETAIL_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

function columnsOf(rows: Row[], unit: string): Column[] {
  const spend = [column('tokens', 'tokens', 'count', 2), column('total_usd', 'cost', 'cost', 1)];
  return [
    column('step', unit, 'count'),
    column('node_id', 'node', 'node'),
    column('duration_ms', 'time', 'ms'),
    column('span', '', 'span', 3),
    ...(rows.some((row) => row.unpriced_calls !== null) ? spend.map((it) => ({ ...it, sparse: true })) : []),
    column('detail', 'reply, output or error'),
  ];
}

const resultFacts = ({ error, evidence }: Row): Fact[] =>
  error === null && evidence ? [{ label: 'Result', value: textOf(evidence) }] : [];

function leftOut(rows: Row[], hidden: number, selected: boolean, unit: string): Finding[] {
  if (!selected || (!hidden && rows.length < 2 * ENDS)) return [];
  const gap =
    rows.length >= 2 * ENDS
      ? `, and the middle of the episode (after ${unit} ${rows[ENDS - 1]?.step}) but for its first faults`
      : '';
  const amount = hidden ? `${plural(hidden, 'firing')} left out` : 'Left out';
  return [{ level: 'note', message: `${amount}: the loop’s own nodes${gap}. See --all or --step N.` }];
}
