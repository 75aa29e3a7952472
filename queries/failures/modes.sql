-- Episodes per outcome, with what each failure mode costs in success points and in dollars.
-- $run_id: limit to these runs (optional)
WITH modes(rank, outcome, meaning) AS (VALUES
  (0, 'success', 'succeeded'),
  (1, 'step0', 'never finished a step'),
  (2, 'error', 'node error or timeout'),
  (3, 'zero-acc', 'scored zero, never reached the goal'),
  (4, 'wandered', 'got closer, then drifted off'),
  (5, 'early-stop', 'reached the goal, ended elsewhere'),
  (6, 'unscored', 'no success metric'),
  (7, 'unfinished', 'no result: in flight, or killed')
),
counted AS (
  SELECT
    outcome, count(*) AS found, count(*) FILTER (silent_calls > 0) AS llm_silent,
    usd(sum(total_usd)) AS total_usd, usd(sum(estimated_usd)) AS estimated_usd,
    sum(unpriced_calls) AS unpriced_calls, bool_or(lower_bound) AS lower_bound,
  FROM episode_outcomes WHERE among(run_id, $run_id) GROUP BY outcome
),
covered AS (
  SELECT
    sum(scored) AS all_scored,
    coalesce(sum(scored) FILTER (measures_wandered), 0) AS wandered,
    coalesce(sum(scored) FILTER (measures_early_stop), 0) AS early_stop,
  FROM run_cache WHERE among(run_id, $run_id)
),
joined AS (
  SELECT *, CASE outcome WHEN 'wandered' THEN wandered WHEN 'early-stop' THEN early_stop ELSE all_scored END AS measured
  FROM modes LEFT JOIN counted USING (outcome), covered
)
SELECT
  outcome,
  if(measured = 0, found, coalesce(found, 0)) AS episodes,
  episodes IS NOT NULL AS measurable,
  episodes / max(found) OVER () AS bar,
  CASE WHEN is_failure(outcome) THEN episodes / all_scored END AS rate_lost,
  total_usd, estimated_usd, unpriced_calls, lower_bound, llm_silent,
  CASE
    WHEN episodes IS NULL AND outcome = 'wandered' THEN 'not measurable: the env records no closest distance'
    WHEN episodes IS NULL THEN 'not measurable: the env records no oracle_success'
    ELSE concat_ws('; ', meaning,
      CASE WHEN llm_silent > 0 AND is_failure(outcome) THEN 'the LLM failed in ' || llm_silent END,
      CASE WHEN measured < all_scored THEN 'not measurable in ' || plural(all_scored - measured, 'episode') END)
  END AS meaning,
FROM joined
WHERE found > 0 OR (all_scored > 0 AND outcome IN ('success', 'zero-acc', 'wandered', 'early-stop'))
ORDER BY rank;
