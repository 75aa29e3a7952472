-- The mean and standard deviation of each side's success rate over its passes.
-- $a: the runs of side A
-- $b: the runs of side B
SELECT side, count(*) AS passes, round(avg(rate), 9) AS mean_rate, round(stddev_samp(rate), 9) AS sd
FROM (
  SELECT 'A' AS side, avg(success) AS rate FROM passes($a) GROUP BY pass
  UNION ALL
  SELECT 'B', avg(success) FROM passes($b) GROUP BY pass
)
GROUP BY side
ORDER BY side;
