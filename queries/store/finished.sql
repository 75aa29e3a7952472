-- The episodes of each run that have a result, as INDEX:ATTEMPT separated by spaces.
SELECT run_id, string_agg(episode_index || ':' || attempt, ' ') AS episodes
FROM episode_outcomes
WHERE outcome <> 'unfinished'
GROUP BY run_id;
