-- The paired difference in success rate, B minus A, with its 95% interval, p-value and verdict.
-- With one pass a side: Newcombe's interval and the exact McNemar test.
-- With more: a t interval over the episodes' mean differences, and a seeded sign-flip test.
-- $a: the runs of side A
-- $b: the runs of side B
WITH joined AS (SELECT *, b.success - a.success AS gain FROM pairs($a, $b)),
counted AS (
  SELECT
    count(*) FILTER (a IS NOT NULL AND b IS NOT NULL) AS paired,
    count(*) FILTER (b IS NULL) AS unpaired_a,
    count(*) FILTER (a IS NULL) AS unpaired_b,
    count(gain) AS scored,
    count(*) FILTER (gain < 0) AS a_only,
    count(*) FILTER (gain > 0) AS b_only,
    count(*) FILTER (gain = 0 AND a.success = 1) AS both_succeeded,
    round(avg(a.success) FILTER (gain IS NOT NULL), 9) AS a_rate,
    round(avg(b.success) FILTER (gain IS NOT NULL), 9) AS b_rate,
    round(avg(gain), 9) AS difference,
    stddev_samp(gain) AS spread,
    coalesce(max(greatest(a.passes, b.passes)) FILTER (gain IS NOT NULL) > 1, false) AS repeated,
    list(gain ORDER BY episode_index, task, try) FILTER (gain <> 0) AS gains,
  FROM joined
),
flips AS (
  SELECT sum(if(hash(draw * 1000003 + position) >> 20 & 1 = 0, gain, -gain)) AS total
  FROM (SELECT unnest(gains) AS gain, generate_subscripts(gains, 1) AS position FROM counted WHERE repeated), range(10000) draws(draw)
  GROUP BY draw
),
tested AS (
  SELECT
    *,
    scored - a_only - b_only - both_succeeded AS neither,
    t95(scored - 1) * spread / sqrt(scored) AS margin,
    round(if(repeated, greatest(-1, difference - margin), newcombe(both_succeeded, b_only, a_only, neither, -1)), 9) AS difference_low,
    round(if(repeated, least(1, difference + margin), newcombe(both_succeeded, b_only, a_only, neither, 1)), 9) AS difference_high,
    CASE
      WHEN scored = 0 THEN NULL
      WHEN repeated THEN (SELECT (1 + count(*) FILTER (abs(total) >= abs(list_sum(gains)) - 1e-9)) / (1 + count(*)) FROM flips)
      ELSE mcnemar(a_only, b_only)
    END AS p_value,
  FROM counted
)
SELECT
  paired, unpaired_a, unpaired_b, scored, a_only, b_only, a_rate, b_rate, difference,
  CASE WHEN scored > 0 THEN difference_low END AS difference_low,
  CASE WHEN scored > 0 THEN difference_high END AS difference_high,
  p_value,
  if(repeated, 'sign-flip', 'exact McNemar') AS test,
  CASE
    WHEN scored = 0 THEN 'no success rate to compare'
    WHEN p_value < 0.05 THEN if(difference > 0, 'B is better', 'B is worse')
    WHEN scored < 30 OR difference_high - difference_low > 0.2 THEN 'too few episodes to tell'
    ELSE 'no clear difference'
  END AS verdict,
FROM tested;
