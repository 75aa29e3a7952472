// Columns, settings and metrics of runs that the user picks by name, and tables that are sorted by them.
import { column, type Row } from '../answer/answer.js';
import { orderOf, sortedRows } from '../answer/sorting.js';
import { RunlensError } from '../base/error.js';
import type { Json } from '../base/json.js';
import { compareNaturally } from '../base/order.js';
import type { Param } from './params.js';
import type { Context, Page } from './report.js';

/** A row of runs/fields. A metric has a `mean`, and anything else a `value`. */
interface FieldRow {
  run_id: string;
  name: string;
  value: string | null;
  mean: number | null;
}

export const names = (description: string, placeholder = 'fields'): Param<string[]> => ({
  description: `${description}, separated by commas`,
  type: 'text',
  placeholder,
  read(value) {
    const parts = value.split(',').map((name) => name.trim());
    if (parts.includes('')) throw new Error(`must be names separated by commas, not "${value}"`);
    return [...new Set(parts)];
  },
});

/** Throws unless the runs have each of the names. A `field` is a column or a setting. */
export async function checkNames(
  context: Context,
  run_id: string[] | null,
  wanted: string[],
  kind: 'field' | 'metric' | 'field or metric',
): Promise<void> {
  const all = await context.rows<{ name: string; is_metric: boolean }>('runs/field_names', { run_id });
  const known = all.filter(({ is_metric }) => kind.includes(is_metric ? 'metric' : 'field')).map(({ name }) => name);
  const stranger = wanted.find((name) => !known.includes(name));
  if (stranger === undefined) return;
  const alike = known.filter((name) => name.toLowerCase().includes(stranger.toLowerCase()));
  const offer = alike.length ? `Did you mean ${alike.join(' or ')}?` : `They have: ${known.join(', ') || 'none'}.`;
  throw new RunlensError(`These runs have no ${kind} "${stranger}". ${offer}`, 'usage');
}

/** A setting is stored as text. It is a number again where that loses nothing, so that it sorts as one. */
export const typed = (value: string | null): Json =>
  value !== null && String(Number(value)) === value && Number.isFinite(Number(value)) ? Number(value) : value;

/** Adds to rows of runs each named column, setting or mean metric that they lack. */
export async function withFields(context: Context, runs: Row[], wanted: string[]): Promise<Row[]> {
  const lacking = wanted.filter((name) => runs[0] && !Object.hasOwn(runs[0], name));
  if (!lacking.length) return runs;
  const found = await context.rows<FieldRow>('runs/fields', { run_id: context.selection, names: lacking.join() });
  const unfound = lacking.filter((name) => !found.some((row) => row.name === name));
  if (unfound.length) await checkNames(context, context.selection, unfound, 'field or metric');
  const blanks = Object.fromEntries(lacking.map((name) => [name, null]));
  const byId = new Map(runs.map((run): [Json | undefined, Row] => [run.run_id, { ...run, ...blanks }]));
  for (const { run_id, name, value, mean } of found) {
    const run = byId.get(run_id);
    if (run) run[name] ??= typed(value) ?? mean;
  }
  return [...byId.values()];
}

export function compareValues(a: Json | undefined, b: Json | undefined): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return compareNaturally(String(a), String(b));
}

/** What `context.page` does, for rows whose fields are not all columns of one query. */
export function pageOf(context: Context, all: Row[], sort: string | undefined, usualLimit: number): Page {
  const { key, descending } = orderOf(sort ?? '');
  if (sort && all[0] && !Object.hasOwn(all[0], key)) {
    const fields = Object.keys(all[0]).join(', ');
    throw new RunlensError(`Cannot sort by "${sort}". Give FIELD or FIELD:desc, with one of: ${fields}.`, 'usage');
  }
  const sorted = sort ? sortedRows(all, column(key, key), descending) : all;
  const { offset, limit } = context.window(context.complete ? Infinity : usualLimit);
  return { rows: sorted.slice(offset, offset + limit), page: { offset, total: all.length } };
}
