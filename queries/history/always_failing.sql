-- Episodes that at least two runs scored and none solved.
-- $run_id: limit to these runs (optional)
SELECT
  episode_index, arg_max(attempt, run_id) AS attempt, max(run_id) AS run_id, episode_id, task, split,
  count(*) AS runs, histogram(outcome) AS outcomes, any_value(instruction) AS instruction,
FROM passes($run_id)
WHERE success IS NOT NULL
GROUP BY episode_index, task, try, split, episode_id
HAVING count(*) >= 2 AND max(success) = 0
ORDER BY runs DESC, episode_index, task, split, episode_id;
