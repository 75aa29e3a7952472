-- How many samples flip between repeats of each side: its own passes, and other runs in the store that were set up alike.
-- $a: the runs of side A
-- $b: the runs of side B
-- $run_id: limit to these runs, the sides included (optional)
WITH members AS (SELECT 'A' AS side, unnest(run_list($a)) AS run_id UNION SELECT 'B', unnest(run_list($b))),
known AS MATERIALIZED (FROM variants($run_id)),
repeats AS (
  SELECT DISTINCT side, variant, other.run_id
  FROM members JOIN known USING (run_id) JOIN known other USING (variant)
  -- Where both sides record the same setup, the change is one that the files do not show, and another run could be of either.
  WHERE other.run_id = members.run_id
    OR variant NOT IN (SELECT variant FROM members JOIN known USING (run_id) GROUP BY variant HAVING min(side) <> max(side))
),
repeated AS (
  SELECT side, sample, min(success) < max(success) AS flipped, list(DISTINCT run_id) AS runs
  FROM repeats JOIN unnumbered_passes($run_id) USING (run_id)
  WHERE success IS NOT NULL AND NOT cut_off
  GROUP BY side, variant, sample
  HAVING count(*) > 1 AND bool_or(run_id IN (SELECT run_id FROM members))
)
SELECT side, count(DISTINCT sample) AS samples, count(DISTINCT sample) FILTER (flipped) AS flips, list_sort(list_distinct(flatten(list(runs)))) AS runs
FROM repeated
GROUP BY side
ORDER BY side;
