-- Groups of runs side by side: success over samples, metrics, cost, the leading cause of failure, and what was pooled.
-- $by: the columns or settings to group by, separated by commas
-- $run_id: limit to these runs (optional)
WITH grouped AS MATERIALIZED (FROM run_groups($run_id, $by)),
played AS MATERIALIZED (FROM unnumbered_passes($run_id) JOIN grouped USING (run_id)),
sampled AS (
  SELECT
    key, sample, avg(success) AS share, count(DISTINCT run_id) AS run_count, bool_or(conflict IS NOT NULL) AS conflicts,
    count(*) OVER (PARTITION BY sample) = (SELECT count(DISTINCT key) FROM played) AS is_shared,
  FROM played GROUP BY key, sample
),
rated AS (
  SELECT
    key, count(*) AS samples, count(share) AS scored_samples, round(sum(share), 9) AS solved,
    count(*) FILTER (run_count > 1) AS overlapping, NOT bool_or(conflicts) AS pairable,
    count(*) FILTER (is_shared) AS shared_samples, round(avg(share) FILTER (is_shared), 9) AS shared_rate,
  FROM sampled GROUP BY key
),
measured AS (
  SELECT key, map_from_entries(list((name, mean) ORDER BY name)) AS metrics
  FROM (
    SELECT key, name, round(avg(mean), 9) AS mean
    FROM (
      SELECT key, entry.key AS name, avg(entry.value) AS mean
      FROM (SELECT key, sample, unnest(map_entries(metrics)) AS entry FROM played) GROUP BY key, sample, entry.key
    )
    GROUP BY key, name
  )
  GROUP BY key
),
causes AS (
  SELECT key, cause AS leading_cause, count(*) AS leading_count FROM played WHERE success = 0 GROUP BY key, cause
  QUALIFY row_number() OVER (PARTITION BY key ORDER BY count(*) DESC, yields_ties(cause), cause) = 1
),
listed AS (
  SELECT run_id, sum(list_usd) AS run_list_usd, count(list_usd) = count(*) AS all_listed
  FROM spend(false) WHERE among(run_id, $run_id) GROUP BY run_id
),
summed AS (
  SELECT
    key, list(run_id ORDER BY run_id) AS runs, min(started_at) AS started_at,
    list_sort(list_distinct(list(nullif(concat_ws(' ', coalesce(dataset, env), split), '')))) AS benchmarks,
    sum(episodes) AS episodes, sum(scored) AS scored, sum(successes) AS successes,
    usd(sum(total_usd)) AS total_usd, usd(sum(estimated_usd)) AS estimated_usd, sum(unpriced_calls) AS unpriced_calls,
    bool_or(lower_bound) OR (sum(total_usd) IS NOT NULL AND bool_or(total_usd IS NULL AND finished > 0)) AS lower_bound,
    bool_or(run_id IN (SELECT run_id FROM price_gaps($run_id))) AS far_from_list,
    CASE WHEN bool_and(all_listed) THEN sum(run_list_usd) END AS list_usd,
  FROM grouped JOIN run_summaries USING (run_id) LEFT JOIN listed USING (run_id) GROUP BY key
),
joined AS (
  SELECT
    summed.* EXCLUDE (list_usd), coalesce(samples, 0) AS samples, solved / scored_samples AS success_rate,
    wilson(solved, scored_samples, -1) AS rate_low, wilson(solved, scored_samples, 1) AS rate_high,
    coalesce(overlapping, 0) AS overlapping, coalesce(pairable, false) AS pairable, shared_samples, shared_rate, (SELECT count(DISTINCT sample) FROM sampled) AS all_samples,
    (SELECT count(*) FROM played WHERE played.key = summed.key AND cut_off) AS cut_off,
    metrics, leading_cause, leading_count,
    usd(total_usd / nullif(episodes, 0)) AS usd_per_episode, usd(total_usd / nullif(successes, 0)) AS usd_per_success,
    usd(list_usd / nullif(episodes, 0)) AS list_usd_per_episode,
    -- The frontier goes by list price where the logged cost is far from it, and leaves out costs that are not fully known.
    CASE WHEN unpriced_calls = 0 AND NOT lower_bound THEN if(far_from_list, list_usd_per_episode, usd_per_episode) END AS frontier_usd,
  FROM summed LEFT JOIN rated USING (key) LEFT JOIN measured USING (key) LEFT JOIN causes USING (key)
)
SELECT
  *,
  CASE WHEN frontier_usd + success_rate IS NOT NULL THEN success_rate > 0 AND NOT EXISTS (
    FROM joined rival
    WHERE rival.benchmarks = joined.benchmarks AND rival.frontier_usd <= joined.frontier_usd AND rival.success_rate >= joined.success_rate
      AND (rival.frontier_usd < joined.frontier_usd OR rival.success_rate > joined.success_rate)
  ) END AS frontier,
FROM joined
ORDER BY success_rate DESC NULLS LAST, key;
