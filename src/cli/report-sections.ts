// Chooses the answers that the report command writes into one file.
import { type Answer, type Block, type Finding, mainTable, type Row } from '../answer/answer.js';
import { type Message, messagesOf } from '../answer/conversation.js';
import { episodeName } from '../answer/links.js';
import { RunlensError } from '../base/error.js';
import { listOf } from '../base/json.js';
import type { Pool, ReportParams } from '../pool/pool.js';

const EXAMPLES = 3;

interface Example {
  episode: string;
  cause?: string;
}

/** One episode for each of the leading causes of a run's failures. */
function examplesOf({ data }: Answer): Example[] {
  const causes = data?.run_id ? (listOf(data.causes) as Row[]) : [];
  return causes.slice(0, EXAMPLES).map((row) => ({ episode: episodeName(row), cause: String(row.message) }));
}

/** A file is made to be shared, so of what the model was told it keeps only the task's instruction. */
function withoutPrompts(block: Block, instruction: string): Block[] {
  if (block.kind !== 'table' || !block.conversation) return [block];
  const isPrompt = ({ role, kind, text }: Message): boolean =>
    kind === 'text' && (role === 'system' || role === 'user') && text.trim() !== instruction;
  const rows = messagesOf(block).filter((message) => !isPrompt(message));
  if (rows.length === block.rows.length) return [block];
  return [
    { kind: 'findings', items: [{ level: 'note', message: 'System and user prompts are left out.' }] },
    { ...block, rows, page: { offset: 0, total: rows.length }, empty: 'This episode logged only prompts.' },
  ];
}

/** The same for a comparison, which would show how a prompt changed. */
function withoutPromptDiffs(section: Answer): Answer {
  const blocks = section.blocks.map((block): Block => {
    if (block.kind === 'text' && block.diff) return { ...block, text: 'Prompts are left out.', diff: false };
    return block;
  });
  return { ...section, blocks };
}

/** The sections about many runs at once, where any are asked for. */
export async function overviewsOf(
  pool: Pool,
  { board, baseline, matrix, history, ...chosen }: ReportParams,
): Promise<Answer[]> {
  const { b, episodes, prompts, run, ...filters } = chosen;
  if (baseline && !board) throw new RunlensError('--baseline applies only with --board.', 'usage');
  if (b || episodes || prompts || (history && run))
    throw new RunlensError(
      '--board and --matrix take one list of runs, --history takes --graph, and none shows episodes.',
      'usage',
    );
  const wanted: [unknown, string, ReportParams][] = [
    [board, 'board', { run, by: board, baseline }],
    [matrix, 'matrix', { run }],
    [history, 'history', {}],
  ];
  return Promise.all(
    wanted
      .filter(([asked]) => asked)
      .map(([, name, params]) => pool.report(name, { ...filters, ...params, limit: 500 }, { audience: 'viewer' })),
  );
}

export async function sectionsOf(
  pool: Pool,
  { run, b, episodes, prompts, ...filters }: ReportParams,
): Promise<Answer[]> {
  const section = (name: string, params: ReportParams): Promise<Answer> =>
    pool.report(name, params, { audience: 'viewer' });
  const idle = Object.entries(run ? filters : { episodes, prompts }).find(([, value]) => value !== undefined)?.[0];
  if (idle) throw new RunlensError(`--${idle} applies only ${run ? 'without' : 'with'} a run.`, 'usage');
  if (!run) return [await section('cost', { ...filters, by: 'run', limit: 100 })];
  const named = episodes
    ? String(episodes)
        .split(',')
        .filter((name) => name.trim())
    : undefined;
  if (b) {
    const compared = await Promise.all(
      [undefined, ...(named ?? [])].map((episode) => section('compare', { a: run, b, episode })),
    );
    return prompts ? compared : compared.map(withoutPromptDiffs);
  }

  async function sectionsOn({ episode, cause }: Example): Promise<Answer[]> {
    const { blocks, ...transcript } = await section('transcript', { run, episode });
    const items: Finding[] = cause ? [{ level: 'note', message: `An example of this cause: ${cause}` }] : [];
    const instruction = String(transcript.data?.instruction ?? '').trim();
    const shown = prompts ? blocks : blocks.flatMap((block) => withoutPrompts(block, instruction));
    const told: Answer = { ...transcript, blocks: [{ kind: 'findings', items }, ...shown] };
    // An episode with no conversation still has its firings.
    return mainTable({ ...transcript, blocks })?.rows.length
      ? [told]
      : [told, await section('trace', { run, episode, all: true })];
  }

  const failures = await section('failures', { run });
  const examples = named?.map((episode): Example => ({ episode })) ?? examplesOf(failures);
  return [failures, ...(await Promise.all([section('cost', { run }), ...examples.map(sectionsOn)])).flat()];
}

/** A hint that names an option or a command is of no use to the reader of a file. */
export function withoutHints(section: Answer): Answer {
  const plain = (message: string): string => message.replace(/(?<=\.) (?:See |Add )?(?:--|runlens )[a-z][^.]*\.$/, '');
  const blocks = section.blocks.map(
    (block): Block =>
      block.kind === 'findings'
        ? { ...block, items: block.items.map((item) => ({ ...item, message: plain(item.message) })) }
        : block,
  );
  return { ...section, blocks, warnings: section.warnings.map(plain) };
}
