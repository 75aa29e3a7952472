-- Each sample with its result in each run, the hardest first. Episodes that the provider or a cancellation cut off do not count.
-- $by: the columns or settings whose runs share a column, separated by commas; run by default (optional)
-- $run_id: limit to these runs (optional)
WITH played AS MATERIALIZED (
  SELECT *, group_name(key) AS name, CASE WHEN NOT cut_off THEN success END AS counted
  FROM unnumbered_passes($run_id) JOIN run_groups($run_id, coalesce($by, 'run')) USING (run_id)
),
-- Runs that were set up differently may differ for a reason, so only repeats make a sample flaky.
flips AS (
  SELECT DISTINCT sample FROM played JOIN variants($run_id) USING (run_id) GROUP BY sample, variant HAVING min(counted) < max(counted)
),
cells AS (
  SELECT
    sample, name, avg(counted) AS rate, max(instruction) AS instruction, any_value(task) AS task,
    -- A cell opens a failure where it has one.
    unnest(arg_min(struct_pack(run_id, episode_index, attempt, episode_id, named_episodes, outcome), (counted, run_id, attempt))),
  FROM played GROUP BY sample, name
)
SELECT
  sample AS sample_key, any_value(task) AS task, max(instruction) AS instruction,
  round(avg(rate), 9) AS solve_rate, count(rate) AS tried, count(*) FILTER (rate > 0) AS solved,
  tried > 0 AND solved = 0 AS unsolved,
  CASE WHEN solved = 1 AND tried > 1 THEN any_value(name) FILTER (rate > 0) END AS only_solver,
  sample IN (FROM flips) AS flaky,
  list(struct_pack(name, rate, run_id, episode_index, attempt, episode_id, named_episodes, outcome) ORDER BY name) AS cells,
FROM cells
GROUP BY sample
ORDER BY solve_rate NULLS LAST, tried DESC, min(episode_index), sample;
