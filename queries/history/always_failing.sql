-- Samples that at least two runs scored and none solved.
-- $run_id: limit to these runs (optional)
SELECT
  unnest(arg_max(struct_pack(episode_index, attempt, run_id, named_episodes), (run_id, -attempt))),
  max(episode_id) AS episode_id, any_value(task) AS task, max(split) AS split, sample AS sample_key,
  count(DISTINCT run_id) AS runs, histogram(outcome) AS outcomes, max(instruction) AS instruction,
FROM unnumbered_passes($run_id)
WHERE success IS NOT NULL AND NOT cut_off
GROUP BY sample
HAVING runs >= 2 AND max(success) = 0
ORDER BY runs DESC, min(episode_index), sample;
