// The commands that write files: report and export.
import { writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { plural } from '../answer/cells.js';
import { RunlensError } from '../base/error.js';
import { ask } from '../pool/ask.js';
import { absolute, checkOutput } from '../pool/locate.js';
import { argument, FILTERS, flag, RUN, required, SELECTION, text } from '../reports/params.js';
import { defineReport } from '../reports/report.js';
import { defineCommand, formatOf } from './command.js';
import { tell, warn } from './output.js';
import { overviewsOf, sectionsOf, withoutHints } from './report-sections.js';

export const report = defineCommand({
  name: 'report',
  summary: 'Write a run’s failures, cost and example episodes as one HTML or Markdown file',
  examples: [
    'report latest --out run.html',
    'report latest --episodes 3,9 --out run.md',
    'report 20260915 20260916 --out compare.html',
    'report --out cost.html',
    'report --board model,graph --matrix --out board.html',
  ],
  params: {
    run: { ...SELECTION.run, description: `${RUN.description}. Without one, the pool’s cost dashboard is written` },
    b: argument({
      ...SELECTION.run,
      placeholder: 'b',
      description: 'a second run, to write the comparison of the two',
    }),
    out: required(text('the file, ending in .html or .md', 'file')),
    episodes: text(
      'the episodes to show, separated by commas; by default one for each leading cause of failure',
      'list',
    ),
    prompts: flag('include the system and user prompts in the transcripts, and the changes to them in a comparison'),
    board: text('write the runs’ board instead, grouped by these fields', 'fields'),
    baseline: text('the board’s baseline row', 'row'),
    matrix: flag('write the runs’ matrix instead, or after the board'),
    history: flag('write the history of --graph instead, or after those'),
    ...FILTERS,
  },
  async run(call, { out }) {
    const ending = /\.(html?|md|markdown)$/i.exec(out)?.[1]?.toLowerCase();
    const format = ending ? (ending.startsWith('h') ? 'html' : 'md') : formatOf(call, ['html', 'md']);
    if (!format) throw new RunlensError('--out must end in .html or .md.', 'usage');
    checkOutput(out, 'file');
    const { out: _out, board, baseline, matrix, history, ...given } = call.given;
    const overviews = { board, baseline, matrix, history };
    const pool = await call.open();
    // The chart library loads while DuckDB works.
    const [answers, html] = await Promise.all([
      Object.values(overviews).some(Boolean) ? overviewsOf(pool, { ...given, ...overviews }) : sectionsOf(pool, given),
      format === 'html' && import('../answer/render/document.js'),
    ]);
    const sections = answers.map(withoutHints);
    const content = html
      ? await html.toHtml(await (await import('./report-images.js')).withImages(pool, sections))
      : (await import('../answer/render/markdown.js')).toMarkdownDocument(sections);
    await (await import('../export/file.js')).replaceFile(absolute(out), (draft) => writeFile(draft, content));
    tell(`Wrote ${out}`);
  },
});

/** Not listed anywhere: it lets export pick its runs exactly as reports do. */
const selection = defineReport({
  name: 'export',
  summary: '',
  examples: [],
  params: SELECTION,
  async build(context) {
    const ids = (await context.rows('runs/matching', { run_id: context.selection })).map((row) => row.run_id ?? null);
    return { title: '', blocks: [], data: { ids } };
  },
});

export const exportCommand = defineCommand({
  name: 'export',
  summary: 'Write the tables as Parquet, or with --format as arrow or csv',
  examples: ['export --out tables', 'export latest --out tables --format arrow --payloads'],
  params: {
    ...SELECTION,
    out: required(text('the folder to write to', 'dir')),
    payloads: flag('also write prompts and port values'),
    machine: text('this machine’s name in a Parquet folder; its host name by default', 'name'),
  },
  async run(call, { out, payloads = false, machine = hostname() }) {
    const [{ exportTables }, { FILE_FORMATS }] = await Promise.all([
      import('../export/export.js'),
      import('../export/file.js'),
    ]);
    const format = formatOf(call, FILE_FORMATS) ?? 'parquet';
    checkOutput(out, 'folder');
    const pool = await call.open();
    const given = Object.fromEntries(Object.keys(SELECTION).map((name) => [name, call.given[name]]));
    const { data, warnings } = await ask(pool, selection, given, {
      spell: call.spell,
      sync: ({ scope }) => pool.ingest.sync({ scope }),
    });
    warnings.forEach(warn);
    const ids = data?.ids as string[];
    if (!ids.length) throw new RunlensError('No run matches, so nothing was written.', 'not-found');
    const options = { out: absolute(out), format, machine, payloads, runs: ids };
    const { tables, behind } = await pool.withSession((session) => exportTables(session, options));
    if (behind.length) warn(`Left as they are, since ${out} has a later copy of each: ${behind.join(', ')}.`);
    tell(`Wrote ${plural(ids.length - behind.length, 'run')} to ${out} as ${format}: ${tables.join(', ')}`);
  },
});
