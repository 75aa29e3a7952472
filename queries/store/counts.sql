-- How much the store holds.
SELECT
  count(*) AS runs,
  coalesce(sum(episodes), 0) AS episodes,
  coalesce(sum(firings), 0) AS firings,
  (SELECT count(*) FROM ingest_problems) AS problems,
FROM run_cache;
