-- Disk use per run with its age and state, largest first.
-- $sizes: JSON that maps each run id to its bytes as {"logs", "assets", "other"}
SELECT
  run_id, graph_name, state,
  (epoch_ms(now()) - epoch_ms(coalesce(last_firing_at, active_at))) // 86400000 AS age_days,
  size.logs AS log_bytes, size.assets AS asset_bytes, size.other AS other_bytes,
  size.logs + size.assets + size.other AS total_bytes,
FROM (
  SELECT key AS run_id, from_json(value, '{"logs": "BIGINT", "assets": "BIGINT", "other": "BIGINT"}') AS size
  FROM json_each($sizes::JSON)
)
JOIN run_summaries USING (run_id)
ORDER BY total_bytes DESC, run_id;
