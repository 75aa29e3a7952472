-- Each episode's outcome, what ended it, and its totals: the rules behind episode_outcomes.
-- $run_id: limit to these runs (optional)
WITH settings AS (
  SELECT
    run_id, usage_in_results, step_budget, limits, loops, skips_errored, timeout_is_error,
    status = 'cancelled' OR cancelled AS run_cancelled,
    score_name, rules.* EXCLUDE (env, radius),
    if('radius' IN configured, radius, coalesce(env_radius, radius)) AS radius,
    -- A pass mark that was set for another score, or on another scale, does not apply to the producer's own.
    if(pass_mark <= 1 AND 'score' NOT IN configured, pass_mark, 1) AS own_mark,
    run_id IN (SELECT run_id FROM run_files WHERE among(run_id, $run_id) AND kind = 'log' AND episode_index IS NULL) AS one_log_for_all,
  FROM runs JOIN outcome_rules rules ON rules.env IN (runs.env, runs.dataset) OR rules.env IS NULL
  WHERE among(run_id, $run_id)
  QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY rules.env IS NULL, rules.env IS DISTINCT FROM runs.env) = 1
),
firings AS NOT MATERIALIZED (FROM node_firings WHERE among(run_id, $run_id)),
fired AS (
  SELECT
    run_id, episode_index, attempt,
    count(*) AS firing_count,
    count(coalesce(error, returned_error)) AS error_count,
    count(llm_fault) AS silent_count,
    bool_or(llm_fault = 'no-profile') AS no_profile,
    bool_or(kind = 'llm') AS called_model,
    bool_or(loop_edge) AS loop_fired,
    arg_max(stop, seq) AS loop_stopped,
    arg_max(ending, seq) AS env_ending,
    bool_or(parent_node_id IS NOT NULL AND error IS NOT NULL) AS lost_parent,
    bool_or(transport_ms IS NOT NULL AND kind <> 'env') AS called_remote,
  FROM firings GROUP BY ALL
),
raised AS (
  SELECT run_id, episode_index, attempt, arg_max(kind, seq) AS raised_in, arg_max(error, seq) AS last_raised
  FROM firings WHERE error IS NOT NULL GROUP BY ALL
),
last_said AS (
  SELECT run_id, episode_index, attempt, arg_max(text, seq) AS last_words
  FROM quotes WHERE among(run_id, $run_id) AND kind = 'last' GROUP BY ALL
),
spent AS (
  SELECT
    run_id, episode_index, attempt,
    sum(calls)::BIGINT AS calls, sum(total_tokens)::BIGINT AS tokens,
    usd(sum(logged_usd)) AS logged_usd, usd(sum(estimated_usd)) AS estimated_usd,
    sum(unpriced_calls)::BIGINT AS unpriced_calls,
  FROM spend(false) WHERE among(run_id, $run_id) GROUP BY ALL
),
facts AS (
  SELECT
    *,
    status IS NULL OR status = 'pending' AS unfinished,
    -- The producer's own score decides, unless the config names a metric that the episode has.
    CASE WHEN score_name IS NULL OR 'score' IN configured THEN metric(metrics, score) END AS named_score,
    coalesce(
      CASE WHEN score_name IS NULL OR 'success' IN configured THEN metric(metrics, success) > 0.5 END,
      named_score >= pass_mark, metrics[score_name] >= own_mark
    ) AS passed,
    metric(metrics, oracle_success) > 0.5 AS reached,
    metric(metrics, final_distance) AS final,
    metric(metrics, closest_distance) AS closest,
    coalesce(called_stop, metric(metrics, ['stop_called', 'called_stop']) > 0.5) AS said_stop,
    list_concat(own_limits, limits) AS budgets,
    step_count >= coalesce(budget_of(own_limits, 'step-limit').value, step_budget) AS out_of_steps,
    -- The message that may tell of a failed call to the model. An agent's program prints one as its last, short reply.
    CASE
      WHEN status = 'error' AND raised_in = 'llm' THEN last_raised
      WHEN (agent_failed OR status = 'error') AND NOT said_stop AND length(last_words) < 500 AND provider_fault(last_words) IS NOT NULL THEN last_words
      WHEN status = 'error' AND raised_in IS DISTINCT FROM 'env' AND NOT regexp_matches(error_gist, '(?i)docker|sandbox|container|disk quota') THEN error_gist
    END AS model_message,
  FROM (SELECT *, gist(error) AS error_gist FROM episodes WHERE among(run_id, $run_id))
  JOIN settings USING (run_id)
  LEFT JOIN fired USING (run_id, episode_index, attempt)
  LEFT JOIN raised USING (run_id, episode_index, attempt)
  LEFT JOIN last_said USING (run_id, episode_index, attempt)
  LEFT JOIN spent USING (run_id, episode_index, attempt)
),
ended AS (
  SELECT
    *,
    CASE
      WHEN unfinished THEN CASE WHEN run_cancelled THEN 'cancelled' END
      WHEN recorded_end <> 'crash' THEN recorded_end
      WHEN model_fault IS NOT NULL THEN model_fault
      WHEN recorded_end = 'crash' OR status = 'error' THEN 'crash'
      WHEN said_stop THEN 'agent'
      WHEN env_ending = 'env' AND out_of_steps AND passed IS NOT true THEN 'step-limit'
      WHEN env_ending IS NOT NULL THEN env_ending
      WHEN loop_stopped AND said_stop IS NULL THEN 'agent'
      WHEN step_count > 0 AND (out_of_steps OR NOT loop_stopped) THEN 'step-limit'
      WHEN loop_stopped THEN 'env'
      WHEN NOT said_stop AND turns > budget_of(budgets, 'turn-limit').value THEN 'turn-limit'
      WHEN NOT said_stop AND logged_usd >= budget_of(budgets, 'cost-limit').value THEN 'cost-limit'
    END AS ending
  FROM (SELECT *, provider_fault(model_message) AS model_fault FROM facts)
),
judged AS (
  SELECT
    *,
    final - closest >= radius AS drifted,
    ending = 'time-limit' AS timed_out,
    CASE
      WHEN unfinished THEN 'unfinished'
      WHEN passed AND (status = 'completed' OR skips_errored IS NOT true) THEN 'success'
      WHEN ending IN ('provider', 'cancelled') THEN 'error'
      WHEN step_count = 0 AND (loops OR loop_fired OR (firing_count IS NULL AND NOT one_log_for_all AND coalesce(turns, 0) = 0)) THEN 'step0'
      WHEN turns = 0 AND called_model IS NOT true AND (status = 'error' OR NOT passed) THEN 'step0'
      WHEN status = 'error' AND (ending LIKE '%-limit' AND passed IS NOT NULL AND timeout_is_error IS NOT true) IS NOT true THEN 'error'
      WHEN passed IS NULL THEN 'unscored'
      WHEN reached THEN 'early-stop'
      WHEN drifted THEN 'wandered'
      ELSE 'zero-acc'
    END AS outcome,
    coalesce(said_stop, env_ending = 'agent', loop_stopped) AS chose_stop,
    budget_of(budgets, ending) AS budget,
    -- Where usage comes with the result, a broken episode's result has none, and some agents never report theirs.
    if(usage_in_results, unpriced_calls IS NULL AND (status = 'error' OR status = 'completed' AND called_model) AND (outcome = 'step0' AND turns = 0) IS NOT true,
      status = 'completed' AND firing_count IS NULL AND NOT one_log_for_all) AS usage_lost,
  FROM ended
),
-- DuckDB plans a column again wherever its own SELECT uses it, so these two are worked out a step ahead.
explained AS (
  SELECT
    *,
    CASE
      WHEN ending IN ('agent', 'env') OR ending IS NULL THEN NULL
      WHEN ending IN ('provider', 'token-limit') AND model_fault IS NOT NULL THEN gist(model_message)
      -- A loop that never stopped ran for as long as it was allowed, whatever budget the run names.
      WHEN ending = 'step-limit' AND NOT loop_stopped THEN coalesce(budget.setting, 'step_budget') || ' ' || step_count
      WHEN budget IS NOT NULL THEN budget.setting || ' ' || rtrim(rtrim(format('{:f}', budget.value), '0'), '.')
      ELSE gist(CASE
        WHEN ending = 'crash' AND raised_in = 'llm' AND NOT contains(error, left(last_raised, 40)) THEN last_raised
        WHEN contains(error, end_reason) AND contains(end_reason, ' ') THEN end_reason
        ELSE coalesce(error, end_reason)
      END)
    END AS end_detail,
    CASE
      WHEN NOT is_failure(outcome) THEN NULL
      WHEN outcome = 'step0' THEN 'step0'
      WHEN outcome = 'error' THEN if(ending IN ('agent', 'env'), 'crash', ending)
      WHEN no_profile THEN 'no-profile'
      WHEN silent_count > 0 THEN 'llm-silent'
      WHEN ending NOT IN ('agent', 'env') THEN ending
      WHEN ending = 'agent' AND final > radius THEN 'wrong-stop'
      ELSE 'wrong-result'
    END AS cause,
  FROM judged
)
SELECT
  run_id, -- The run.
  episode_index, -- Index in the dataset.
  attempt, -- The attempt at the episode.
  outcome, -- unfinished, success, step0, error, unscored, early-stop, wandered or zero-acc.
  final AS final_distance, -- Distance from the goal at the end.
  closest AS closest_distance, -- The least distance from the goal.
  reached AS reached_goal, -- Whether the goal was ever reached. NULL where the env does not say.
  radius, -- The success radius that was applied.
  coalesce(firing_count, 0) AS firings, -- Node firings.
  coalesce(error_count, 0) AS node_errors, -- Firings that raised or returned an error.
  coalesce(silent_count, 0) AS silent_calls, -- LLM calls that failed without an error.
  calls, -- LLM calls with a usage record.
  tokens, -- Input and output tokens.
  logged_usd, -- Cost that the run logged.
  estimated_usd, -- Cost from the price table, of calls that logged none.
  usd_total(logged_usd, estimated_usd) AS total_usd, -- Logged and estimated cost together.
  coalesce(unpriced_calls, 0) AS unpriced_calls, -- Calls with neither a logged nor an estimated cost.
  coalesce(usage_lost, false) AS unlogged, -- It ran, but the record of its usage is not there.
  coalesce(outcome = 'unfinished' OR timed_out OR lost_parent OR called_remote OR unlogged, false) AS lower_bound, -- Some calls may not be in the log.
  ending AS ended_by, -- agent, env, a limit such as turn-limit, provider, crash or cancelled. NULL where the files do not tell.
  end_detail, -- The setting of the limit, as in max_turns 80, or the reason that the provider or the log gave.
  coalesce(outcome = 'error' AND ending IN ('provider', 'cancelled'), false) AS cut_off, -- It failed for a cause that says nothing about the agent.
  coalesce(named_score, metrics[score_name]) AS score, -- The score that it is judged by, for a task that has one.
  chose_stop, -- Whether the agent chose to stop. NULL where the files do not tell.
  near_miss * radius AS near_radius, -- A failure that ends within this distance is a near miss.
  cause, -- For a failure, its likeliest cause: ended_by, or step0, no-profile, llm-silent, wrong-stop or wrong-result.
  CASE
    WHEN cause = 'llm-silent' THEN gist(llm_error)
    WHEN cause IN ('step0', 'crash') THEN coalesce(end_detail, error_gist)
    WHEN cause IN ('wrong-stop', 'wrong-result') THEN gist(explanation)
    WHEN cause IS NOT NULL THEN end_detail
  END AS cause_detail, -- The setting, error or grader's reason behind that cause.
  CASE WHEN cause IS NOT NULL THEN gist(explanation) END AS grader_reason, -- For a failure, the start of the grader's explanation.
FROM explained
ORDER BY run_id, episode_index, attempt;
