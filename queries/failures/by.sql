-- Where failures gather: the failure rate with its Wilson 95% interval, by scene, task or instruction length.
-- $by: scene, task or instruction-length
-- $run_id: limit to these runs (optional)
WITH scored AS (
  SELECT outcome, nullif(len(regexp_extract_all(instruction, '\S+')), 0) AS words, CASE $by
    WHEN 'scene' THEN scene_of(scene_id)
    WHEN 'task' THEN coalesce(task_of(selectors), metrics['task_id']::BIGINT::VARCHAR)
    WHEN 'instruction-length' THEN format('{}-{} words', words // 10 * 10, words // 10 * 10 + 9)
    ELSE error('by must be scene, task or instruction-length')
  END AS name
  FROM episode_outcomes JOIN episodes USING (run_id, episode_index, attempt)
  WHERE among(run_id, $run_id) AND is_scored(outcome)
),
counted AS (
  SELECT coalesce(name, '(none)') AS name, count(*) AS episodes, count(*) FILTER (is_failure(outcome)) AS failures,
    histogram(outcome) AS outcomes,
  FROM scored GROUP BY ALL
)
SELECT *, failures / episodes AS failure_rate, wilson(failures, episodes, -1) AS rate_low, wilson(failures, episodes, 1) AS rate_high
FROM counted
ORDER BY CASE WHEN $by = 'instruction-length' THEN try_cast(split_part(name, '-', 1) AS INTEGER) END, rate_low DESC, name;
