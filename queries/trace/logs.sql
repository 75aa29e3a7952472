-- The log files that can be read, newest run first, with the glob that names each for the $paths of other queries.
-- $run_id: limit to these runs (optional)
-- $episode: limit to one episode's index (optional)
-- $attempt: limit to the logs that may hold this attempt (optional)
-- $outcome: limit to logs that hold one of these outcomes (optional)
SELECT run_id, log_reference(layout, log_patterns, folder, name) AS glob, size
FROM run_files f JOIN runs USING (run_id)
WHERE kind = 'log' AND state = 'loaded' AND NOT missing AND among(run_id, $run_id)
  AND ($episode IS NULL OR episode_index = $episode::INTEGER)
  AND coalesce(attempt = $attempt::INTEGER, true)
  AND ($outcome IS NULL OR (run_id, episode_index) IN (
    SELECT (run_id, episode_index) FROM episode_outcomes WHERE is_wanted(outcome, $outcome)
  ))
ORDER BY started_at DESC NULLS LAST, run_id DESC, episode_index, attempt;
