import { type Block, column, findingsWhere, type Link, type Row } from '../answer/answer.js';
import { count, plural, shortList } from '../answer/cells.js';
import { episodeName } from '../answer/links.js';
import { groupBy } from '../base/collections.js';
import { RunlensError } from '../base/error.js';
import { heatMap } from './board-charts.js';
import { argument, choice, FILTERS, PAGING, runs } from './params.js';
import { defineReport } from './report.js';
import { checkNames, compareValues, names, pageOf } from './run-fields.js';

const MOST_COLUMNS = 200;
const MOST_CELLS_DRAWN = 10_000;
const MOST_NAMED_HEADINGS = 4;
/** A longer list of episodes would fill the screen, and soon be more than a shell takes. */
const MOST_IN_A_COMMAND = 1000;

type Cell = Row & { name: string; rate: number | null; run_id: string };

/** A row of matrix/samples. */
type Sample = Row & { sample_key: string; cells: Cell[]; only_solver: string | null };

const KINDS = {
  unsolved: (sample) => sample.unsolved,
  unique: (sample) => sample.only_solver !== null,
  flaky: (sample) => sample.flaky,
  easy: (sample) => sample.solve_rate === 1,
} satisfies Record<string, (sample: Sample) => unknown>;

type Kind = keyof typeof KINDS;

export const matrix = defineReport({
  name: 'matrix',
  summary: 'Samples against runs, hardest first: those that nobody solves, that one run solves, and flaky ones',
  examples: ['matrix 20260915,20260916', 'matrix 20260915,20260916 --only unsolved'],
  params: {
    run: argument(runs('only these runs')),
    by: names('give one column to the runs that share these columns or settings'),
    only: choice('only these samples', Object.keys(KINDS) as Kind[]),
    ...FILTERS,
    ...PAGING,
  },
  tool:
    'Use this to find which samples are hard, solved by only one run, or flaky across several runs. Returns each ' +
    'sample with its result in each run, the hardest first. Next, call subset with the episodes that it suggests.',

  async build(context, { by, only, sort }) {
    const run_id = context.selection;
    if (by) await checkNames(context, run_id, by, 'field');
    const bindings = { run_id, by: by?.join() };
    const headings = (await context.rows<{ name: string }>('matrix/columns', bindings)).map(({ name }) => name);
    if (headings.length > MOST_COLUMNS) {
      const cause = `A matrix has at most ${MOST_COLUMNS} columns, and this would have ${count(headings.length)}.`;
      throw new RunlensError(`${cause} Name fewer runs, or merge them with --by.`, 'usage');
    }
    const all = await context.rows<Sample>('matrix/samples', bindings);
    if (!all.length) throw new RunlensError('No matching run has a finished episode.', 'not-found');
    const label = labeller(all);
    const ofKind = (kind: Kind): Sample[] => all.filter(KINDS[kind]);
    const chosen = only ? ofKind(only) : all;
    const named = (kind: Kind): string => (ofKind(kind).length ? `: ${shortList(ofKind(kind).map(label), 12)}` : '');
    const share = (kind: Kind): string => plural(ofKind(kind).length, 'sample');
    const once = ofKind('unsolved').filter(({ tried }) => tried === 1).length;
    const partial = all.filter(({ cells }) => cells.length < headings.length).length;
    const findings = findingsWhere([
      [true, 'note', `Nobody solves ${share('unsolved')} of ${count(all.length)}${named('unsolved')}.`],
      [headings.length > 1, 'note', `One ${by ? 'group' : 'run'} alone solves ${share('unique')}${named('unique')}.`],
      [
        ofKind('flaky').length,
        'note',
        `Repeats with the same settings disagree on ${share('flaky')}${named('flaky')}.`,
      ],
      [
        partial,
        'warning',
        `${plural(partial, 'sample')} did not run in every column${once ? `, and ${count(once)} of the unsolved were tried in only one` : ''}.`,
      ],
    ]);

    const heading = (name: string, at: number): string =>
      headings.length > MOST_NAMED_HEADINGS ? String(at + 1) : name;
    const rows = chosen.map((sample): Row => {
      const { cells, ...fields } = sample;
      const rates = new Map(cells.map(({ name, rate }) => [name, rate]));
      const {
        run_id = null,
        episode_index = null,
        attempt = null,
        episode_id = null,
        named_episodes = null,
      } = cells[0] as Cell;
      const results = Object.fromEntries(headings.map((name) => [`in ${name}`, rates.get(name) ?? null]));
      const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => KINDS[kind](sample));
      return {
        sample: label(sample),
        ...fields,
        kinds,
        run_id,
        episode_index,
        attempt,
        episode_id,
        named_episodes,
        ...results,
      };
    });
    const columns = [
      column('sample', 'sample'),
      ...headings.map((name, at) => column(`in ${name}`, heading(name, at), 'tick')),
      column('solve_rate', 'solved', 'percent'),
      column('kinds', 'kind', 'list'),
      column('instruction', 'instruction', 'text', 1),
    ];
    return {
      title: `${plural(all.length, 'sample')} × ${plural(headings.length, by ? 'group' : 'run')}`,
      data: Object.fromEntries(
        (Object.keys(KINDS) as Kind[]).map((kind) => [kind, ofKind(kind).map(({ sample_key }) => sample_key)]),
      ),
      blocks: [
        { kind: 'findings', items: findings },
        ...(context.visual ? heatMapOf(chosen, headings, label) : []),
        legendOf(all, headings),
        { kind: 'table', id: 'samples', columns, ...pageOf(context, rows, sort, 30), empty: `No sample is ${only}.` },
      ],
      next: rerun(ofKind(only ?? 'unsolved')),
    };
  },
});

/** Samples are called by their episode's name where that tells them all apart, and otherwise by their key. */
function labeller(samples: Sample[]): (sample: Sample) => string {
  const short = ({ cells, task }: Sample): string =>
    cells[0]?.named_episodes
      ? String(cells[0].episode_id)
      : [task, episodeName({ ...cells[0], attempt: 0 })].filter(Boolean).join(' ');
  return new Set(samples.map(short)).size === samples.length ? short : ({ sample_key }) => sample_key;
}

function heatMapOf(samples: Sample[], headings: string[], label: (sample: Sample) => string): Block[] {
  const drawn = samples.slice(0, Math.floor(MOST_CELLS_DRAWN / headings.length));
  const cells = drawn.flatMap((sample, position) =>
    sample.cells.map((cell) => ({ ...cell, position, sample: label(sample) })),
  );
  return heatMap(
    drawn.length < samples.length ? `The ${count(drawn.length)} hardest samples` : 'Samples',
    cells,
    headings,
  );
}

function legendOf(samples: Sample[], headings: string[]): Block {
  const totals = new Map(headings.map((name, at) => [name, { column: at + 1, name, tried: 0, solved: 0, alone: 0 }]));
  for (const { cells, only_solver } of samples) {
    for (const { name, rate } of cells) {
      const total = totals.get(name);
      if (!total || rate === null) continue;
      total.tried++;
      total.solved += Number(rate > 0);
      total.alone += Number(name === only_solver);
    }
  }
  const columns = [
    column('column', '#', 'count'),
    column('name', 'column'),
    column('tried', 'samples', 'count'),
    column('solved', 'ever solved', 'count'),
    column('alone', 'solved alone', 'count'),
  ];
  return { kind: 'table', id: 'columns', columns, rows: [...totals.values()] };
}

/** A subset of the run that has most of these samples, or of the last such run. */
function rerun(samples: Sample[]): Link[] {
  const episodes = groupBy(
    samples.flatMap(({ cells }) => cells),
    (cell) => cell.run_id,
  );
  const [most] = [...episodes].sort(([a, few], [b, many]) => many.length - few.length || compareValues(b, a));
  return most && most[1].length <= MOST_IN_A_COMMAND
    ? [
        {
          report: 'subset',
          args: { run: most[0] },
          options: { episodes: most[1].map(episodeName).sort(compareValues).join() },
        },
      ]
    : [];
}
