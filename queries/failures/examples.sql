-- Up to three episodes of each outcome but success and unscored, from its newest runs, with as many causes among them as there are.
-- $run_id: limit to these runs (optional)
WITH newest AS (
  SELECT unnest(max(run_id, 3)) AS run_id
  FROM (SELECT run_id, unnest(map_keys(outcomes)) AS outcome FROM run_cache WHERE among(run_id, $run_id))
  GROUP BY outcome
),
chosen AS (
  FROM (
    SELECT *, row_number() OVER (PARTITION BY outcome, cause ORDER BY run_id DESC, episode_index, attempt) AS turn
    FROM episode_outcomes
    WHERE among(run_id, $run_id) AND run_id IN (FROM newest) AND (is_failure(outcome) OR outcome = 'unfinished')
  )
  QUALIFY row_number() OVER (PARTITION BY outcome ORDER BY turn, run_id DESC, episode_index, attempt) <= 3
)
SELECT
  run_id, episode_index, attempt, outcome, ended_by, tags, episode_id, task_of(selectors) AS task, instruction,
  evidence(chosen, error, step_count) AS evidence,
FROM chosen JOIN episodes USING (run_id, episode_index, attempt)
ORDER BY outcome, run_id DESC, episode_index, attempt;
