-- It was in one place in four or more steps, or made the same tool call with the same result four times in a row.
-- Failures only.
WITH missed AS (SELECT run_id, episode_index, attempt FROM episode_outcomes WHERE is_miss(outcome)),
places AS (
  SELECT run_id, episode_index, attempt, 'in the same place ' || count(*) || ' times ' || at_steps(list(step)) AS evidence, list(seq) AS seqs
  FROM (
    SELECT run_id, episode_index, attempt, place, step, min(seq) AS seq
    FROM node_firings SEMI JOIN missed USING (run_id, episode_index, attempt) WHERE place IS NOT NULL GROUP BY ALL
  )
  GROUP BY run_id, episode_index, attempt, place HAVING count(*) >= 4
),
calls AS (
  SELECT run_id, episode_index, attempt, seq, step, tool, CASE WHEN result_hash IS NOT NULL OR error IS NOT NULL THEN hash(tool, arguments, result_hash, error) END AS likeness
  FROM tool_calls SEMI JOIN missed USING (run_id, episode_index, attempt)
),
repeated AS (SELECT run_id, episode_index, attempt, likeness FROM calls WHERE likeness IS NOT NULL GROUP BY ALL HAVING count(*) >= 4),
numbered AS (
  SELECT *, row_number() OVER (PARTITION BY run_id, episode_index, attempt ORDER BY seq) AS position
  FROM calls SEMI JOIN repeated USING (run_id, episode_index, attempt)
),
-- Equal calls in a row keep the same gap between their position among all calls and among their like.
streaks AS (
  SELECT run_id, episode_index, attempt, any_value(tool) || ' was called alike, with the same result, ' || count(*) || ' times in a row ' || at_steps(list(step)) AS evidence, list(seq) AS seqs
  FROM (SELECT *, position - row_number() OVER (PARTITION BY run_id, episode_index, attempt, likeness ORDER BY seq) AS gap FROM numbered SEMI JOIN repeated USING (run_id, episode_index, attempt, likeness))
  GROUP BY run_id, episode_index, attempt, likeness, gap HAVING count(*) >= 4
)
FROM (FROM places UNION ALL FROM streaks)
QUALIFY row_number() OVER (PARTITION BY run_id, episode_index, attempt ORDER BY len(seqs) DESC, list_min(seqs), evidence) = 1;
