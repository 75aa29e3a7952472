-- Total spend as logged, estimated and unpriced, with cache share, cost per success and spend on failures.
-- $run_id: limit to these runs (optional)
-- $model: limit to one model (optional)
-- $reprice: true prices every call from the price table, ignoring logged costs (optional)
WITH per_run AS (
  SELECT
    run_id,
    sum(calls) AS calls, sum(prompt_tokens) AS prompt_tokens, sum(cached_tokens) AS cached_tokens,
    sum(completion_tokens) AS completion_tokens, sum(total_tokens) AS total_tokens,
    sum(calls) FILTER (total_tokens IS NULL) AS calls_without_tokens,
    sum(usd_cost) AS as_logged_usd, sum(logged_usd) AS logged_usd, sum(estimated_usd) AS estimated_usd,
    sum(unpriced_calls) AS unpriced_calls, sum(unpriced_tokens) AS unpriced_tokens,
    sum(coalesce(logged_usd, estimated_usd)) FILTER (failed) AS failures_usd,
    list(DISTINCT coalesce(model, '(unnamed)')) FILTER (unpriced_calls > 0) AS unpriced_models,
  FROM spend(coalesce($reprice::BOOLEAN, false))
  LEFT JOIN (
    SELECT run_id, episode_index, attempt, true AS failed FROM episode_outcomes WHERE among(run_id, $run_id) AND is_failure(outcome)
  ) USING (run_id, episode_index, attempt)
  WHERE among(run_id, $run_id) AND ($model IS NULL OR model IN (FROM models_named($model::VARCHAR)))
  GROUP BY run_id
)
SELECT
  usd_total(sum(s.logged_usd), sum(s.estimated_usd)) AS total_usd,
  usd(sum(s.logged_usd)) AS logged_usd,
  usd(sum(s.estimated_usd)) AS estimated_usd,
  usd(sum(as_logged_usd)) AS as_logged_usd,
  coalesce(sum(s.unpriced_calls), 0) AS unpriced_calls,
  sum(unpriced_tokens) AS unpriced_tokens,
  list_sort(list_distinct(flatten(list(unpriced_models)))) AS unpriced_models,
  sum(s.calls) AS calls,
  coalesce(sum(calls_without_tokens), 0) AS calls_without_tokens,
  sum(prompt_tokens) AS prompt_tokens,
  sum(cached_tokens) AS cached_tokens,
  sum(completion_tokens) AS completion_tokens,
  sum(total_tokens) AS total_tokens,
  sum(cached_tokens) / nullif(sum(prompt_tokens), 0) AS cache_share,
  -- Over the runs that have a success rate and are priced in full.
  usd(
    sum(usd_total(s.logged_usd, s.estimated_usd)) FILTER (scored > 0 AND s.unpriced_calls = 0)
    / nullif(sum(successes) FILTER (s.unpriced_calls = 0), 0)
  ) AS usd_per_success,
  usd(sum(failures_usd)) AS failures_usd,
  coalesce(bool_or(lower_bound), false) AS lower_bound,
  list_sort(list_distinct(flatten(list(remote_nodes)))) AS remote_nodes,
  coalesce(bool_or(s.calls > 0 AND first_firing_at IS NULL), false) AS undated,
FROM run_summaries LEFT JOIN per_run s USING (run_id)
WHERE among(run_id, $run_id);
