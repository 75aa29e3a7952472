-- The episodes whose prompts, replies, port values or node errors hold a text, each with the first firing that does.
-- $text: what to look for, in any case
-- $run_id: the run
-- $paths: the logs to read; by default all of the run's (optional)
-- $node: limit to one node and its children (optional)
-- $outcome: limit to these outcomes (optional)
WITH lines AS (
  SELECT run_id, episode_index, attempt, seq, step, node_id, error, json_object(
    'error', error, 'outputs', payload(line, 'outputs'), 'inner_log', payload(line, 'inner_log'), 'inputs', payload(line, 'inputs')
  ) AS content
  FROM firing_lines($run_id, coalesce($paths, log_patterns($run_id)))
  WHERE regexp_matches(line, line_pattern($text::VARCHAR)) AND ($node IS NULL OR $node::VARCHAR IN (node_id, split_part(node_id, '::', 1)))
),
hits AS (
  SELECT
    run_id, episode_index, attempt, seq, step, node_id, id,
    coalesce(content ->> (nullif(regexp_extract(fullkey, '^\$\.inner_log\[\d+\]'), '') || '.key'), fullkey[3:]) AS field,
    snippet(atom ->> '$', $text::VARCHAR) AS snippet,
  FROM lines, json_tree(content)
  WHERE contains(lower(atom ->> '$'), lower($text::VARCHAR)) AND NOT regexp_matches(fullkey, '^\$\.inner_log\[\d+\]\.key$')
)
SELECT
  run_id, episode_index, attempt, outcome, count(DISTINCT seq) AS firings,
  unnest(arg_min({seq: seq, step: step, node_id: node_id, field: field, snippet: snippet}, (seq, id))),
FROM hits LEFT JOIN episode_outcomes USING (run_id, episode_index, attempt)
WHERE $outcome IS NULL OR is_wanted(outcome, $outcome)
GROUP BY run_id, episode_index, attempt, outcome
ORDER BY run_id DESC, episode_index, attempt;
