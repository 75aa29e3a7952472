// Sorts rows that are already in hand, by any column that a table shows.
import type { Json } from '../base/json.js';
import { compareNaturally } from '../base/order.js';
import type { Column, Row } from './answer.js';
import { text } from './cells.js';
import { mixOf } from './outcomes.js';

export interface Order {
  key: string;
  descending: boolean;
}

/** Reads `FIELD` or `FIELD:desc`. The name of a column in a user's query may hold a colon of its own. */
export const orderOf = (sort: string): Order => ({
  key: sort.replace(/:(asc|desc)$/i, ''),
  descending: /:desc$/i.test(sort),
});

function shareOfSuccess(counts: Json): number {
  const mix = new Map(mixOf(counts));
  return (mix.get('success') ?? 0) / ([...mix.values()].reduce((sum, episodes) => sum + episodes, 0) || 1);
}

function sortValue({ key, format }: Column, row: Row): number | string | undefined {
  const value = row[key];
  if (value === null || value === undefined || (Array.isArray(value) && !value.length)) return undefined;
  if (format === 'mix') return shareOfSuccess(value);
  return typeof value === 'number' ? value : text(value);
}

/** Unknown values come last in either direction, and ties keep their order. */
export function sortedRows(rows: Row[], column: Column, descending: boolean): Row[] {
  return rows
    .map((row) => ({ row, value: sortValue(column, row) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      // Integers too large for a number arrive as text.
      const difference = Number(a) - Number(b) || compareNaturally(String(a), String(b));
      return descending ? -difference : difference;
    })
    .map(({ row }) => row);
}
