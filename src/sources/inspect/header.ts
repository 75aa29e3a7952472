// Reads the run that a log's header describes.
import { type Json, type JsonObject, listOf, numberOf, objectOf, textOf } from '../../base/json.js';
import { compareNaturally } from '../../base/order.js';
import type { Limit, LimitKind, Metrics, RunRecord, UsageRecord } from '../../model/records.js';
import { metricsOf } from '../summary-rows.js';
import { localOf, usageOf, utcOf } from './values.js';

const STATUSES: Record<string, string> = { started: 'running', success: 'completed' };

const LIMITS: Record<string, LimitKind> = {
  message_limit: 'turn-limit',
  max_messages: 'turn-limit',
  turn_limit: 'turn-limit',
  token_limit: 'token-limit',
  cost_limit: 'cost-limit',
  time_limit: 'time-limit',
  working_limit: 'time-limit',
};

/** The fields of `eval` that differ from one run to the next without changing what was run. */
const NOT_SETTINGS = /^(\w+_id|created|dataset|config|task_display_name)$/;

/** The settings that say how a run is carried out, logged or labelled, and leave the agent as it is. */
const OPERATION =
  /^(log_\w+|max_(samples|tasks|subprocesses|sandboxes)|(continue|fail)_on_\w+|sandbox_(cleanup|prebuilt)|sample_shuffle|score_display|epochs_reducer|tags|\w+_passed)$/;

const INCIDENTAL = [
  ...['dataset', 'sample_id', 'limit', 'epochs', 'operation'],
  ...['plan.config', 'model_generate_config'].map((config) => `${config}.max_connections`),
];

/** From this version on, a retry's header includes the spend of the log that it retries. */
const CARRIES_SPEND_SINCE = '0.3.159';

/** The first format had one scorer, beside its metrics. */
function scoresIn(header: JsonObject): JsonObject[] {
  const { scores, scorer, metrics } = objectOf(header.results);
  return scorer ? [{ ...objectOf(scorer), metrics: metrics ?? null }] : listOf(scores).map(objectOf);
}

/** The names of the scorers, in their order. */
export function scorersIn(header: JsonObject): string[] {
  const declared = listOf(objectOf(header.eval).scorers).map((it) => textOf(objectOf(it).name)?.replace(/^.*\//, ''));
  return [...scoresIn(header).map((it) => textOf(it.scorer ?? it.name)), ...declared].flatMap((name) => name ?? []);
}

/** Each metric is named `score/metric`, or `score/reducer/metric`. The first score's accuracy or mean is also `success`. */
function reportedIn(header: JsonObject): Metrics {
  const reported: JsonObject = {};
  for (const { name, scorer = name, reducer, metrics } of scoresIn(header)) {
    const values = Object.entries(objectOf(metrics)).map(([metric, it]): [string, Json] => [
      metric,
      objectOf(it).value ?? null,
    ]);
    const score = scorer === name ? name : `${scorer}.${name}`;
    for (const [metric, value] of values) reported[[score, reducer, metric].filter(Boolean).join('/')] = value;
    if (scorer !== name || 'success' in reported) continue;
    const headline = numberOf(values.find(([metric]) => /(^|\/)(accuracy|mean)$/.test(metric))?.[1]);
    reported.success = headline !== null && headline >= 0 && headline <= 1 ? headline : null;
  }
  if (reported.success === null) delete reported.success;
  return metricsOf(reported);
}

function limitsIn(config: JsonObject): Limit[] {
  return Object.entries(LIMITS).flatMap(([setting, kind]) => {
    const value = numberOf(config[setting]);
    return value ? [{ kind, setting, value }] : [];
  });
}

/** `dataset.samples` counts the whole dataset, even when only a part of it was asked for. */
function plannedIn(header: JsonObject): number | null {
  const { dataset, config } = objectOf(header.eval);
  const [{ sample_ids, samples }, { epochs, limit, sample_id }] = [objectOf(dataset), objectOf(config)];
  const chosen = listOf(sample_ids).length || ((limit ?? sample_id ?? null) === null ? numberOf(samples) : null);
  return numberOf(objectOf(header.results).total_samples) || (chosen && chosen * (numberOf(epochs) ?? 1));
}

function settingsIn({ eval: spec, plan }: JsonObject): JsonObject {
  const { dataset, config } = objectOf(spec);
  const { sample_ids, ...described } = objectOf(dataset);
  const steps = listOf(objectOf(plan).steps).map((step) => {
    const { params_passed, ...rest } = objectOf(step);
    return rest;
  });
  const given = [
    ...Object.entries(objectOf(spec)).filter(([name]) => !NOT_SETTINGS.test(name)),
    ...Object.entries(objectOf(config)),
  ];
  return {
    ...Object.fromEntries(given.filter(([name]) => !OPERATION.test(name))),
    operation: Object.fromEntries(given.filter(([name]) => OPERATION.test(name))),
    dataset: described,
    plan: { ...objectOf(plan), steps },
  };
}

export function runIn(header: JsonObject): RunRecord {
  const [spec, stats] = [objectOf(header.eval), objectOf(header.stats)];
  const status = textOf(header.status) ?? 'started';
  const [began, ended] = [utcOf(stats.started_at), utcOf(stats.completed_at)];
  const dataset = textOf(objectOf(spec.dataset).name) ?? textOf(spec.task);
  const version = textOf(objectOf(spec.packages).inspect_ai) ?? '';
  return {
    graph_name: textOf(spec.task),
    model: textOf(spec.model),
    env: dataset,
    dataset,
    status: STATUSES[status] ?? status,
    error: textOf(objectOf(header.error).message),
    started_at: localOf(spec.created),
    started_utc: utcOf(spec.created),
    finished_at: localOf(stats.completed_at),
    active_at: ended,
    elapsed_sec: began && ended ? (Date.parse(ended) - Date.parse(began)) / 1000 : null,
    planned_episodes: plannedIn(header),
    limits: limitsIn(objectOf(spec.config)),
    reported_metrics: reportedIn(header),
    settings: settingsIn(header),
    incidental_settings: INCIDENTAL,
    named_episodes: true,
    lineage: [spec.task_id || spec.created, spec.task, spec.model].map(textOf).join(' '),
    carries_spend: compareNaturally(version, CARRIES_SPEND_SINCE) >= 0,
  };
}

/** All that the run says it spent, by model. A model that only graded is known by its role. */
export function totalUsageIn(header: JsonObject): UsageRecord[] {
  const spec = objectOf(header.eval);
  const { grader } = objectOf(spec.model_roles);
  const gradedBy = textOf(objectOf(grader).model ?? grader);
  return Object.entries(objectOf(objectOf(header.stats).model_usage)).map(([model, usage]) => ({
    ...usageOf(model, usage),
    role: model === gradedBy && model !== spec.model ? 'grader' : null,
  }));
}
