// The part of compare that shows what changed between the two sides' graphs and settings.
import { type Block, column } from '../answer/answer.js';
import { text } from '../answer/cells.js';
import type { Context } from './report.js';

const DIFF_TIMEOUT_MS = 500;

export async function changeBlocks(context: Context, a: string[], b: string[]): Promise<Block[]> {
  const rows = await context.rows('compare/changes', { a: a[0], b: b[0] });
  const title = a.length + b.length > 2 ? `What changed, from ${a[0]} to ${b[0]}` : 'What changed';
  const prompts = rows.filter(({ kind }) => kind === 'prompt');
  const diffs = await Promise.all(
    prompts.map(async ({ name, before, after }): Promise<Block> => {
      return { kind: 'text', title: text(name), text: await diffOf(text(before), text(after)), diff: true };
    }),
  );
  for (const row of rows) {
    const values = [row.before, row.after].filter((value) => value !== null).join(' → ');
    row.detail = row.kind === 'prompt' ? 'see below' : values;
  }
  const columns = [
    column('kind', 'kind'),
    column('change', 'change'),
    column('name', 'name', 'prose'),
    column('detail', 'value'),
  ];
  return [
    { kind: 'table', id: 'changes', title, columns, rows, empty: 'Nothing in the graph or the settings.' },
    ...diffs,
  ];
}

async function diffOf(before: string, after: string): Promise<string> {
  const { diffArrays } = await import('diff');
  const [old, fresh] = [before, after].map((prompt) => (prompt ? prompt.split('\n') : [])) as [string[], string[]];
  const parts = diffArrays(old, fresh, { timeout: DIFF_TIMEOUT_MS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: fresh },
  ];
  return parts
    .flatMap(({ added, removed, value }) =>
      added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : ['  …'],
    )
    .join('\n');
}
