// A chart of two columns of a query's result.
import type { JSX } from 'preact';
import type { Row, Table } from '../../src/answer/answer.js';
import { text } from '../../src/answer/cells.js';
import { isOutcome, OUTCOMES } from '../../src/answer/outcomes.js';
import { amend, type Params } from '../route.js';
import { Chart } from './chart.js';

const MARKS = ['bar', 'line', 'point'];

export function QuickChart({ table: { columns, rows }, params }: { table: Table; params: Params }): JSX.Element | null {
  const names = columns.map(({ key }) => key);
  const numeric = names.filter((name) => rows.some((row) => typeof row[name] === 'number'));
  if (rows.length < 2 || !numeric.length || names.length < 2) return null;
  const among = (options: string[], wanted: string | undefined, usual: string | undefined): string =>
    (wanted && options.includes(wanted) ? wanted : usual) ?? '';
  const x = among(names, params.x, names[0]);
  const y = among(numeric, params.y, numeric.find((name) => name !== x) ?? numeric[0]);
  const mark = among(MARKS, params.mark, 'bar');
  const continuous = numeric.includes(x) && mark !== 'bar';
  // The columns get plain names, because Vega reads dots and brackets in a field's name as a path.
  const values = rows.map((row): Row => {
    const name = row[x];
    return {
      x: continuous ? (name ?? null) : text(name),
      y: row[y] ?? null,
      colour: isOutcome(name) ? OUTCOMES[name].colour : '#5b6ee1',
    };
  });
  const spec = {
    data: { values },
    height: 220,
    mark: { type: mark, tooltip: true, color: '#5b6ee1' },
    encoding: {
      x: {
        field: 'x',
        title: x,
        type: continuous ? 'quantitative' : 'nominal',
        sort: null,
        axis: { labelAngle: 0, labelOverlap: true },
      },
      y: { field: 'y', title: y, type: 'quantitative' },
      ...(mark !== 'line' && { color: { field: 'colour', type: 'nominal', scale: null } }),
    },
  };
  return (
    <section class="card">
      <div class="controls">
        {(
          [
            ['x', x, names],
            ['y', y, numeric],
            ['mark', mark, MARKS],
          ] as const
        ).map(([name, value, options]) => (
          <label key={name}>
            <span>{name}</span>
            <select value={value} onChange={({ currentTarget }) => amend({ [name]: currentTarget.value })}>
              {options.map((option) => (
                <option key={option}>{option}</option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <Chart spec={spec} />
    </section>
  );
}
