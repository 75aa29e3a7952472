-- Node, episode and run errors grouped by message, with ids and numbers masked, commonest first.
-- $run_id: limit to these runs (optional)
WITH errors AS (
  SELECT 'node' AS level, run_id, episode_index, attempt, seq, node_group(node_id) AS node_id, ended_at AS seen_at,
    coalesce(error, returned_error) AS error
  FROM node_firings WHERE among(run_id, $run_id) AND (error IS NOT NULL OR returned_error IS NOT NULL)
  UNION ALL BY NAME
  SELECT 'episode' AS level, run_id, episode_index, attempt, error
  FROM (FROM episodes WHERE among(run_id, $run_id) AND error IS NOT NULL) JOIN episode_outcomes USING (run_id, episode_index, attempt)
  -- Such an error only repeats its nodes' errors.
  WHERE NOT (node_errors > 0 AND contains(error, 'node error(s) during run'))
  UNION ALL BY NAME
  SELECT 'run' AS level, run_id, error FROM runs WHERE among(run_id, $run_id) AND error IS NOT NULL
),
masked AS (
  SELECT
    *,
    coalesce(seen_at, last_firing_at, active_at) AS seen,
    gist(error)
      .regexp_replace('(?i)\b(0x[0-9a-f]+|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12})\b', '<id>', 'g')
      .regexp_replace('\b([A-Za-z]+[_-])?(\d+[A-Za-z]+\d|[A-Za-z]+\d+[A-Za-z])[A-Za-z0-9]{3,}\b', '<id>', 'g')
      .regexp_replace('\d+(\.\d+)?', '<n>', 'g') AS pattern,
  FROM errors JOIN (SELECT run_id, last_firing_at, active_at FROM run_summaries WHERE among(run_id, $run_id)) USING (run_id)
)
SELECT
  level, if(pattern = '', '(empty message)', pattern) AS message,
  count(*) AS count, count(DISTINCT run_id) AS runs, list_sort(list_distinct(list(DISTINCT node_id))) AS nodes,
  date_trunc('second', min(seen)) AS first_seen, date_trunc('second', max(seen)) AS last_seen,
  unnest(max({run_id: run_id, episode_index: episode_index, attempt: attempt, seq: seq, example: error})),
FROM masked
GROUP BY level, pattern
ORDER BY count DESC, level DESC, message;
