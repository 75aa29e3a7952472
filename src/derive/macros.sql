-- Macros that the packs and users' SQL share. They are rebuilt whenever this text changes.

-- run_list(ids): run ids as a list. They may be given as a list, as one id, or as ids on separate lines.
CREATE OR REPLACE MACRO run_list(ids) AS
  CASE WHEN typeof(ids) LIKE '%[]' THEN ids::VARCHAR[] ELSE string_split(ids::VARCHAR, chr(10)) END;

-- among(run_id, ids): whether a run is one of ids, which is one id, a list of them, or NULL for all runs.
CREATE OR REPLACE MACRO among(id, ids) AS CASE
  WHEN ids IS NULL THEN true
  WHEN len(run_list(ids)) = 1 THEN id = run_list(ids)[1]
  ELSE id BETWEEN list_min(run_list(ids)) AND list_max(run_list(ids)) AND id IN (SELECT unnest(run_list(ids)))
END;

-- is_scored(outcome): whether an outcome counts in the success rate.
CREATE OR REPLACE MACRO is_scored(outcome) AS outcome NOT IN ('unfinished', 'unscored');

-- is_failure(outcome): whether an outcome counts against the success rate.
CREATE OR REPLACE MACRO is_failure(outcome) AS is_scored(outcome) AND outcome <> 'success';

-- is_miss(outcome): whether an outcome is that of an episode which ran properly and still failed.
CREATE OR REPLACE MACRO is_miss(outcome) AS is_failure(outcome) AND outcome NOT IN ('step0', 'error');

-- is_wanted(outcome, wanted): whether an outcome is in a list such as 'error,step0', where 'failed' is every failure.
CREATE OR REPLACE MACRO is_wanted(outcome, wanted) AS
  list_contains(string_split(wanted::VARCHAR, ','), outcome) OR (contains(wanted::VARCHAR, 'failed') AND is_failure(outcome));

-- metric(metrics, names): the value of the first of names that an episode has.
CREATE OR REPLACE MACRO metric(metrics, names) AS list_any_value(list_transform(names, lambda name: metrics[name]));

-- task_of(selectors): the task that an episode's selectors name, as a task_id or sorted NAME=VALUE pairs; or NULL.
CREATE OR REPLACE MACRO task_of(selectors) AS nullif(regexp_replace(array_to_string(list_sort([
  entry.key || '=' || entry.value
  FOR entry IN map_entries(try_cast(selectors AS MAP(VARCHAR, VARCHAR))) IF entry.key NOT IN ('split', 'dataset')
]), ', '), '^task_id=([^=]*)$', '\1'), '');

-- scene_of(scene_id): a scene's short name, where its id is the path of a mesh.
CREATE OR REPLACE MACRO scene_of(id) AS nullif(if(ends_with(id, '.glb'), parse_filename(id, true), id), '');

-- field_of(json, name): a field of a JSON object as text. A name with dots may lead into nested objects.
CREATE OR REPLACE MACRO field_of(value, name) AS coalesce(
  value ->> ('/' || replace(replace(name, '~', '~0'), '/', '~1')), value ->> ('/' || replace(name, '.', '/'))
);

-- node_group(node_id): one name for all the dynamic children of a node.
CREATE OR REPLACE MACRO node_group(id) AS if(contains(id, '::dyn'), regexp_replace(id, '::dyn\d+', '::dyn*', 'g'), id);

-- name_match(name, wanted): 1 for the same name, ignoring case and a release date; 2 for a part of it; else NULL.
CREATE OR REPLACE MACRO name_match(name, wanted) AS CASE
  WHEN lower(wanted) IN (lower(name), regexp_replace(lower(name), '-\d{4}-?\d\d-?\d\d$', '')) THEN 1
  WHEN contains(lower(name), lower(wanted)) THEN 2
END;

-- plural(n, noun): as in "1 episode" and "2 episodes".
CREATE OR REPLACE MACRO plural(n, noun) AS n || ' ' || noun || if(n = 1, '', 's');

-- gist(error): an error on one line, without the frames of a Python traceback.
CREATE OR REPLACE MACRO gist(error) AS left(trim(regexp_replace(
  regexp_replace(error, '(?s)^.*\n  File "[^\n]*\n(    [^\n]*\n)*', ''), '\s+', ' ', 'g'
)), 300);

-- yields_ties(cause): whether a cause tells less than others do, and so comes after those with as many failures.
CREATE OR REPLACE MACRO yields_ties(cause) AS cause LIKE 'wrong-%' OR cause = 'cancelled';

-- budget_of(limits, kind): the first of a list of limits that is of a kind, such as turn-limit.
CREATE OR REPLACE MACRO budget_of(limits, wanted) AS list_filter(limits, lambda it: it.kind = wanted)[1];

-- provider_fault(message): for the message of a failed call to a model, provider if the provider refused it or was down, token-limit if the context was full, else NULL.
CREATE OR REPLACE MACRO provider_fault(message) AS CASE
  WHEN regexp_matches(message, '(?i)context.?(window|length).{0,40}(exceed|full)|(exceed|maximum).{0,30}context.?(window|length|limit)|(prompt|input) is too long')
    THEN 'token-limit'
  WHEN regexp_matches(message, '(?i)rate.?limit|too many requests|(session|usage|weekly|daily|spend(ing)?|\d-hour) limit|hit your limit|out of (extra )?usage'
    || '|quota|credit balance|insufficient.(credit|balance|fund)|overloaded|over capacity|resource.?exhausted|throttl|service.?unavailable|bad.?gateway'
    || '|internal.?server.?error|api.?(connection|timeout).?error|api error: (connection|request timed out)|(error|status|code|http)\W{0,3}(429|50[0234]|529)\b')
    THEN 'provider'
END;

-- ended_how(ended_by): what ended an episode in words, as in "ran out of turns".
CREATE OR REPLACE MACRO ended_how(cause) AS CASE cause
  WHEN 'agent' THEN 'stopped by choice'
  WHEN 'env' THEN 'ended by the env'
  WHEN 'provider' THEN 'cut off by the provider'
  WHEN 'crash' THEN 'crashed'
  WHEN 'cancelled' THEN 'cancelled'
  WHEN 'cost-limit' THEN 'ran out of money'
  WHEN 'time-limit' THEN 'ran out of time'
  ELSE 'ran out of ' || replace(cause, '-limit', 's')
END;

-- ending_of(ended_by, end_detail): the same with its detail, as in "ran out of turns (max_turns 80)".
CREATE OR REPLACE MACRO ending_of(cause, detail) AS
  ended_how(cause) || coalesce(if(cause LIKE '%-limit', ' (' || detail || ')', ': ' || nullif(detail, '')), '');

-- at_steps(steps): a list of steps in words, as in "at step 3" and "in steps 3–9".
CREATE OR REPLACE MACRO at_steps(steps) AS [
  CASE WHEN it[1] = it[2] THEN 'at step ' || it[1] ELSE coalesce('in steps ' || it[1] || '–' || it[2], 'in the episode') END
  FOR it IN [[list_min(steps), list_max(steps)]]
][1];

-- turns_on_the_spot(): each stretch of turns between two forward moves, with its reversals of direction, the turns that it swept, and its seqs and steps.
CREATE OR REPLACE MACRO turns_on_the_spot() AS TABLE
-- A call's moves are cut at each forward one. The pieces that have as many forward moves before them make one stretch.
WITH calls AS (
  SELECT *, sum(len(pieces) - 1) OVER (PARTITION BY run_id, episode_index, attempt ORDER BY seq ROWS UNBOUNDED PRECEDING) - len(pieces) AS walked
  FROM (SELECT run_id, episode_index, attempt, seq, step, string_split(moves, 'F') AS pieces FROM tool_calls WHERE moves <> '')
),
stretches AS (
  SELECT run_id, episode_index, attempt, list(seq) AS seqs, list(step) AS steps, list(piece) AS pieces
  FROM (SELECT * EXCLUDE (pieces), unnest(pieces) AS piece, walked + generate_subscripts(pieces, 1) AS stretch FROM calls)
  WHERE contains(piece, 'L') OR contains(piece, 'R') GROUP BY run_id, episode_index, attempt, stretch
),
turned AS (
  SELECT *, translate(if(len(pieces) = 1, pieces[1], list_aggr(list_select(pieces, list_grade_up(seqs)), 'string_agg', '')), 'S?', '') AS turns
  FROM stretches
)
SELECT
  run_id, episode_index, attempt, len(string_split(turns, 'LR')) + len(string_split(turns, 'RL')) - 2 AS reversals,
  -- The list holds the heading, and the least and the most that it has been.
  if(reversals = 0, length(turns), [it[3] - it[2] FOR it IN [list_reduce(
    [[if(turn = 'L', 1, -1)] FOR turn IN string_split(turns, '')],
    lambda so_far, turn: [so_far[1] + turn[1], least(so_far[2], so_far[1] + turn[1]), greatest(so_far[3], so_far[1] + turn[1])], [0, 0, 0]
  )]][1]) AS swept,
  seqs, steps,
FROM turned;

-- evidence(outcome_row, error, step_count): what a row of episode_outcomes shows, in a phrase. A fault comes first.
CREATE OR REPLACE MACRO evidence(o, error, steps) AS concat_ws('; ',
  CASE
    WHEN list_contains(o.tags, 'no-profile') THEN 'no LLM profile was active'
    WHEN o.silent_calls > 0 THEN concat(plural(o.silent_calls, 'LLM call'), ' failed silently', CASE WHEN o.cause = 'llm-silent' THEN ': ' || o.cause_detail END)
  END,
  CASE
    WHEN o.ended_by LIKE '%-limit' OR o.ended_by IN ('provider', 'cancelled') THEN ending_of(o.ended_by, o.end_detail)
    WHEN o.ended_by = 'crash' THEN coalesce(o.end_detail, 'crashed')
    ELSE gist(error)
  END,
  CASE
    WHEN o.outcome = 'unfinished' THEN plural(o.firings, 'firing') || ' and no result'
    WHEN error IS NOT NULL AND o.outcome IN ('step0', 'error') THEN NULL
    WHEN o.outcome = 'step0' THEN plural(o.firings, 'firing') || ', and no step finished'
    ELSE nullif(concat_ws(', ',
      CASE WHEN o.closest_distance < o.final_distance THEN format('closest {:.1f} m', o.closest_distance) END,
      format('ended {:.1f} m away', o.final_distance),
      CASE WHEN o.score <> 1 OR o.outcome <> 'success' THEN format('scored {:g}', o.score) END,
      CASE WHEN o.outcome = 'zero-acc' AND o.final_distance IS NULL AND o.score IS NULL THEN 'scored zero' END,
      CASE WHEN list_contains(o.tags, 'bad-metric') THEN 'a metric is NaN or infinite' END,
      CASE WHEN steps > 0 THEN plural(steps, 'step') END
    ), '')
  END,
  'grader: ' || o.grader_reason
);

-- error_pattern(error): an error's gist with its ids and numbers masked, so that like errors are equal.
CREATE OR REPLACE MACRO error_pattern(error) AS gist(error)
  .regexp_replace('(?i)\b(0x[0-9a-f]+|[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12})\b', '<id>', 'g')
  .regexp_replace('\b([A-Za-z]+[_-])?(\d+[A-Za-z]+\d|[A-Za-z]+\d+[A-Za-z])[A-Za-z0-9]{3,}\b', '<id>', 'g')
  .regexp_replace('\d+(\.\d+)?', '<n>', 'g');

-- all_drawn(good, n, k): the chance that k of n attempts, drawn at random, are all among the good ones. NULL if k is above n.
CREATE OR REPLACE MACRO all_drawn(good, n, k) AS
  CASE WHEN k <= good THEN exp(lgamma(good + 1) - lgamma(good - k + 1) - lgamma(n + 1) + lgamma(n - k + 1)) WHEN k <= n THEN 0 END;

-- logged(inner_log, key): the first value that a firing logged under a key, as text.
CREATE OR REPLACE MACRO logged(inner_log, key) AS
  json_extract_string(inner_log, '$[*].value')[list_position(json_extract_string(inner_log, '$[*].key'), key)];

-- assets_in(json): the markers of the images in a port value, each with its path and wire_type.
CREATE OR REPLACE MACRO assets_in(value) AS
  list_filter(regexp_extract_all(value, '\{[^{}]*"__type":"asset"[^{}]*\}'), lambda marker: json_valid(marker));

-- file_path(folder, name): the path of a row of run_files.
CREATE OR REPLACE MACRO file_path(folder, name) AS if(name = '', folder, folder || '/' || name);

-- cut_json(json, most): a JSON value, or if it has more characters than most, a JSON text that holds its start.
CREATE OR REPLACE MACRO cut_json(value, most) AS
  [if(length(text) > most, to_json(left(text, most))::VARCHAR, text) FOR text IN [value::VARCHAR]][1]::JSON;

-- Masks the credentials of a run's own settings wherever a text repeats them. The shapes are those of run_secrets.
CREATE OR REPLACE MACRO without_echoes(text, shapes) AS [
  CASE WHEN shapes IS NULL THEN whole ELSE list_reduce(
    flatten([list_filter(regexp_extract_all(whole, shape.pattern), lambda it: list_contains(shape.digests, sha256(it))) FOR shape IN shapes]),
    lambda so_far, echo: replace(so_far, echo, '***'), whole
  ) END
  FOR whole IN [text::VARCHAR]
][1];

-- snippet(text, part): the words around the first place where text holds part, in any case.
CREATE OR REPLACE MACRO snippet(text, part) AS regexp_replace(
  if(strpos(lower(text), lower(part)) > 21, '…', '')
    || substr(text, greatest(1, strpos(lower(text), lower(part)) - 20), length(part) + 100)
    || if(length(text) >= greatest(1, strpos(lower(text), lower(part)) - 20) + length(part) + 100, '…', ''),
  '\s+', ' ', 'g'
);

-- working_firings(runs): the rows of node_firings without the spans that only hold other firings, so that no time counts twice.
CREATE OR REPLACE MACRO working_firings(ids) AS TABLE
FROM (FROM node_firings WHERE among(run_id, ids)) ANTI JOIN (
  SELECT DISTINCT run_id, episode_index, attempt, parent_seq AS seq, 'control' AS kind
  FROM node_firings WHERE among(run_id, ids) AND parent_seq IS NOT NULL
) USING (run_id, episode_index, attempt, seq, kind);
