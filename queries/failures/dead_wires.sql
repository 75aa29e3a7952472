-- Wires that leave a port which their node fired without ever filling, and lead to a node that never fired.
-- $run_id: the run
-- $paths: the logs to look in; by default all of the run's (optional)
WITH filled AS (
  SELECT node_id, list_distinct(flatten(list(json_keys(line, 'outputs')))) AS ports
  FROM firing_lines($run_id, coalesce($paths, log_patterns($run_id)))
  GROUP BY node_id
),
wires AS (
  SELECT edge ->> 'source' AS source, edge ->> 'sourceHandle' AS source_port, edge ->> 'target' AS target, edge ->> 'targetHandle' AS target_port
  FROM (SELECT unnest(graph -> '$.edges[*]') AS edge FROM runs JOIN graphs USING (graph_id) WHERE run_id = $run_id)
)
SELECT wires.*, list_sort(ports) AS filled_ports
FROM wires JOIN filled ON node_id = source
WHERE NOT list_contains(ports, source_port) AND target NOT IN (SELECT node_id FROM filled)
  -- A loop fills these only once it has closed.
  AND NOT starts_with(source_port, 'iterout_')
ORDER BY ALL;
