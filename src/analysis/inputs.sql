-- What the rules take from the config file and the price list.

-- The outcome rules in force: one row for each env in the config file, and a default.
CREATE OR REPLACE TABLE outcome_rules (
  env VARCHAR, -- The env that the row is for. NULL in the default row.
  radius DOUBLE, -- The success radius.
  success VARCHAR[], -- Names of the success metric, the preferred one first.
  oracle_success VARCHAR[], -- Names of the metric that says whether the goal was ever reached.
  final_distance VARCHAR[], -- Names of the final distance to the goal.
  closest_distance VARCHAR[], -- Names of the closest distance to the goal.
  score VARCHAR[], -- Names of the score, for a task with no success metric.
  pass_mark DOUBLE, -- The lowest score that counts as a success.
);

-- One row per model in usage, with its prices in dollars per million tokens.
CREATE OR REPLACE TABLE prices (
  model VARCHAR, -- As in usage.
  input DOUBLE, -- Price of input tokens. NULL for a model with no known price.
  cached DOUBLE, -- Price of input tokens read from a cache.
  cache_write DOUBLE, -- Price of input tokens written to a cache.
  output DOUBLE, -- Price of output tokens.
  origin VARCHAR, -- Where the prices come from: config or genai-prices.
);

-- models_named(wanted): the models of that name, or failing that, those whose name holds it.
CREATE OR REPLACE MACRO models_named(wanted) AS TABLE
SELECT model FROM prices QUALIFY name_match(model, wanted) = min(name_match(model, wanted)) OVER ();

-- spend(reprice): usage with each record's cost as logged_usd, as estimated_usd, or unpriced. reprice ignores logged costs.
CREATE OR REPLACE MACRO spend(reprice) AS TABLE
SELECT
  usage.*,
  if(reprice, NULL, usd_cost) AS logged_usd,
  CASE WHEN logged_usd IS NULL THEN (
    greatest(0, prompt_tokens - coalesce(cached_tokens, 0) - coalesce(cache_write_tokens, 0)) * input
    + coalesce(cached_tokens, 0) * cached + coalesce(cache_write_tokens, 0) * cache_write + completion_tokens * output
  ) / 1e6 END AS estimated_usd,
  if(coalesce(logged_usd, estimated_usd) IS NULL, greatest(calls, 1), 0) AS unpriced_calls,
  if(unpriced_calls > 0, total_tokens, 0) AS unpriced_tokens,
FROM usage LEFT JOIN prices USING (model);
