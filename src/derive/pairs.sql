-- Pairing the samples of sets of runs.

-- The rows of passes() without their numbers, which take as long to work out as all the rest.
CREATE OR REPLACE MACRO unnumbered_passes(ids) AS TABLE
WITH played AS (
  SELECT
    run_id, episode_index, attempt, sample_key, env, named_episodes,
    coalesce(task_of(selectors), '') AS task,
    nullif(episode_id, '') AS episode_id,
    coalesce(nullif(selectors ->> 'split', ''), nullif(r.split, '')) AS split,
    coalesce(nullif(selectors ->> 'dataset', ''), nullif(r.dataset, '')) AS dataset,
    instruction, outcome, metrics, e.elapsed_sec, step_count, tokens, estimated_usd, lower_bound,
    CASE WHEN is_scored(outcome) THEN (outcome = 'success')::INTEGER END AS success,
    CASE WHEN unpriced_calls = 0 THEN total_usd END AS total_usd,
    -- Such an attempt says nothing about the agent, so paired tests leave it out.
    cut_off,
    cause,
  FROM (FROM episodes WHERE among(run_id, ids)) e
  JOIN outcome_cache USING (run_id, episode_index, attempt)
  JOIN (SELECT run_id, split, dataset, env, named_episodes FROM runs) r USING (run_id)
  WHERE outcome <> 'unfinished'
),
-- A numbered key is dataset/split/task/index. Its slot is the task and index.
slotted AS (
  SELECT *, if(named_episodes, sample_key, substr(sample_key, length(concat(dataset, split)) + 3)) AS slot FROM played
),
-- A run that names no split or dataset takes the one that the others name at that slot, if they agree.
slots AS (
  SELECT slot, CASE WHEN min(dataset) = max(dataset) THEN min(dataset) END AS usual_dataset, CASE WHEN min(split) = max(split) THEN min(split) END AS usual_split
  FROM slotted GROUP BY slot
),
completed AS (
  SELECT
    slotted.*,
    if(named_episodes, sample_key, concat(coalesce(dataset, usual_dataset), '/', coalesce(split, usual_split), '/', slot)) AS full_key,
  FROM slotted LEFT JOIN slots USING (slot)
),
-- One key stands for several samples when their ids differ, or when their envs do and no ids show them to be the same.
conflicts AS (
  SELECT full_key, CASE
    WHEN min(episode_id) <> max(episode_id) THEN 'episode id'
    WHEN min(env) <> max(env) AND NOT bool_and(env IS NULL OR env IN (SELECT env FROM completed WHERE episode_id IS NOT NULL AND env IS NOT NULL)) THEN 'env'
  END AS differs
  FROM completed GROUP BY full_key
)
SELECT
  completed.*,
  if(named_episodes, NULL, differs) AS conflict,
  concat(full_key, CASE conflict WHEN 'episode id' THEN ' #' || episode_id WHEN 'env' THEN ' @' || env END) AS sample,
FROM completed LEFT JOIN conflicts USING (full_key);

-- passes(run_ids): finished attempts, each with the sample that it is a pass at. Repeats in one run and in several are numbered alike.
CREATE OR REPLACE MACRO passes(ids) AS TABLE
SELECT
  *,
  row_number() OVER (PARTITION BY sample, run_id ORDER BY attempt) - 1 AS try,
  row_number() OVER (PARTITION BY sample ORDER BY run_id, attempt) AS pass,
FROM unnumbered_passes(ids);

-- sided_passes(a, b): the passes of the runs a and of the runs b, with 'a' or 'b' as their side.
CREATE OR REPLACE MACRO sided_passes(a_ids, b_ids) AS TABLE
FROM unnumbered_passes(run_list(a_ids) || run_list(b_ids))
JOIN (SELECT 'a' AS side, unnest(run_list(a_ids)) AS run_id UNION SELECT 'b', unnest(run_list(b_ids))) USING (run_id);

-- pairs(a, b): each sample with its mean success in the runs a and in the runs b, and a pass of each that shows how they differ. One of the two may be NULL.
CREATE OR REPLACE MACRO pairs(a_ids, b_ids) AS TABLE
WITH sides AS (
  SELECT
    sample, side, any_value(task) AS task,
    {passes: count(*) FILTER (NOT cut_off), cut_off: count(*) FILTER (cut_off), success: avg(success) FILTER (NOT cut_off)} AS totals,
    arg_min(shown, (cut_off, -success, run_id, attempt)) AS best,
    arg_min(shown, (cut_off, success, run_id, attempt)) AS worst,
  FROM (SELECT *, struct_pack(run_id, episode_index, attempt, episode_id, named_episodes, outcome, instruction) AS shown FROM sided_passes(a_ids, b_ids))
  GROUP BY sample, side
),
joined AS (
  SELECT sample, any_value(task) AS task, any_value(sides) FILTER (side = 'a') AS x, any_value(sides) FILTER (side = 'b') AS y
  FROM sides GROUP BY sample
)
SELECT
  sample, coalesce(y.best.episode_index, x.best.episode_index) AS episode_index, task,
  CASE WHEN x.totals.success < y.totals.success THEN struct_concat(x.totals, x.worst) WHEN x IS NOT NULL THEN struct_concat(x.totals, x.best) END AS a,
  CASE WHEN y.totals.success < x.totals.success THEN struct_concat(y.totals, y.worst) WHEN y IS NOT NULL THEN struct_concat(y.totals, y.best) END AS b,
FROM joined;

-- side(run_ids): one row per sample, with its mean success over its passes and the best of them.
CREATE OR REPLACE MACRO side(ids) AS TABLE
SELECT sample, task, unnest(a) FROM pairs(ids, []::VARCHAR[]);
