import { column, type Draft, type Link, type Row } from '../answer/answer.js';
import { count, plural } from '../answer/cells.js';
import { commandOf, episodeName, runLink, transcriptLink } from '../answer/links.js';
import { sumOf } from '../base/collections.js';
import { messageOf, RunlensError } from '../base/error.js';
import { CONSOLE, MIB } from '../base/limits.js';
import { findEpisode } from './logs.js';
import { argument, FILTERS, flag, OUTCOME, PAGING, runs, text } from './params.js';
import { type Arguments, type Context, defineReport } from './report.js';
import { BATCH, batches, bindingsOf, type Log, worthReading } from './search-batches.js';
import { countKey } from './search-key.js';

const MATCHES_SHOWN = 20;

/** Up to this much is read in one pass and to its end, which gives the total. A larger search stops at a full page. */
const COUNTED = { bytes: 256 * MIB, files: 4000 };

const SIDE_BY_SIDE = 4;
/** An ordinary regular expression gets through one of these well within the time limit. */
const REGEX_BATCH = { firstBytes: 32 * MIB, bytes: 32 * MIB, files: 2000 };

interface Wanted extends Arguments {
  text: string;
  regex?: true;
  node?: string;
  outcome?: string;
  each?: boolean;
}

export const search = defineReport({
  name: 'search',
  summary: 'Find text in prompts, replies, tool calls, port values and errors',
  examples: [
    'search "not sure which aisle"',
    'search STOP --run latest --node planner --outcome failed',
    'search --regex "(not sure|lost).*aisle"',
    'search forklift --run 20260915 --episode 10',
    'search --key fallback',
  ],
  params: {
    text: argument(text('what to look for, in any case')),
    regex: flag(`take the text as a regular expression, in RE2’s syntax; it stops after ${CONSOLE.seconds} seconds`),
    key: text('count the episodes in which this inner_log key appears', 'name'),
    run: runs('only this run'),
    episode: text('list every hit in this episode of the run', 'episode'),
    node: text('only this node and its children', 'id'),
    outcome: OUTCOME,
    ...FILTERS,
    limit: PAGING.limit,
    offset: PAGING.offset,
  },
  readsFiles: true,
  tool:
    'Use this to test a guess across episodes: give text to find it in prompts, replies, tool calls, port values and ' +
    'errors, or key to count an inner_log key. Returns the matching episodes with a snippet, or with episode every ' +
    'hit in one. Next, call transcript with a hit’s seq.',

  async build(context, { text, regex, key, episode: name, node, outcome }) {
    if (!text === !key) throw new RunlensError('Give either a text to look for, or --key NAME.', 'usage');
    if (key && (regex || name)) throw new RunlensError('--regex and --episode apply only to a text.', 'usage');
    const [run, another] = context.selection ?? [];
    if (name && (!run || another)) throw new RunlensError('--episode needs --run with one run.', 'usage');
    const within = name && run ? (await findEpisode(context, run, name)).episode : undefined;
    const episode = within && Number(within.episode_index);
    const logs = await context.rows<Log>('trace/logs', { run_id: context.selection, episode, outcome });
    if (!text) return countKey(context, logs, { key, node, outcome });
    return findText(context, logs, { text, regex: regex || undefined, node, outcome, each: Boolean(within) }, within);
  },
});

/** The matches of some logs, and how many logs have been read with those. */
type Found = AsyncGenerator<{ rows: Row[]; read: number }>;

const sizeOf = (logs: Log[]): number => sumOf(logs, (log) => log.size);

async function* textMatches(context: Context, logs: Log[], wanted: Wanted, enough: number): Found {
  const matchesIn = (some: Log[]): Promise<Row[]> => context.rows('search/matches', { ...wanted, ...bindingsOf(some) });
  if (!wanted.node)
    yield { rows: await context.rows('search/errors', { ...wanted, run_id: context.selection }), read: 0 };
  if (logs.length <= COUNTED.files && sizeOf(logs) <= COUNTED.bytes) {
    const likely = await worthReading(context, logs, wanted.text);
    // One query reads its logs on one thread, so several run side by side.
    const bytes = Math.max(BATCH.firstBytes, sizeOf(likely) / SIDE_BY_SIDE);
    const parts = await Promise.all([...batches(likely, { ...BATCH, firstBytes: bytes, bytes })].map(matchesIn));
    yield { rows: parts.flat(), read: logs.length };
    return;
  }
  let read = 0;
  for (const batch of batches(logs, BATCH)) {
    const possible = await worthReading(context, batch, wanted.text);
    const candidates = possible.length
      ? await context.rows('search/candidates', { ...wanted, ...bindingsOf(possible) })
      : [];
    const globs = new Set(candidates.map(({ glob }) => glob));
    const likely = batch.filter((log) => globs.has(log.glob));
    for (let [at, size] = [0, Math.min(enough, 500)]; at < likely.length; at += size, size = Math.min(2 * size, 500)) {
      const group = likely.slice(at, at + size);
      yield { rows: await matchesIn(group), read: read + batch.indexOf(group.at(-1) as Log) + 1 };
    }
    read += batch.length;
  }
  yield { rows: [], read };
}

/** It ends early when its time is up. A single batch that takes all of that time is an error. */
async function* regexMatches(context: Context, logs: Log[], wanted: Wanted): Found {
  const deadline = Date.now() + CONSOLE.seconds * 1000;
  const ask = (query: string, bindings: Arguments): Promise<Row[]> =>
    context.confinedRows(query, { ...wanted, ...bindings }).catch((error) => {
      const cause = messageOf(error)
        .replace(/^.*Invalid Input Error: /, '')
        .split('\n')[0];
      throw new RunlensError(`Cannot search for that regular expression: ${cause}`, 'usage');
    });
  if (!wanted.node) yield { rows: await ask('search/errors', { run_id: context.selection }), read: 0 };
  let read = 0;
  for (const batch of batches(logs, REGEX_BATCH)) {
    if (Date.now() > deadline) return;
    read += batch.length;
    yield { rows: await ask('search/matches', bindingsOf(batch)), read };
  }
}

async function findText(context: Context, logs: Log[], wanted: Wanted, within: Row | undefined): Promise<Draft> {
  const { offset, limit } = context.window(within && context.visual ? Infinity : MATCHES_SHOWN);
  const enough = offset + limit + 1;
  const order = new Map(logs.map((log, at) => [log.run_id, at]));
  const placeOf = (row: Row): number => order.get(String(row.run_id)) ?? logs.length;
  const found = new Map<string, Row>();
  let read = 0;
  for await (const some of wanted.regex
    ? regexMatches(context, logs, wanted)
    : textMatches(context, logs, wanted, enough)) {
    for (const row of some.rows.sort((a, b) => placeOf(a) - placeOf(b))) {
      if (within && (row.episode_index !== within.episode_index || row.attempt !== within.attempt)) continue;
      found.set(JSON.stringify([row.run_id, row.episode_index, row.attempt, within && row.seq]), row);
    }
    ({ read } = some);
    if (read && found.size >= enough) break;
  }

  const { text, regex } = wanted;
  const marks = { find: text, ...(regex && { regex }) };
  const linkOf = (row: Row): Link => {
    if (row.episode_index === null) return runLink(String(row.run_id));
    return transcriptLink(row, { ...(typeof row.seq === 'number' && { seq: row.seq }), ...(context.visual && marks) });
  };
  const rows = [...found.values()].slice(offset, offset + limit);
  for (const row of rows) row.command = commandOf(linkOf(row));
  const whole = read === logs.length;
  const timedOut = !whole && found.size < enough;
  const firings = [...found.values()].reduce((sum, row) => sum + Number(row.firings ?? 0), 0);
  const extent = within
    ? `${plural(found.size, 'hit')} in ${within.run_id} · episode ${episodeName(within)}`
    : `in ${whole ? '' : 'at least '}${plural(found.size, 'episode')}${firings ? ` (${plural(firings, 'firing')})` : ''}`;
  const unread = `${count(read)} of ${plural(logs.length, 'log')} read`;

  const columns = [
    ...(context.visual
      ? [column('run_id', 'run', 'run'), { ...column('episode_index', 'episode', 'episode'), marks }]
      : [column('command', within ? 'match' : 'first match', 'run')]),
    column('outcome', 'outcome', 'outcome', 3),
    column('node_id', 'node', 'text', 1),
    column('field', 'field', 'text', 2),
    ...(within ? [] : [{ ...column('firings', 'firings', 'count', 4), sparse: true }]),
    { ...column('snippet', 'snippet', 'snippet'), marks },
  ];
  const [first] = rows;
  const allHits: Link[] =
    Number(first?.firings) > 1 && first && first.episode_index !== null && !context.visual
      ? [
          {
            report: 'search',
            args: { text },
            options: { ...(regex && { regex }), run: String(first.run_id), episode: episodeName(first) },
          },
        ]
      : [];
  return {
    title: `“${text}”`,
    subtitle: whole ? extent : `${extent}, with ${unread}${timedOut ? '' : '; --limit 0 counts them all'}`,
    data: { total: whole ? found.size : null },
    blocks: [
      {
        kind: 'table',
        id: 'matches',
        columns,
        rows,
        page: { offset, total: whole || timedOut ? found.size : null },
        empty: 'Nothing matches.',
      },
    ],
    warnings: timedOut
      ? [`The search stopped after ${CONSOLE.seconds} seconds, with ${unread}. Narrow it with --run.`]
      : [],
    next: first && [linkOf(first), ...allHits],
  };
}
