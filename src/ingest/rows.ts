// The rows that a run's records give: its own row, its episodes, their usage and its problems.

import { groupBy } from '../base/collections.js';
import { hashOf } from '../base/digest.js';
import type { Json } from '../base/json.js';
import { literalGlob } from '../base/quoting.js';
import { unpackedReference } from '../derive/unpacked.js';
import type { StoredRun } from '../model/pool.js';
import type { EpisodeRecord, Problem, RunRecord, UsageRecord } from '../model/records.js';
import { isCompressed } from '../sources/containers.js';
import { pathOf } from '../sources/files.js';
import { maskEpisode, type SecretShape, shapesOf } from './masking.js';
import type { RunPlan, StoredFile } from './plan.js';
import { numberedSampleKey } from './sample-key.js';

interface OfRun {
  run_id: string;
}

type EpisodeRow = EpisodeRecord & OfRun & { attempt: number };

export interface RunRows {
  runs: (RunRecord & OfRun & Record<string, unknown>)[];
  run_origins: Partial<StoredRun>[];
  run_secrets: (OfRun & { shapes: SecretShape[] })[];
  graphs: { graph_id: string; graph: Json }[];
  episodes: EpisodeRow[];
  usage: (UsageRecord & OfRun)[];
  ingest_problems: (Problem & OfRun)[];
}

/** A stamp that matches no file, so that the next sync tries again. */
export const TRY_AGAIN = -1;

/** The usage that results report. */
export const usageOf = (episodes: EpisodeRow[]): RunRows['usage'] =>
  episodes.flatMap(
    ({ usage, run_id, episode_index, attempt }) =>
      usage?.map((it) => ({ ...it, run_id, episode_index, attempt })) ?? [],
  );

/** `complete` says that the last of the run's units is being written. */
export function rowsOfRun(plan: RunPlan, complete: boolean): RunRows {
  const { run, contents } = plan;
  const { id: run_id, uid, folders, listing } = run;
  const files = [...plan.stored.values()];
  const { graph } = contents;
  const graph_id = graph ? hashOf('sha1', JSON.stringify(graph)) : plan.keptGraphId;
  const episodes = contents.resultsInUnits ? [] : episodesOf(plan, files);
  const settled =
    complete && files.every((file) => file.stamp !== TRY_AGAIN) && !plan.problems.some((it) => it.transient);
  const { layout, producer } = listing.source;
  const { earlier_uids, folder_ids, copies, summary_stamp } = run;
  const shapes = shapesOf(plan.secrets);
  return {
    runs: [
      {
        ...contents.run,
        run_id,
        uid,
        graph_id,
        layout,
        producer,
        folders,
        log_patterns: logPatterns(plan, files),
        missing: false,
      },
    ],
    run_origins: [
      {
        run_id,
        ...run.origin,
        place_name: run.home.name,
        earlier_uids,
        folder_ids,
        copies,
        summary_stamp,
        file_count: listing.files.length,
        stamp: settled ? run.stamp : TRY_AGAIN,
      },
    ],
    run_secrets: shapes.length ? [{ run_id, shapes }] : [],
    graphs: graph && graph_id ? [{ graph_id, graph }] : [],
    episodes,
    usage: (contents.usage ?? []).map((it) => ({ ...it, run_id })),
    ingest_problems: plan.problems.map((problem) => ({ ...problem, run_id })),
  };
}

/** Each result, and each attempt that has files but no result. */
function episodesOf({ run, contents, secrets }: RunPlan, files: StoredFile[]): EpisodeRow[] {
  const results = groupBy(contents.results, (result) => result.episode_index);
  const attempts = new Map([...results].map(([index, rows]) => [index, rows.length]));
  for (const { episode_index: index, attempts: count } of files) {
    if (index !== null) attempts.set(index, Math.max(count, attempts.get(index) ?? 0));
  }
  const rows: EpisodeRow[] = [];
  for (const [episode_index, count] of [...attempts].sort(([a], [b]) => a - b)) {
    for (let attempt = 0; attempt < count; attempt++) {
      const record: EpisodeRecord =
        results.get(episode_index)?.[attempt] ??
        maskEpisode({ episode_index, metrics: {}, ...contents.unfinished?.(episode_index, attempt) }, secrets);
      record.sample_key ??= numberedSampleKey(contents.run, record.selectors, episode_index);
      rows.push(Object.assign(record, { run_id: run.id, attempt }));
    }
  }
  return rows;
}

/** What payloads() reads. DuckDB fails on a glob that takes in a bad log, so a run that has one lists its files instead. */
function logPatterns({ run }: RunPlan, files: StoredFile[]): string[] {
  const { source } = run.listing;
  const { text } = source;
  const logs = files.filter((file) => file.kind === 'log' && file.state === 'loaded');
  if ('unpack' in text)
    return [...new Set(logs.map((log) => log.folder))].map((place) => unpackedReference(source.layout, place));
  const oneByOne =
    run.folders.length > 1 ||
    run.listing.files.some((file) => file.error) ||
    files.some((file) => file.state === 'unreadable');
  const home = literalGlob(run.home.path);
  const patterns = logs.map((log) =>
    oneByOne || isCompressed(log.name) || log.folder !== run.home.path
      ? literalGlob(pathOf(log))
      : `${home}/${text.globOf(log.name)}`,
  );
  // In a glob, DuckDB takes a backslash for a separator.
  return [...new Set(patterns)].map((pattern) => pattern.replaceAll('\\', '?')).sort();
}
