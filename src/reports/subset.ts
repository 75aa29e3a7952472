import { column, type Row } from '../answer/answer.js';
import { plural } from '../answer/cells.js';
import { episodeName } from '../answer/links.js';
import { groupBy } from '../base/collections.js';
import { RunlensError } from '../base/error.js';
import { MASK } from '../base/secrets.js';
import type { PlannedEpisode, RerunRequest } from '../model/pool.js';
import { EPISODE_FILTERS } from './episodes.js';
import { flag, OUTCOME, RUN, TAG } from './params.js';
import { defineReport } from './report.js';
import { runWithId } from './resolve.js';
import { names } from './run-fields.js';
import { tagAndLabel } from './tags.js';

export const subset = defineReport({
  name: 'subset',
  summary: 'Print a request or a command that re-runs some of a run’s episodes; by default the failures',
  examples: ['subset 20260915 --outcome early-stop', 'subset 20260915 --tag llm-silent --indices'],
  params: {
    run: RUN,
    outcome: OUTCOME,
    tag: TAG,
    ...EPISODE_FILTERS,
    episodes: names('only these episodes, whatever their outcome, as matrix lists them', 'list'),
    resume: flag('the episodes that are unfinished, were cut off or never ran, beside any of --outcome'),
    indices: flag('print only the indices or ids, separated by commas'),
  },
  tool:
    'Use this to re-run only some of a run’s episodes, by default its failures, or with resume those that a kill or an outage left. Returns a request body for the eval ' +
    'runner, or with indices just their indices; it starts nothing. After the re-run, call compare.',

  async build(context, { run, outcome: wanted, tag: typedTag, episodes, resume, indices: listOnly, ...given }) {
    const { tag, label } = await tagAndLabel(context, { tag: typedTag, label: given.label });
    const { unlabelled, ended_by, scene, text: phrase, group } = given;
    const filters = { label, unlabelled, ended_by, scene, text: phrase, group };
    const outcome = wanted ?? (tag || label || episodes || resume ? undefined : 'failed');
    const filtered = Object.values(filters).some(Boolean);
    const narrowed = Boolean(tag || episodes || filtered);
    if (resume && narrowed) throw new RunlensError('--resume takes no filter but --outcome.', 'usage');

    const [all, kept, plan] = await Promise.all([
      context.rows('gate/subset', { run_id: run, brief: true }),
      outcome || narrowed ? context.rows('failures/episodes', { run_id: run, outcome, tag, ...filters }) : [],
      context.row('gate/plan', { run_id: run }),
    ]);
    const [matching, named] = [new Set(kept.map(keyOf)), new Set(episodes)];
    const present = new Set(episodes && all.map(episodeName));
    const absent = episodes?.find((name) => !present.has(name));
    if (absent) throw new RunlensError(`Run ${run} has no episode ${absent}.`, 'not-found');
    const played = all.filter(
      (row) =>
        (matching.has(keyOf(row)) && (!episodes || named.has(episodeName(row)))) || (resume && isInterrupted(row)),
    );

    const stored = runWithId(run, context.survey.runs);
    const wantsRest = resume || (!narrowed && outcome?.split(',').includes('unfinished'));
    const planned =
      wantsRest && plan.never_ran
        ? context.files.planned(stored, plan.settings ?? null, Number(plan.planned_episodes))
        : [];
    const added = neverPlayed(planned, all);
    const rows = [...played, ...added];
    const chosen = new Set(played);
    const left = narrowed
      ? []
      : leftOut(
          all.filter((row) => isInterrupted(row) && !chosen.has(row)),
          Number(plan.never_ran) - added.length,
        );
    const remedy =
      wantsRest && !added.length && plan.never_ran
        ? 'The run does not name those that never ran.'
        : 'Add --resume for them.';
    const note = left.length ? `This leaves out ${left.join(' and ')}. ${remedy}` : undefined;
    if (!rows.length) {
      const asked = [outcome, tag, (filtered || episodes) && 'within the filters'].filter(Boolean).join(' and ');
      throw new RunlensError(
        `No episode of ${run} is ${asked || 'left to resume'}. ` +
          `Nothing was printed, because an empty list may be taken for all episodes, or for a default few.${note ? ` ${note}` : ''}`,
      );
    }

    const indices = rows[0]?.named_episodes
      ? [...new Set(rows.map((row) => String(row.episode_id)))]
      : rows.map((row) => Number(row.episode_index));
    const request = {
      run: { run_id: run, settings: plan.settings ?? null },
      episodes: rows as RerunRequest['episodes'],
    };
    const rerun = listOnly ? undefined : context.files.rerun(stored, request);
    const { title, text, json } = rerun ?? { title: 'Indices', text: indices.join(), json: indices };
    const columns = [
      column('episode_index', 'episode', 'episode'),
      column('outcome', 'outcome', 'outcome'),
      column('ended_by', 'ended by'),
    ];
    return {
      title: `${run} · ${rows.length} to re-run`,
      bare: { json, text },
      warnings: [
        note,
        wantsRest && plan.under_way && 'The run may still be under way, and would then play these itself.',
        text.includes(MASK) && `A credential in the request is masked as ${MASK}. Fill it in first.`,
      ].filter((warning) => typeof warning === 'string'),
      blocks: [
        { kind: 'text', title, text },
        {
          kind: 'table',
          id: 'episodes',
          columns,
          rows: rows.map(({ settings, ...row }) => ({ run_id: run, ...row })),
        },
      ],
    };
  },
});

const keyOf = ({ episode_index, attempt }: Row): string => `${episode_index}:${attempt}`;

/** The agent never got to finish it. */
const isInterrupted = (row: Row): boolean => row.outcome === 'unfinished' || row.cut_off === true;

/** A plan may list an index several times, and its first entries are then the ones that were played. */
function neverPlayed(planned: PlannedEpisode[], played: Row[]): Row[] {
  const attempts = groupBy(played, (row) => row.episode_index);
  return planned.filter(({ episode_index }) => !attempts.get(episode_index)?.pop());
}

const leftOut = (interrupted: Row[], neverRan: number): string[] =>
  [
    interrupted.length && `${plural(interrupted.length, 'unfinished or cut-off episode')}`,
    neverRan > 0 && `${plural(neverRan, 'episode')} that never ran`,
  ].filter((part) => typeof part === 'string');
