-- In how many episodes of each run an inner_log key appears, and how those episodes did against the rest.
-- $key: the key
-- $run_id: the run
-- $paths: the logs to read; by default all of the run's (optional)
-- $node: limit to one node and its children (optional)
-- $outcome: limit to these outcomes (optional)
WITH fired AS (
  SELECT run_id, episode_index, attempt, count(*) AS hits, list(DISTINCT node_group(node_id)) AS node_ids
  FROM firing_lines($run_id, coalesce($paths, log_patterns($run_id)))
  WHERE CASE WHEN regexp_matches(line, line_pattern($key::VARCHAR)) THEN list_contains(line ->> '$.inner_log[*].key', $key::VARCHAR) END
    AND ($node IS NULL OR $node::VARCHAR IN (node_id, split_part(node_id, '::', 1)))
  GROUP BY ALL
)
SELECT
  run_id,
  -- A run with one log for all has firings that belong to no episode.
  if(bool_or(episode_index IS NULL), NULL, count(hits)) AS episodes_with_key,
  count(outcome) AS episodes, coalesce(sum(hits), 0) AS firings,
  list_sort(list_distinct(flatten(list(node_ids)))) AS nodes,
  avg((outcome = 'success')::INTEGER) FILTER (is_scored(outcome) AND hits IS NOT NULL) AS success_with,
  CASE WHEN episodes_with_key IS NOT NULL THEN avg((outcome = 'success')::INTEGER) FILTER (is_scored(outcome) AND hits IS NULL) END
    AS success_without,
FROM (FROM episode_outcomes WHERE among(run_id, $run_id)) FULL JOIN fired USING (run_id, episode_index, attempt)
WHERE $outcome IS NULL OR is_wanted(outcome, $outcome)
GROUP BY run_id
ORDER BY run_id DESC;
