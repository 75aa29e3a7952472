-- The success rate and cost of a set of runs taken together.
-- $run_id: limit to these runs (optional)
WITH summed AS (
  SELECT
    count(*) AS runs,
    coalesce(sum(episodes), 0) AS episodes,
    coalesce(sum(scored), 0) AS scored,
    coalesce(sum(successes), 0) AS successes,
    usd(sum(total_usd)) AS total_usd,
    usd(sum(estimated_usd)) AS estimated_usd,
    sum(unpriced_calls) AS unpriced_calls,
    bool_or(lower_bound) AS lower_bound,
  FROM run_cache WHERE among(run_id, $run_id)
)
SELECT
  *, successes / nullif(scored, 0) AS success_rate,
  wilson(successes, scored, -1) AS rate_low, wilson(successes, scored, 1) AS rate_high,
FROM summed;
