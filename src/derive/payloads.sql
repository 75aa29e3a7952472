-- Reading prompts, replies and port values from the logs, where they stay. text.ts fills in the names in angle brackets.

-- glob_literal(path): a path as a glob that matches only itself.
CREATE OR REPLACE MACRO glob_literal(path) AS regexp_replace(path, <<GLOB_SPECIALS>>, '[\1]', 'g');

-- log_reference(layout, patterns, folder, name): what names one log in the paths that these macros take.
CREATE OR REPLACE MACRO log_reference(layout, patterns, folder, name) AS if(
  starts_with(patterns[1], <<UNPACKED>>),
  <<UNPACKED>> || layout || chr(10) || folder || chr(10) || name,
  glob_literal(file_path(folder, name))
);

-- In runlens's own SQL, a function that unpacks these files takes the place of this macro.
CREATE OR REPLACE MACRO unpacked_lines(paths) AS TABLE
SELECT NULL::VARCHAR AS path, NULL::INTEGER AS seq, NULL::VARCHAR AS line
WHERE CASE WHEN len(paths) > 0 THEN error('The text of these runs can be read only through runlens, as with runlens sql.') END;

-- The lines of the logs that DuckDB reads by itself, in no order.
CREATE OR REPLACE MACRO plain_lines(paths) AS TABLE
SELECT filename, json FROM read_ndjson_objects(
  list_filter(paths, lambda path: NOT starts_with(path, <<UNPACKED>>)) || [<<NO_LINES>>],
  ignore_errors = true, hive_partitioning = false, maximum_object_size = <<MAX_LINE_BYTES>>
);

-- The lines of any logs, without the cost of numbering them.
CREATE OR REPLACE MACRO raw_lines(paths) AS TABLE
FROM plain_lines(paths)
UNION ALL
SELECT path, line FROM unpacked_lines(list_filter(paths, lambda path: starts_with(path, <<UNPACKED>>)));

-- log_lines(paths): the lines of log files, each with its path and seq. An unreadable line is NULL.
CREATE OR REPLACE MACRO log_lines(paths) AS TABLE
SELECT filename AS path, n - max(start) OVER (ROWS UNBOUNDED PRECEDING) AS seq, json AS line
FROM (
  SELECT *, CASE WHEN filename IS DISTINCT FROM lag(filename) OVER () THEN n END AS start
  FROM (SELECT filename, json, row_number() OVER () AS n FROM plain_lines(paths))
)
UNION ALL
SELECT path, seq, line::JSON FROM unpacked_lines(list_filter(paths, lambda path: starts_with(path, <<UNPACKED>>)));

-- Joins lines, which name their firings, to all else that is known of those. `line` is the `raw` one, put into the one shape.
CREATE OR REPLACE MACRO firings_with(run, lines) AS TABLE
SELECT * EXCLUDE (shaped), if(shapes IS NULL, shaped, without_echoes(shaped, shapes)::JSON) AS line
FROM (SELECT *, <<LINE_OF_SOURCE>> AS shaped FROM (
  SELECT f.*, layout, tool, arguments, t.error AS tool_error, shapes, raw
  FROM query_table(lines) l
  JOIN (FROM node_firings WHERE among(run_id, run)) f ON f.run_id = l.run_id AND f.seq = l.seq
    AND f.episode_index IS NOT DISTINCT FROM l.episode_index AND coalesce(f.attempt = l.attempt, true)
  JOIN (SELECT run_id, layout, shapes FROM runs LEFT JOIN run_secrets USING (run_id)) r ON r.run_id = f.run_id
  LEFT JOIN (FROM tool_calls WHERE among(run_id, run)) t ON t.run_id = f.run_id AND t.seq = f.seq
    AND t.episode_index IS NOT DISTINCT FROM f.episode_index AND t.attempt IS NOT DISTINCT FROM f.attempt
));

-- The lines of these runs in the given log files, as firings_with() takes them.
CREATE OR REPLACE MACRO lines_of_runs(run, paths) AS TABLE
SELECT r.run_id, r.episode_index, r.attempt, l.seq, coalesce(k.line, l.line) AS raw
FROM log_lines(paths) l
JOIN (FROM run_files WHERE among(run_id, run) AND kind = 'log' AND state = 'loaded') r ON file_path(r.folder, r.name) = l.path
LEFT JOIN (FROM kept_lines WHERE among(run_id, run)) k
  ON k.run_id = r.run_id AND k.episode_index IS NOT DISTINCT FROM r.episode_index AND k.seq = l.seq;

-- firing_lines(run_id, paths): each firing of these runs in the given log files, with its line.
CREATE OR REPLACE MACRO firing_lines(run, paths) AS TABLE
WITH read_lines AS NOT MATERIALIZED (FROM lines_of_runs(run, paths)) FROM firings_with(run, 'read_lines');

-- Every firing of these runs that still has text. That of a deleted log is there only if the store kept it.
CREATE OR REPLACE MACRO all_firing_lines(run) AS TABLE
WITH orphans AS NOT MATERIALIZED (
  SELECT k.run_id, k.episode_index, NULL::INTEGER AS attempt, seq, line AS raw
  FROM (FROM kept_lines WHERE among(run_id, run)) k
  ANTI JOIN (FROM run_files JOIN runs USING (run_id) WHERE kind = 'log' AND state = 'loaded' AND NOT missing AND among(run_id, run)) r
    ON k.run_id = r.run_id AND k.episode_index IS NOT DISTINCT FROM r.episode_index
)
FROM firing_lines(run, log_patterns(run)) UNION ALL FROM firings_with(run, 'orphans');

-- payload(line, part): the inputs, outputs or inner_log of a log line, with credentials masked.
CREATE OR REPLACE MACRO payload(line, part) AS redact(line -> part)::JSON;

CREATE OR REPLACE MACRO payloads_of(firings) AS TABLE
SELECT
  run_id, episode_index, attempt, seq, step, node_id, node_type,
  payload(line, 'inputs') AS inputs, payload(line, 'outputs') AS outputs, payload(line, 'inner_log') AS inner_log,
FROM query_table(firings);

-- payloads_in(run_id, paths): payloads(), from the given log files only.
CREATE OR REPLACE MACRO payloads_in(run, paths) AS TABLE
WITH chosen_firings AS NOT MATERIALIZED (FROM firing_lines(run, paths)) FROM payloads_of('chosen_firings');

-- payloads(runs): one row per firing, with its inputs, outputs and inner_log. It takes one run, a list, or NULL for all.
CREATE OR REPLACE MACRO payloads(run) AS TABLE
WITH chosen_firings AS NOT MATERIALIZED (FROM all_firing_lines(run)) FROM payloads_of('chosen_firings');

-- The masked text of a part of a message. An image's own bytes are left alone, since masking could only damage them.
CREATE OR REPLACE MACRO part_text(it) AS
  if(it.kind = 'image' AND regexp_full_match(it.text, 'data:image/[a-z]+;base64,[A-Za-z0-9+/=]*'), it.text, redact(it.text));

-- The masked text of those parts that are of one kind, or NULL.
CREATE OR REPLACE MACRO text_of_kind(parts, wanted) AS redact(list_aggr([it.text FOR it IN parts IF it.kind = wanted], 'string_agg', chr(10)));

-- Adds to each firing the list of its message's parts, which are not masked yet.
CREATE OR REPLACE MACRO with_parts(firings) AS TABLE
SELECT *, list_filter(<<MESSAGES_OF_SOURCE>>, lambda it: it.text IS NOT NULL) AS parts
FROM (
  SELECT *, ports[1] AS inputs, ports[2] AS outputs, ports[3] AS inner_log, ports[5] ->> '$' AS target
  FROM (SELECT *, json_extract(line, ['inputs', 'outputs', 'inner_log', 'messages', 'target']) AS ports FROM query_table(firings))
);

CREATE OR REPLACE MACRO messages_of(firings) AS TABLE
SELECT run_id, episode_index, attempt, seq, part, step, it.role, it.kind, part_text(it) AS text
FROM (
  SELECT run_id, episode_index, attempt, seq, step, unnest(parts) AS it, generate_subscripts(parts, 1) - 1 AS part
  FROM with_parts(firings)
);

-- messages_in(run_id, paths): messages(), from the given log files only.
CREATE OR REPLACE MACRO messages_in(run, paths) AS TABLE
WITH chosen_firings AS NOT MATERIALIZED (FROM firing_lines(run, paths)) FROM messages_of('chosen_firings');

-- messages(runs): one row per part of a message, with its seq, part, step, role, kind and text. It takes runs as payloads() does.
CREATE OR REPLACE MACRO messages(run) AS TABLE
WITH chosen_firings AS NOT MATERIALIZED (FROM all_firing_lines(run)) FROM messages_of('chosen_firings');
