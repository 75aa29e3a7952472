-- An episode's firings as a waterfall, with dynamic children and the firings within a span under their parent.
-- $run_id: the run
-- $episode: the episode's index; leave it out for a run with one log for all episodes (optional)
-- $attempt: the attempt; 0 by default (optional)
-- $step: limit to one step (optional)
-- $node: limit to one node and its children (optional)
-- $ends: keep only this many firings at each end and the first faults, and drop the loop's own nodes (optional)
WITH RECURSIVE firings AS (
  SELECT
    seq, step, node_id, node_type, kind, parent_node_id, parent_seq, duration_ms, error, returned_error, llm_fault, loop_edge,
    split_part(node_id, '::', 1) AS root,
    -- Events with no clock follow one another without a gap.
    coalesce(epoch_us(ended_at) / 1000, sum(duration_ms) OVER (ORDER BY seq)) AS end_ms,
  FROM node_firings
  WHERE run_id = $run_id AND episode_index IS NOT DISTINCT FROM $episode::INTEGER
    AND coalesce(attempt, 0) = coalesce($attempt::INTEGER, 0)
),
-- The firings that each one lies within, from the outermost down to itself. Past 50 levels it is shown at the top.
lineage AS (
  SELECT seq, [seq] AS path, [node_id] AS nodes FROM firings WHERE seq IN (SELECT parent_seq FROM firings) AND parent_seq IS NULL
  UNION ALL
  SELECT firings.seq, path || [firings.seq], nodes || [node_id] FROM firings JOIN lineage ON parent_seq = lineage.seq WHERE len(path) < 50
),
nested AS (
  -- Children are logged before their parent, which has no line at all if one of them raised.
  SELECT
    *,
    last_value(if(parent_node_id IS NULL, seq, NULL) IGNORE NULLS) OVER (PARTITION BY step, root ORDER BY seq DESC ROWS UNBOUNDED PRECEDING) AS root_seq,
    if(root_seq IS NULL OR parent_node_id IS NULL, [], regexp_extract_all(node_id, '::dyn(\d+)', 1)::INTEGER[]) AS branch,
    -- A span outlasts a step, so the bars of a tree share one scale.
    CASE WHEN count(path) OVER () = 0 THEN step END AS scale,
  FROM firings LEFT JOIN lineage USING (seq)
),
placed AS (
  SELECT
    *,
    end_ms - if(parent_node_id IS NULL, family_ms, duration_ms) AS start_ms,
    row_number() OVER (ORDER BY coalesce(path[1], root_seq, seq), path, branch, seq) AS position,
    coalesce(error, returned_error, llm_fault) IS NOT NULL AS faulty,
  FROM nested LEFT JOIN (SELECT root_seq, sum(duration_ms) AS family_ms FROM nested GROUP BY root_seq) USING (root_seq)
),
-- Over thousands of steps, a join with groups is far quicker than a window.
scaled AS (
  FROM placed JOIN (
    SELECT scale AS shared_scale, min(start_ms) AS step_start, nullif(max(end_ms) - min(start_ms), 0) AS step_ms FROM placed GROUP BY scale
  ) ON scale IS NOT DISTINCT FROM shared_scale
),
spent AS (
  SELECT seq, any_value(model) AS model, sum(total_tokens) AS tokens, usd_total(sum(logged_usd), sum(estimated_usd)) AS total_usd,
    usd(sum(estimated_usd)) AS estimated_usd, sum(unpriced_calls) AS unpriced_calls,
  FROM spend(false) WHERE run_id = $run_id AND episode_index IS NOT DISTINCT FROM $episode::INTEGER
    AND coalesce(attempt, 0) = coalesce($attempt::INTEGER, 0)
  GROUP BY seq
)
SELECT
  seq, step, node_id, node_type, kind, parent_node_id, coalesce(len(path) - 1, len(branch)) AS depth, duration_ms,
  round((start_ms - step_start) / step_ms, 3) AS span_start, round((end_ms - start_ms) / step_ms, 3) AS span,
  model, tokens, total_usd, estimated_usd, unpriced_calls, coalesce(error, returned_error) AS error, llm_fault,
FROM scaled LEFT JOIN spent USING (seq)
WHERE ($step IS NULL OR step = $step::INTEGER)
  AND ($node IS NULL OR $node::VARCHAR IN (node_id, root) OR list_contains(nodes, $node::VARCHAR))
  AND ($ends IS NULL OR faulty OR loop_edge IS NOT true)
QUALIFY $ends IS NULL
  OR row_number() OVER (ORDER BY position) <= $ends::INTEGER
  OR row_number() OVER (ORDER BY position DESC) <= $ends::INTEGER
  OR (faulty AND row_number() OVER (PARTITION BY faulty, llm_fault IS NULL ORDER BY position) <= 5)
ORDER BY position;
