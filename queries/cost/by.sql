-- Spend and tokens by model, node, run, graph, day, episode or outcome, dearest first.
-- $by: model, node, run, graph, day, episode or outcome
-- $run_id: limit to these runs (optional)
-- $model: limit to one model (optional)
-- $reprice: true prices every call from the price table, ignoring logged costs (optional)
-- $tz: the time zone for days; UTC by default (optional)
-- $top: at most this many rows (optional)
WITH parts AS NOT MATERIALIZED (
  SELECT
    CASE WHEN $by IN ('run', 'episode') THEN run_id END AS run_id,
    CASE WHEN $by = 'episode' THEN episode_index END AS episode_index,
    CASE WHEN $by = 'episode' THEN attempt END AS attempt,
    CASE $by
      WHEN 'model' THEN model
      WHEN 'node' THEN node_group(node_id)
      WHEN 'graph' THEN graph_name
      WHEN 'outcome' THEN outcome
      WHEN 'episode' THEN outcome
      WHEN 'run' THEN graph_name
      WHEN 'day' THEN NULL
      ELSE error('by must be model, node, run, graph, day, episode or outcome')
    END AS name,
    -- Every zone's midnight is on a quarter hour, and converting each record would be slow.
    CASE WHEN $by = 'day' THEN epoch_ms(coalesce(ended_at, active_at)) // 900000 END AS quarter,
    calls, prompt_tokens, cached_tokens, completion_tokens, total_tokens,
    logged_usd, estimated_usd, unpriced_calls, unpriced_tokens,
  FROM spend(coalesce($reprice::BOOLEAN, false))
  LEFT JOIN (SELECT run_id, graph_name, active_at FROM runs WHERE $by IN ('run', 'graph', 'day')) USING (run_id)
  LEFT JOIN (
    SELECT run_id, episode_index, attempt, outcome FROM episode_outcomes
    WHERE $by IN ('outcome', 'episode') AND among(run_id, $run_id)
  ) USING (run_id, episode_index, attempt)
  WHERE among(run_id, $run_id) AND ($model IS NULL OR model IN (FROM models_named($model::VARCHAR)))
),
days AS (
  SELECT quarter, strftime(timezone(coalesce($tz::VARCHAR, 'UTC'), to_timestamp(quarter * 900)), '%Y-%m-%d') AS day
  FROM (SELECT DISTINCT quarter FROM parts WHERE $by = 'day')
),
summed AS (
  SELECT
    run_id, episode_index, attempt, coalesce(name, day) AS name,
    sum(calls) AS calls, sum(prompt_tokens) AS prompt_tokens, sum(cached_tokens) AS cached_tokens,
    sum(completion_tokens) AS completion_tokens, sum(total_tokens) AS total_tokens,
    count(*) > count(total_tokens) AS tokens_partial,
    usd(sum(logged_usd)) AS logged_usd, usd(sum(estimated_usd)) AS estimated_usd,
    sum(unpriced_calls) AS unpriced_calls, sum(unpriced_tokens) AS unpriced_tokens,
  FROM parts LEFT JOIN days USING (quarter)
  GROUP BY ALL
)
SELECT
  summed.*,
  cached_tokens / nullif(prompt_tokens, 0) AS cache_share,
  usd_total(logged_usd, estimated_usd) AS total_usd,
  round(total_usd / nullif(sum(total_usd) OVER (), 0), 9) AS share,
  success_rate,
  CASE WHEN unpriced_calls = 0 THEN usd(total_usd / nullif(successes, 0)) END AS usd_per_success,
  coalesce(r.lower_bound, e.lower_bound, g.lower_bound) AS lower_bound,
FROM summed
LEFT JOIN (SELECT run_id, success_rate, successes, lower_bound FROM run_cache WHERE $by = 'run') r USING (run_id)
LEFT JOIN (
  SELECT run_id, episode_index, attempt, lower_bound FROM episode_outcomes WHERE $by = 'episode' AND among(run_id, $run_id)
) e USING (run_id, episode_index, attempt)
LEFT JOIN (
  SELECT graph_name AS name, bool_or(lower_bound) AS lower_bound FROM run_summaries WHERE $by = 'graph' AND among(run_id, $run_id) GROUP BY ALL
  UNION ALL
  SELECT outcome, bool_or(lower_bound) FROM episode_outcomes WHERE $by = 'outcome' AND among(run_id, $run_id) GROUP BY ALL
) g USING (name)
ORDER BY CASE WHEN $by = 'day' THEN name END, total_usd DESC NULLS LAST, name, run_id, episode_index, attempt
LIMIT coalesce($top::INTEGER, 2147483647);
