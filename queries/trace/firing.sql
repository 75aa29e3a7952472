-- One firing with its timing, usage and error.
-- $run_id: the run
-- $episode: the episode's index
-- $seq: the firing's order in the log
SELECT
  f.* EXCLUDE (error, returned_error, stop, place), coalesce(error, returned_error) AS error,
  model, calls, prompt_tokens, cached_tokens, completion_tokens,
  usd_total(logged_usd, estimated_usd) AS total_usd, estimated_usd, unpriced_calls,
FROM node_firings f
LEFT JOIN (
  SELECT any_value(model) AS model, sum(COLUMNS('^(calls|.*_tokens|(logged|estimated)_usd|unpriced_calls)$'))
  FROM spend(false) WHERE run_id = $run_id AND episode_index = $episode::INTEGER AND seq = $seq::INTEGER
) ON true
WHERE run_id = $run_id AND episode_index = $episode::INTEGER AND seq = $seq::INTEGER;
