-- What differs between two runs: nodes, wires, config values, prompts and run settings.
-- $a: run A
-- $b: run B
WITH sides AS (
  SELECT side, settings, graph
  FROM (VALUES ('a', $a::VARCHAR), ('b', $b::VARCHAR)) AS named(side, run_id) JOIN runs USING (run_id) LEFT JOIN graphs USING (graph_id)
),
nodes AS (
  SELECT side, node ->> 'id' AS id, node FROM (SELECT side, unnest(graph -> '$.nodes[*]') AS node FROM sides)
),
facts(side, kind, name, value) AS (
  SELECT side, 'node', id, node ->> 'type' FROM nodes
  UNION ALL
  SELECT side, 'wire', format('{}.{} → {}.{}', edge ->> 'source', edge ->> 'sourceHandle', edge ->> 'target', edge ->> 'targetHandle'), ''
  FROM (SELECT side, unnest(graph -> '$.edges[*]') AS edge FROM sides)
  UNION ALL
  SELECT side, 'config', shared.id || '.' || key, value ->> '$'
  FROM (FROM nodes QUALIFY count(DISTINCT side) OVER (PARTITION BY id) = 2) shared,
    json_each(json_merge_patch(coalesce(node -> 'config', '{}'), json_object('subgraph', node -> 'subgraph')))
  UNION ALL
  SELECT side, 'config', 'graph.' || key, value ->> '$' FROM sides, json_each(graph) WHERE key NOT IN ('nodes', 'edges', 'name', 'description')
  UNION ALL
  -- A harness run's name and servers differ every time.
  SELECT side, 'setting', key, value ->> '$' FROM sides, json_each(settings) WHERE key NOT IN ('run_name', 'server_url', 'server_urls')
),
compared AS (
  SELECT kind, name, any_value(value) FILTER (side = 'a') AS before, any_value(value) FILTER (side = 'b') AS after
  FROM facts GROUP BY ALL
)
SELECT
  if(kind IN ('config', 'setting') AND regexp_matches(name, '(?i)(prompt|template|skill_text)$'), 'prompt', kind) AS kind,
  name,
  CASE WHEN before IS NULL THEN 'added' WHEN after IS NULL THEN 'removed' ELSE 'changed' END AS change,
  before, after,
FROM compared
WHERE before IS DISTINCT FROM after
ORDER BY list_position(['node', 'config', 'wire', 'setting'], compared.kind), name;
