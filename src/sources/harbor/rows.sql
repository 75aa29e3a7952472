-- Turns steps and phases into firings and tool calls. text.ts gives the firings' text in the same order.

-- A step is one firing, and `width` more: one for each call, or one for an observation with no call.
-- The main agent's turns are the steps of the trace. A model's firing lasts from the step before, so it includes its tools.
CREATE OR REPLACE TEMP TABLE harbor_steps AS
SELECT
  * EXCLUDE (first_seq, parent, agent_end),
  (first_seq + coalesce(sum(1 + width) OVER earlier, 0))::INTEGER AS seq,
  first_seq + parent AS parent_seq,
  greatest(0, count(CASE WHEN source = 'agent' AND subagent IS NULL THEN 1 END) OVER earlier
    - (source IS DISTINCT FROM 'agent' OR subagent IS NOT NULL)::INTEGER)::INTEGER AS step,
  -- A step that is dated after the agent ended has the time at which its log was converted.
  CASE WHEN source = 'agent' AND ended_at BETWEEN max(ended_at) OVER earlier AND coalesce(agent_end, ended_at)
    THEN (epoch_us(ended_at) - epoch_us(max(ended_at) OVER earlier)) / 1000 END AS duration_ms,
FROM (
  SELECT
    trial, len(opening) AS first_seq, closing[1].ended_at AS agent_end,
    s.* EXCLUDE (path, is_plain, final, timestamp, error, calls, results),
    greatest(len(calls), (list_count([r.hash FOR r IN results]) > 0)::INTEGER, 0) AS width,
    -- A cast to TIMESTAMP ignores the offset.
    if(regexp_matches(timestamp, ':.*[+-]0*:?0*[1-9][\d:]*$'),
      make_timestamp(epoch_us(try_cast(timestamp AS TIMESTAMPTZ))), try_cast(timestamp AS TIMESTAMP)) AS ended_at,
  FROM harbor_read s JOIN (SELECT path, trial, opening, closing FROM harbor_trials) USING (path)
)
WINDOW earlier AS (PARTITION BY trial ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- A result answers the call that it names. Unnamed ones answer the calls in order, or the last call when they do not match
-- in number. They are then all that is known of the other calls' results too.
CREATE OR REPLACE TEMP TABLE harbor_calls AS
WITH
lists AS NOT MATERIALIZED (SELECT trial, n, calls, results, error FROM harbor_read JOIN harbor_trials USING (path)),
results AS (
  SELECT trial, n, r.hash, coalesce(r.error, error) AS error,
    CASE WHEN r.call_id IS NOT NULL THEN list_position(ids, r.call_id) END AS named,
    coalesce(named, if(answers = len(ids), i, len(ids))) AS position,
  FROM (
    SELECT trial, n, error, [c.tool_call_id FOR c IN calls] AS ids, len(results) AS answers, unnest(results) AS r, generate_subscripts(results, 1) AS i
    FROM lists
  )
),
answers AS (
  SELECT trial, n, position, sum(hash) AS hash, min(error) AS error, sum(hash) FILTER (named IS NULL) AS unnamed FROM results GROUP BY ALL
),
calls AS (SELECT trial, n, len(calls) AS last, unnest(calls) AS c, generate_subscripts(calls, 1) AS position FROM lists)
SELECT
  calls.trial, calls.n, calls.position, c.arguments, own.error,
  coalesce(if(starts_with(c.function_name, 'mcp__'), regexp_replace(c.function_name, '^mcp__.+?__', ''), c.function_name), 'tool') AS tool,
  (coalesce(own.hash, shared.unnamed) % 2147483647)::INTEGER AS result_hash,
FROM calls
LEFT JOIN answers own USING (trial, n, position)
LEFT JOIN answers shared ON shared.trial = calls.trial AND shared.n = calls.n AND shared.position = calls.last;

-- Each trial with the seq that follows its steps.
CREATE OR REPLACE TEMP TABLE harbor_ends AS
SELECT t.*, coalesce(next_seq, len(opening)) AS next_seq, last_step, steps_ms, final
FROM harbor_trials t
LEFT JOIN (SELECT path, final FROM harbor_read WHERE n = 1) USING (path)
LEFT JOIN (
  SELECT trial, max(seq + width) + 1 AS next_seq, max(step) AS last_step, sum(duration_ms) AS steps_ms FROM harbor_steps GROUP BY trial
) USING (trial);

DROP TABLE harbor_read;

CREATE OR REPLACE TEMP VIEW harbor_words AS
SELECT run_id, episode_index, attempt, seq, unnest([reply, reasoning]) AS text, unnest([false, true]) AS reasoning
FROM harbor_steps JOIN harbor_trials USING (trial) WHERE subagent IS NULL AND coalesce(reply, harbor_steps.reasoning) IS NOT NULL;

CREATE OR REPLACE TEMP VIEW harbor_tool_calls AS
SELECT run_id, episode_index, attempt, seq + position AS seq, step, tool, arguments, error, result_hash
FROM harbor_calls JOIN harbor_steps USING (trial, n) JOIN harbor_trials USING (trial);

-- The agent's phase lasts for the time that its steps do not account for.
CREATE OR REPLACE TEMP VIEW harbor_firings AS
SELECT run_id, episode_index, attempt, false AS loop_edge, f.* EXCLUDE (trial)
FROM (
  SELECT
    trial, seq, step, parent_seq, ended_at, duration_ms,
    if(source = 'agent', coalesce(subagent, 'agent'), coalesce(source, 'user')) AS node_id,
    coalesce(source, 'user') AS node_type,
    if(source = 'agent', 'llm', 'control') AS kind,
    if(stop_reason IN ('max_tokens', 'max_output_tokens'), 'length', stop_reason) AS finish_reason,
  FROM harbor_steps
  UNION ALL BY NAME
  SELECT
    trial, seq + coalesce(position, 1) AS seq, step, parent_seq, ended_at,
    coalesce(tool, 'observation') AS node_id, if(tool IS NULL, 'observation', 'tool_call') AS node_type, 'tool' AS kind,
  FROM (FROM harbor_steps WHERE width > 0) LEFT JOIN harbor_calls USING (trial, n)
  UNION ALL BY NAME
  SELECT
    trial, if(i <= opened, i - 1, next_seq + i - opened - 1) AS seq, if(i <= opened, 0, coalesce(last_step, 0)) AS step,
    p.ended_at, p.error, p.phase AS node_id, 'phase' AS node_type, 'control' AS kind,
    if(p.phase = 'agent_execution', p.duration_ms - least(p.duration_ms, coalesce(steps_ms, 0)), p.duration_ms) AS duration_ms,
  FROM (
    SELECT trial, next_seq, last_step, steps_ms, len(opening) AS opened,
      unnest(opening || closing) AS p, generate_subscripts(opening || closing, 1) AS i
    FROM harbor_ends
  )
) f JOIN harbor_trials USING (trial)
ORDER BY trial, seq;
