-- The episodes whose prompts, replies, port values or node errors hold a text, each with the first firing that does.
-- $text: what to look for, in any case
-- $run_id: the run
-- $regex: true takes the text as a regular expression (optional)
-- $paths: the logs to read; by default all of the run's (optional)
-- $node: limit to one node and its children (optional)
-- $outcome: limit to these outcomes (optional)
-- $each: true gives a row for every firing that holds the text (optional)
WITH sifted AS NOT MATERIALIZED (
  FROM lines_of_runs($run_id, coalesce($paths, log_patterns($run_id)))
  WHERE $regex::BOOLEAN IS true OR regexp_matches(raw, line_pattern($text::VARCHAR))
),
likely AS (
  SELECT
    run_id, episode_index, attempt, seq, step, node_id, error, shapes, raw, tool,
    json_extract(line, ['outputs', 'inner_log', 'inputs', 'messages'])::VARCHAR[] AS ports,
  FROM firings_with($run_id, 'sifted')
  WHERE ($node IS NULL OR $node::VARCHAR IN (node_id, split_part(node_id, '::', 1))) AND CASE
    WHEN $regex::BOOLEAN IS NOT true THEN true
    -- An anchor refers to the ends of a value, which a whole line does not show.
    WHEN regexp_matches($text::VARCHAR, '(^|[^\[])\^|\$|\\[Az]') THEN true
    ELSE regexp_matches(unescaped(line), text_pattern($text::VARCHAR, $regex::BOOLEAN))
  END
),
masked AS (
  -- An image's bytes and a message's role and kind are not text, and an entry of the inner log is named by its key.
  SELECT * EXCLUDE (ports, shapes, raw, tool, error), regexp_replace(
    redact(concat(
      '{"error":', coalesce(to_json(error), 'null'), ',"outputs":' || ports[1], ',"inner_log":' || ports[2],
      ',"inputs":' || ports[3], ',"messages":' || ports[4],
      CASE WHEN $regex::BOOLEAN IS NOT true AND looks_copied($text::VARCHAR) THEN concat(
        ',"call":' || to_json(tool || ' ' || redact(ports[3])), ',"log_line":', to_json(redact(without_echoes(raw, shapes)))
      ) END, '}'
    )), '(\{)(?:"key":("[^"\\]*"),"value"|"role":"\w+","kind":"\w+",)|;base64,[A-Za-z0-9+/=]*', '\1\2', 'g'
  ) AS content
  FROM likely
),
-- Plain words can be counted without taking the values apart, so only an episode's first few firings need that.
counted AS (
  SELECT *, $regex::BOOLEAN IS NOT true AND NOT looks_copied($text::VARCHAR) AND $each::BOOLEAN IS NOT true AS plain,
    count(*) OVER episode AS lines,
  FROM masked
  WHERE $regex::BOOLEAN OR regexp_matches(content, line_pattern($text::VARCHAR))
  WINDOW episode AS (PARTITION BY run_id, episode_index, attempt)
  QUALIFY NOT plain OR row_number() OVER (episode ORDER BY seq) <= 5
),
hits AS (
  SELECT
    run_id, episode_index, attempt, seq, step, node_id, id, plain, lines, atom ->> '$' AS value,
    replace(regexp_replace(fullkey, '^\$\.(inner_log\[\d+\]\.)?', ''), '"', '') AS field,
  FROM counted, json_tree(content)
  WHERE regexp_matches(atom ->> '$', text_pattern($text::VARCHAR, $regex::BOOLEAN))
),
firsts AS (
  SELECT
    run_id, episode_index, attempt, if(bool_or(plain), max(lines), count(DISTINCT seq)) AS firings,
    unnest(arg_min({seq: seq, step: step, node_id: node_id, field: field, value: value}, (seq, id))),
  FROM hits
  GROUP BY run_id, episode_index, attempt, CASE WHEN $each::BOOLEAN THEN hits.seq END
)
SELECT
  run_id, episode_index, attempt, outcome, firsts.firings, seq, step, node_id, field,
  matches_of(value, text_pattern($text::VARCHAR, $regex::BOOLEAN)) AS matched, snippet(value, matched[1]) AS snippet,
FROM firsts LEFT JOIN episode_outcomes USING (run_id, episode_index, attempt)
WHERE $outcome IS NULL OR is_wanted(outcome, $outcome)
ORDER BY run_id DESC, episode_index, attempt, seq;
