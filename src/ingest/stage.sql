-- The few fields of each log line that the store keeps. Everything else is parsed and dropped.
SELECT
  (file_index + $first_file)::INTEGER AS file,
  step, node_id, node_type, node_label,
  timestamp AS ended_at,
  duration_ms, queue_wait_ms, compute_ms, transport_ms, transfer_bytes, error,
  CASE WHEN error IS NULL AND port_wire_types.error IS NULL AND outputs.error NOT IN ('', 'false') THEN outputs.error END
    AS returned_error,
  parent_node_id, dynamic_index,
  list_filter(inner_log, lambda entry: entry.key = 'usage') AS usage,
  CASE WHEN node_type = 'llmCall' THEN CASE
    WHEN outputs.response = '(no LLM profile active)' THEN 'no-profile'
    WHEN outputs.response < '!' THEN if(trim(outputs.response, e' \n\r\t') = '', 'empty-reply', NULL)
  END END AS reply_fault,
  CASE WHEN node_type = 'iterOut' THEN try_cast(inputs.stop AS BOOLEAN) END AS stop,
  CASE WHEN starts_with(node_type, 'env_') AND coalesce(outputs.pose, outputs.viewpoint_id) IS NOT NULL
    THEN (hash(coalesce(outputs.pose, outputs.viewpoint_id)) >> 33)::INTEGER END AS place,
FROM read_json(
  $files,
  format = 'newline_delimited', compression = 'uncompressed', hive_partitioning = false,
  ignore_errors = $screened, maximum_object_size = $max_line,
  columns = {
    timestamp: 'TIMESTAMP', step: 'INTEGER', node_id: 'VARCHAR', node_type: 'VARCHAR', node_label: 'VARCHAR',
    duration_ms: 'DOUBLE', queue_wait_ms: 'DOUBLE', compute_ms: 'DOUBLE', transport_ms: 'DOUBLE',
    transfer_bytes: 'BIGINT', error: 'VARCHAR', parent_node_id: 'VARCHAR', dynamic_index: 'INTEGER',
    inputs: 'STRUCT(stop VARCHAR)',
    outputs: 'STRUCT(response VARCHAR, error VARCHAR, pose VARCHAR, viewpoint_id VARCHAR)',
    inner_log: 'STRUCT(key VARCHAR, value JSON)[]',
    port_wire_types: 'STRUCT(error VARCHAR)'
  }
)
