-- Paired differences, B minus A, in each metric, cost, tokens, steps and time, with 95% t intervals.
-- $a: the runs of side A
-- $b: the runs of side B
WITH measured AS (
  SELECT side, episode_index, task, try, unnest(
    map_entries(metrics) || [
      {key: 'cost (USD)', value: total_usd}, {key: 'tokens', value: tokens},
      {key: 'steps', value: step_count}, {key: 'time (s)', value: elapsed_sec}
    ], recursive := true
  )
  FROM (SELECT 'a' AS side, * FROM passes($a) UNION ALL SELECT 'b', * FROM passes($b))
),
paired AS (
  SELECT key, avg(value) FILTER (side = 'a') AS a, avg(value) FILTER (side = 'b') AS b
  FROM measured WHERE key <> 'success' GROUP BY key, episode_index, task, try
),
summed AS (
  SELECT
    key AS metric, count(*) AS episodes, round(avg(a), 9) AS a_mean, round(avg(b), 9) AS b_mean, round(avg(b - a), 9) AS difference,
    t95(count(*) - 1) * stddev_samp(b - a) / sqrt(count(*)) AS margin,
  FROM paired WHERE b - a IS NOT NULL GROUP BY key
)
SELECT * EXCLUDE (margin), round(difference - margin, 9) AS low, round(difference + margin, 9) AS high
FROM summed
ORDER BY metric IN ('cost (USD)', 'tokens', 'steps', 'time (s)'), lower(metric);
