// The part of history that shows a design loop's iterations as a tree.
import { type Block, column, type Row } from '../answer/answer.js';
import { linked } from '../answer/links.js';
import { groupBy } from '../base/collections.js';
import { differencesOf } from './board-rows.js';
import type { Context } from './report.js';

/** A row of history/iterations. */
export type Iteration = Row & { iteration: string; parent: string | null; runs: string[] };

const keyOf = ({ graph_name }: Row, name: string | null): string => JSON.stringify([graph_name, name]);

/** Each iteration's parent, where that is among them. */
export function parentsOf(iterations: Iteration[]): Map<Iteration, Iteration | undefined> {
  const byKey = new Map(iterations.map((it) => [keyOf(it, it.iteration), it]));
  return new Map(
    iterations.map((it) => [it, it.parent === it.iteration ? undefined : byKey.get(keyOf(it, it.parent))]),
  );
}

/** Each iteration after its parent, with its depth. Only a fork adds depth, so that a long chain stays flat. */
function inTreeOrder(parents: Map<Iteration, Iteration | undefined>): Map<Iteration, number> {
  const children = groupBy(parents.keys(), (child) => parents.get(child));
  const depths = new Map<Iteration, number>();
  const visit = (iteration: Iteration, depth: number): void => {
    if (depths.has(iteration)) return;
    depths.set(iteration, depth);
    const below = children.get(iteration) ?? [];
    for (const child of below) visit(child, depth + Number(below.length > 1));
  };
  // Iterations that name each other as parents have no root, and come last.
  for (const root of [...(children.get(undefined) ?? []), ...parents.keys()]) visit(root, 0);
  return depths;
}

export async function treeOf(context: Context, parents: Map<Iteration, Iteration | undefined>): Promise<Block> {
  const ordered = [...inTreeOrder(parents)];
  const contrasts = ordered.map(([it]) => {
    const parent = parents.get(it);
    return parent && { a: parent.runs, b: it.runs };
  });
  const differences = await differencesOf(context, contrasts);
  const rows = ordered.map(([iteration, depth], at): Row => {
    const sides = { parent_runs: contrasts[at]?.a.join() ?? null, run_list: iteration.runs.join() };
    return { ...iteration, depth, ...differences[at], ...sides };
  });
  const comparison = { report: 'compare', args: {}, fields: { a: 'parent_runs', b: 'run_list' } };
  const columns = [
    linked(column('iteration', 'iteration', 'node'), { report: 'failures', args: {}, fields: { run: 'run_list' } }),
    ...(new Set(rows.map((row) => row.graph_name)).size > 1 ? [column('graph_name', 'graph', 'text', 1)] : []),
    column('parent', 'parent', 'value'),
    column('success_rate', 'success (95% CI)', 'rate', 1),
    linked(column('difference', 'vs parent (95% CI)', 'difference'), comparison),
    column('paired', 'pairs', 'count', 3),
    column('p_value', 'p', 'p'),
    column('usd_per_episode', 'per episode', 'marked-usd', 2),
    ...(rows.some((row) => row.stated_change) ? [column('stated_change', 'stated change', 'prose')] : []),
  ];
  return { kind: 'table', id: 'iterations', title: 'Iterations', columns, rows };
}
