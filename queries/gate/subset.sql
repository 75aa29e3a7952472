-- The chosen episodes of a run with their selectors, and the run's request.
-- $run_id: the run
-- $outcome: outcomes, separated by commas; "failed" stands for every failure (optional)
-- $tag: limit to episodes with this tag (optional)
-- $brief: true leaves out the request, which every row would repeat (optional)
SELECT episode_index, attempt, outcome, ended_by, cut_off, episode_id, selectors, metadata, if($brief::BOOLEAN, NULL, settings) AS settings
FROM episodes JOIN episode_outcomes USING (run_id, episode_index, attempt) JOIN runs USING (run_id)
WHERE run_id = $run_id
  AND ($outcome IS NULL OR is_wanted(outcome, $outcome))
  AND ($tag IS NULL OR list_contains(tags, $tag::VARCHAR))
ORDER BY episode_index, attempt;
