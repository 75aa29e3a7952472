// How values read, in every interface. What is unknown is a dash, never 0.
import type { Json } from '../base/json.js';
import type { Column, Format, Row } from './answer.js';
import { episodeName } from './links.js';
import { mixOf } from './outcomes.js';

export const UNKNOWN = '–';

/** Intl's number formats take longer to load than a report takes to run. */
const grouped = (digits: string): string => digits.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

function known(write: (value: number) => string): (value: Json | undefined) => string {
  return (value) => (typeof value === 'number' ? write(value) : String(value ?? UNKNOWN));
}

/** At least `digits` significant digits, so that a small amount never reads as zero. */
function significant(value: number, digits: number, leastDecimals: number): string {
  const decimals = value ? digits - 1 - Math.floor(Math.log10(Math.abs(value))) : 0;
  return grouped(value.toFixed(Math.min(12, Math.max(leastDecimals, decimals))));
}

export const count = known((value) => grouped(String(Math.round(value))));
export const number = known((value) => (Number.isInteger(value) ? count(value) : significant(value, 3, 0)));
export const signed = known((value) => `${value > 0 ? '+' : ''}${number(value)}`);
export const usd = known((value) => `$${significant(value, 3, 2).replace(/(\.\d\d\d*?)0+$/, '$1')}`);
export const percent = known((value) => `${(value * 100).toFixed(1)}%`);
export const points = known((value) => `${value > 0 ? '+' : ''}${(value * 100).toFixed(1)}`);
export const pValue = known((value) => (value < 0.0001 ? 'p < 0.0001' : `p = ${significant(value, 2, 2)}`));

export const duration = known((ms) => {
  if (ms < 1000) return ms < 0.01 ? '<0.01 ms' : `${significant(ms, ms < 1 ? 1 : 2, 0)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${(ms / 60_000).toFixed(1)} min` : `${grouped((ms / 3_600_000).toFixed(1))} h`;
});

export const bytes = known((value) => {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return power ? `${(value / 1000 ** power).toFixed(1)} ${' kMGT'[power]}B` : `${value} B`;
});

export const plural = (amount: Json | undefined, noun: string): string =>
  `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** The first few items, and how many more there are. */
export const shortList = (items: string[], most = 5): string =>
  items.length > most ? `${items.slice(0, most).join(', ')} and ${count(items.length - most)} more` : items.join(', ');

/** `≥` marks a total that leaves something out, and `~` one that holds an estimate. */
export const costMark = (row: Row): string =>
  `${row.unpriced_calls || row.lower_bound ? '≥' : ''}${row.estimated_usd ? '~' : ''}`;

/** An amount after the mark that SQL's cost_mark() gave it. */
export const marked = (amount: Json | undefined, mark: Json | undefined): string =>
  typeof amount === 'number' ? `${mark ?? ''}${usd(amount)}` : UNKNOWN;

export function cost(row: Row): string {
  if (typeof row.total_usd !== 'number') return row.unpriced_calls ? 'unpriced' : UNKNOWN;
  return costMark(row) + usd(row.total_usd);
}

/** Whether a row of totals stands for any usage. A layout may leave out any of the three. */
export const hasUsage = (row: Row): boolean =>
  [row.calls, row.total_tokens, row.tokens, row.total_usd].some((it) => typeof it === 'number');

export const interval = (row: Row): string => `${percent(row.rate_low).slice(0, -1)}–${percent(row.rate_high)}`;

/** The rate that the run reported itself, where that is not ours, or where the run kept no episodes to tell ours by. */
export function reportedRate({ reported_rate: theirs, success_rate: ours, episodes }: Row): string | undefined {
  if (typeof theirs !== 'number') return undefined;
  const differs =
    typeof ours === 'number'
      ? Math.abs(theirs - ours) > 0.0005 && percent(theirs) !== percent(ours)
      : episodes === 0 && theirs > 0;
  return differs ? percent(theirs) : undefined;
}

export const text = (value: Json | undefined): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');

const FORMATS: Record<Format, (value: Json | undefined, row: Row) => string> = {
  text,
  prose: text,
  snippet: text,
  // Digits past the twelfth are the noise of floating-point sums.
  raw: (value) =>
    text(typeof value === 'number' && Math.abs(value) < 1e6 ? Number(value.toPrecision(12)) : (value ?? 'NULL')),
  count,
  tokens: (value, row) => `${row.tokens_partial && value ? '≥' : ''}${count(value)}`,
  number,
  signed,
  usd,
  cost: (_, row) => cost(row),
  // A share or a multiple of the row's cost is as uncertain as that cost.
  'marked-usd': (value, row) => marked(value, costMark(row)),
  estimate: (value) => (typeof value === 'number' ? '~' : '') + usd(value),
  fraction: (value, { scored }) => (scored ? `${count(value)}/${count(scored)}` : UNKNOWN),
  difference(value, row) {
    if (typeof value !== 'number') return row.baseline ? 'baseline' : UNKNOWN;
    return `${points(value)} (${points(row.difference_low)} to ${points(row.difference_high)})`;
  },
  p: (value) => (typeof value === 'number' ? pValue(value).replace(/^p (= )?/, '') : UNKNOWN),
  // Yes, no, or a share of attempts. What was not tried is blank.
  tick: (value) => (value === null ? '' : (['·', '✓'][Number(value)] ?? `${Math.round(Number(value) * 100)}%`)),
  value: (value) => text(value ?? UNKNOWN),
  cause: (value, row) => (value ? `${value} (${count(row.leading_count)})` : UNKNOWN),
  percent,
  points: (value) => (value ? points(value) : ''),
  rate(value, row) {
    if (typeof value !== 'number') return UNKNOWN;
    const whole = (end: Json | undefined): number => Math.round(Number(end) * 100);
    return `${percent(value)} (${whole(row.rate_low)}–${whole(row.rate_high)})`;
  },
  ms: duration,
  bytes,
  time: (value) => text(value ?? UNKNOWN).slice(0, 16),
  bar: (value) => '█'.repeat(Math.ceil(Number(value) * 12 - 1e-6)),
  span(value, row) {
    const start = Math.min(9, Math.max(0, Math.floor(Number(row.span_start) * 10)));
    return value === null
      ? ''
      : ' '.repeat(start) + ('█'.repeat(Math.min(10 - start, Math.round(Number(value) * 10))) || '▏');
  },
  mix: (value) =>
    mixOf(value)
      .map(([outcome, episodes]) => `${episodes} ${outcome}`)
      .join(', '),
  list: (value) => (Array.isArray(value) ? value.map(text).join(', ') : ''),
  outcome: (value) => text(value ?? UNKNOWN),
  run: text,
  query: text,
  table: text,
  state: text,
  progress: (_, { finished, planned_episodes: planned }) =>
    planned && planned !== finished ? `${finished}/${planned}` : count(finished),
  episode: (value, row) => (value === null || value === undefined ? '' : episodeName(row)),
  node: (value, { depth }) =>
    depth ? `${'  '.repeat(Number(depth) - 1)}└ ${text(value).replace(/^.*::/, '')}` : text(value),
  verdict: (value) => (value ? 'pass' : 'FAIL'),
};

export function cellText({ key, format, sparse }: Column, row: Row): string {
  const cell = FORMATS[format](row[key], row);
  return sparse && cell === UNKNOWN ? '' : cell;
}

const NUMERIC = new Set<Format>([
  'count',
  'tokens',
  'number',
  'signed',
  'usd',
  'cost',
  'marked-usd',
  'estimate',
  'fraction',
  'difference',
  'p',
  'percent',
  'points',
  'rate',
  'ms',
  'bytes',
  'progress',
]);

export const isNumeric = ({ key, format }: Column, rows: Row[]): boolean =>
  NUMERIC.has(format) || (format === 'raw' && rows.some((row) => typeof row[key] === 'number'));
