-- The wires of a run's graph.
-- $run_id: the run
SELECT edge ->> 'source' AS source, edge ->> 'sourceHandle' AS source_port, edge ->> 'target' AS target, edge ->> 'targetHandle' AS target_port
FROM (SELECT unnest(graph -> '$.edges[*]') AS edge FROM runs JOIN graphs USING (graph_id) WHERE run_id = $run_id);
