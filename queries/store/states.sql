-- Each run's state, with a number that changes whenever its files do.
SELECT run_id, state, under_way, episodes, stamp
FROM run_summaries LEFT JOIN (SELECT run_id, sum(stamp)::DOUBLE AS stamp FROM run_files GROUP BY run_id) USING (run_id);
