-- The mean and standard deviation of each side's success rate over its passes, on the episodes that every pass has.
-- $a: the runs of side A
-- $b: the runs of side B
WITH played AS (
  SELECT *, max(pass) OVER (PARTITION BY side, episode_index, task, try) AS times, max(pass) OVER (PARTITION BY side) AS most
  FROM (SELECT 'A' AS side, * FROM passes($a) UNION ALL SELECT 'B', * FROM passes($b))
)
SELECT side, count(*) AS passes, max(episodes) AS episodes, round(avg(rate), 9) AS mean_rate, round(stddev_samp(rate), 9) AS sd
FROM (SELECT side, count(*) AS episodes, avg(success) AS rate FROM played WHERE times = most GROUP BY side, pass)
GROUP BY side
ORDER BY side;
