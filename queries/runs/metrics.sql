-- The mean of each metric over finished episodes, and how many values were skipped as NaN or infinite.
-- $run_id: limit to these runs (optional)
SELECT entry.key AS metric, round(avg(entry.value), 9) AS mean, count(entry.value) AS episodes, count(*) - count(entry.value) AS skipped
FROM (SELECT unnest(map_entries(metrics)) AS entry FROM episodes WHERE among(run_id, $run_id))
GROUP BY metric
ORDER BY lower(metric);
